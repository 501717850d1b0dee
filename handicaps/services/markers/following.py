"""What becomes of signatures and registrations when rounds arrive, are corrected, or are deleted.

The writers of rounds call these with the golfers' locks held, and replay afterwards. Only the days of the rounds that
they name can change.
"""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from typing import Any

from django.db.models import Q

from clubhouse.models import Club, Member
from clubhouse.submissions.stale_edits import fingerprint
from handicaps.models import Attestation, AttestationEvent, Registration, Round, RoundChange
from handicaps.rules.attestation import Requirement, Verdict
from handicaps.rules.scoring import Hold
from handicaps.services.markers.copies import keep_what_was_said_against
from handicaps.services.markers.holds import Ledger

# A marker sees none of these, so correcting one leaves a signature standing.
_NEVER_SIGNED_FOR = ("putts", "hole_putts", "pcc", "official_differential", "four_ball")
# These are the club's affair for a tee that is on file. For an away course they are the golfer's own word.
_OF_THE_TEE = ("course_name", "tee_name", *Round.TEE_FIGURES)
_SIGNED_FOR = tuple(name for name in Round.CONTENT if name not in (*_NEVER_SIGNED_FOR, *_OF_THE_TEE))


def digest_of(played: Round) -> str:
    """Of all that a marker is shown, so that nobody vouches for scores which they have not seen."""
    names = _SIGNED_FOR if played.tee_id else (*_SIGNED_FOR, *_OF_THE_TEE)
    return fingerprint([getattr(played, name) for name in names])[:16]


def asked_of(draft: Round, club: Club, marker_id: int | None = None) -> Attestation | None:
    """What the club asks of a casual round that arrives now, unsaved. None if that is nothing."""
    # Nobody could register a round before the club took registrations.
    could_register = club.registrations_since is not None and draft.played_on >= club.registrations_since
    registration_rule = club.registration_rule if could_register else Requirement.NOT_ASKED
    if not club.marker_rule and not registration_rule:
        return None
    asked = Attestation(round=draft, marker_rule=club.marker_rule, registration_rule=registration_rule)
    asked.is_unregistered = bool(registration_rule)
    if club.marker_rule:
        asked.marker_id = marker_id
        asked.renew_link()
    return asked


def round_typed(saved: Round, by: Member) -> None:
    club = Club.current()
    _rounds_arrived([saved], [_asked_of_typed(saved, club, by)], club)


def _asked_of_typed(draft: Round, club: Club, by: Member) -> Attestation | None:
    """A committee member who types in somebody else's round has seen the card, and so accepts it."""
    asked = asked_of(draft, club)
    if asked and _speaks_for_committee(by, draft):
        asked.put_verdict(Verdict.ACCEPTED, by)
    return asked


def hold_if_saved(draft: Round, club: Club, by: Member) -> Hold | None:
    """For a round that is being typed in, or corrected if the draft has an id. It needs no lock, and writes nothing."""
    if draft.pk is None:
        attestation = _asked_of_typed(draft, club, by)
    elif attestation := Attestation.objects.filter(round=draft.pk).select_related("round").first():
        _before, after = attestation.round.differences(draft)
        attestation.round = copy(draft)
        if _alters_what_was_signed(after, draft, by):
            _ask_again(attestation, by, has_moved="member_id" in after)
    if attestation and attestation.registration_rule:
        course_id = draft.tee.course_id if draft.tee else None
        fitting = Registration.objects.filter(
            Q(round=None) | Q(round=draft.pk) | Q(round__attestation=None),
            member=draft.member_id,
            day=draft.played_on,
            course=course_id,
            cancelled_at=None,
        )
        if draft.pk:
            fitting = fitting.filter(made_at__lte=Round.with_deleted.filter(pk=draft.pk).values("posted_at")[:1])
        attestation.is_unregistered = not fitting.exists()
    return attestation.hold if attestation else None


def rounds_posted_by_cards(saved: Sequence[tuple[Round, int | None]], *, in_competition: bool) -> None:
    """Each comes with the id of whoever is to mark it. A competition's cards are the committee's, and need nobody."""
    club = Club.current()
    asked = [] if in_competition else [asked_of(played, club, marker_id) for played, marker_id in saved]
    _rounds_arrived([played for played, _marker_id in saved], asked, club)


def _rounds_arrived(saved: Sequence[Round], asked: Sequence[Attestation | None], club: Club) -> None:
    Attestation.objects.bulk_create(filter(None, asked))
    if club.uses_markers:
        ledger = Ledger.around(saved)
        keep_what_was_said_against(ledger, saved)
        ledger.save(in_hand=saved)


def rounds_came_or_went(rounds: Collection[Round]) -> None:
    """For rounds that were deleted or restored. Each keeps its signature."""
    if rounds:
        Ledger.around(rounds).save(in_hand=rounds)


def rounds_corrected(changes: Sequence[RoundChange], by: Member) -> None:
    if not changes:
        return
    rounds = [change.round for change in changes]
    as_they_were = [
        (change.before.get("member_id", change.round.member_id), change.before.get("played_on", change.round.played_on))
        for change in changes
    ]
    ledger = Ledger.of_days([*as_they_were, *((each.member_id, each.played_on) for each in rounds)])
    for change in changes:
        attestation = ledger.attestations.get(change.round.pk)
        if attestation is None or not _alters_what_was_signed(change.after, change.round, by):
            continue
        if _ask_again(attestation, by, has_moved="member_id" in change.after):
            ledger.log(attestation, AttestationEvent.Kind.ASKED_AGAIN)
    ledger.save(in_hand=rounds)


def _alters_what_was_signed(after: Mapping[str, Any], played: Round, by: Member) -> bool:
    if any(name in after for name in _SIGNED_FOR):
        return True
    is_golfers_word = played.tee_id is None and not _speaks_for_committee(by, played)
    return is_golfers_word and any(name in after for name in _OF_THE_TEE)


def _ask_again(attestation: Attestation, by: Member, *, has_moved: bool) -> bool:
    """Returns whether anything lapsed.

    A dismissal stands until it is taken back, and the committee's acceptance survives its own correction.
    """
    acceptance_lapses = attestation.verdict == Verdict.ACCEPTED and not _speaks_for_committee(by, attestation.round)
    has_lapsed = bool(attestation.answer) or acceptance_lapses
    if acceptance_lapses:
        attestation.put_verdict("")
    if has_lapsed or has_moved:
        attestation.clear_answer()
    if attestation.marker_id == attestation.round.member_id:
        attestation.marker = None
    return has_lapsed


def _speaks_for_committee(by: Member, played: Round) -> bool:
    return by.is_committee and by.pk != played.member_id
