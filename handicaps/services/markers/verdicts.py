"""The committee's word on rounds that are unsigned or unregistered, and on registrations that were not returned."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Club, Member, Role
from clubhouse.services.members import require_committee
from clubhouse.services.notices.telling import News, tell_each, withdraw
from handicaps.models import Attestation, AttestationEvent, Registration, Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.attestation import Verdict
from handicaps.services.effects import Movement
from handicaps.services.forecasts import forecast
from handicaps.services.markers.following import digest_of
from handicaps.services.markers.holds import Ledger
from handicaps.services.markers.notices import REGISTRATION_DECIDED, ROUND_DECIDED
from handicaps.services.standings import lock, records_changed

_CAUSES = {
    Verdict.ACCEPTED.value: CauseKind.ACCEPTED,
    Verdict.DISMISSED.value: CauseKind.DISMISSED,
    "": CauseKind.VERDICT_REVERSED,
}


@dataclass(frozen=True)
class Ticked:
    """`rounds` has, by each round's id, what `as_listed` gave when the list was drawn."""

    rounds: Mapping[int, str]
    registrations: Collection[int] = ()


def as_listed(attestation: Attestation) -> str:
    return f"{digest_of(attestation.round)}{attestation.answer}{attestation.verdict}"


def effects_of_verdict(ticked: Ticked, verdict: str, by: Member) -> list[Movement]:
    ledger = _with_verdict(ticked, verdict, by, reason="")
    _registrations_to_decide(ticked, verdict, by)
    holds = ledger.supposed()
    return forecast(ledger.first_days(holds), holds=holds)


@transaction.atomic
def give_verdict(*, ticked: Ticked, verdict: str, reason: str, by: Member) -> None:
    """A blank `verdict` takes earlier ones back. It is for all that are ticked, or if any has changed, for none."""
    require_committee(by)
    golfers = Round.with_deleted.filter(pk__in=ticked.rounds).values_list("member", flat=True)
    locked = lock(
        [*golfers, *Registration.objects.filter(pk__in=ticked.registrations).values_list("member", flat=True)]
    )
    ledger = _with_verdict(ticked, verdict, by, reason)
    registrations = _registrations_to_decide(ticked, verdict, by)
    decided = [ledger.attestations[pk] for pk in ticked.rounds]
    if not {each.round.member_id for each in decided} <= {member.pk for member in locked}:
        raise _changed()
    since = ledger.save()
    now = timezone.now()
    Registration.objects.filter(pk__in=ticked.registrations).update(
        verdict=verdict,
        reason=reason if verdict else "",
        decided_by=by if verdict else None,
        decided_at=now if verdict else None,
    )
    if verdict:
        tell_each(ROUND_DECIDED, [News(each.round.member_id, {"at": now}, about=each) for each in decided], by=by)
        tell_each(
            REGISTRATION_DECIDED, [News(each.member_id, {"at": now}, about=each) for each in registrations], by=by
        )
    else:
        withdraw(REGISTRATION_DECIDED, about=registrations)
    records_changed(since, Cause(_CAUSES[verdict]))


def _with_verdict(ticked: Ticked, verdict: str, by: Member, reason: str) -> Ledger:
    ledger = Ledger.around(list(Round.objects.filter(pk__in=ticked.rounds).only("member", "played_on")))
    for round_id, listed in ticked.rounds.items():
        attestation = ledger.attestations.get(round_id)
        if attestation is None or attestation.round.deleted_at or as_listed(attestation) != listed:
            raise _changed()
        if not (attestation.is_outstanding if verdict else attestation.verdict):
            raise _changed()
        _require_someone_elses(attestation.round.member_id, by)
        attestation.put_verdict(verdict, by, reason)
        ledger.log(attestation, verdict or AttestationEvent.Kind.REOPENED, by, note=reason)
    return ledger


def _registrations_to_decide(ticked: Ticked, verdict: str, by: Member) -> list[Registration]:
    chosen = Registration.objects.filter(pk__in=ticked.registrations)
    found = list(chosen.unreturned(Club.current().today()) if verdict else chosen.exclude(verdict=""))
    if len(found) < len(set(ticked.registrations)):
        raise _changed()
    for each in found:
        _require_someone_elses(each.member_id, by)
    return found


def _require_someone_elses(member_id: int, by: Member) -> None:
    """Unless there is nobody else to ask, as in a club that one person runs."""
    if member_id == by.pk and Member.objects.active().exclude(role=Role.MEMBER).exclude(pk=by.pk).exists():
        raise Refusal(_("One of those is your own. Untick it, and leave it to somebody else on the committee."))


def _changed() -> Refusal:
    return Refusal(
        _("One of those has been signed, corrected or decided since the list was drawn. Check the list, and try again.")
    )
