"""Working out which rounds are held and which registrations are returned, and storing what differs."""

from collections.abc import Collection, Iterable, Set
from datetime import date
from typing import Any, Self, TypeVar

from django.db.models import Model, QuerySet

from clubhouse.database.bulk import among, update_rows
from clubhouse.models import Member
from handicaps.models import Attestation, AttestationEvent, Registration, Round
from handicaps.rules.attestation import Outing, rounds_returned
from handicaps.services.markers.notices import tell_what_waits

# A member's id, and a day.
GolferDay = tuple[int, date]
_Rows = TypeVar("_Rows", bound=QuerySet[Any])


class Ledger:
    """The attestations and registrations of some golfers: all of them, or those of some `golfer_days`.

    Change them in memory. Then `supposed` says what that would do, or `save` does it.
    """

    def __init__(self, member_ids: Collection[int], golfer_days: Set[GolferDay] | None = None) -> None:
        attestations = Attestation.objects.filter(round__member__in=among(member_ids))
        registrations = Registration.objects.filter(member__in=among(member_ids), cancelled_at=None)
        if golfer_days is not None:
            attestations = _only(golfer_days, attestations, "round__member", "round__played_on")
            registrations = _only(golfer_days, registrations, "member", "day")
        self.attestations = {each.round_id: each for each in attestations.select_related("round__tee")}
        self.registrations = list(registrations)
        # All those that could matter, by id. Any round can return a registration.
        self.rounds = {each.round_id: each.round for each in self.attestations.values()}
        if self.registrations:
            others = Round.objects.filter(
                member__in=among({each.member_id for each in self.registrations}),
                played_on__in={each.day for each in self.registrations},
                attestation=None,
            )
            self.rounds |= others.select_related("tee").in_bulk()
        self._events: list[AttestationEvent] = []
        self._attestations_as_read = {each.pk: _values_of(each) for each in self.attestations.values()}
        self._registrations_as_read = {each.pk: _values_of(each) for each in self.registrations}

    @classmethod
    def around(cls, rounds: Collection[Round]) -> Self:
        return cls.of_days((each.member_id, each.played_on) for each in rounds)

    @classmethod
    def of_days(cls, golfer_days: Iterable[GolferDay]) -> Self:
        wanted = set(golfer_days)
        return cls({member_id for member_id, _day in wanted}, wanted)

    def log(self, attestation: Attestation, kind: str, by: Member | None = None, **words: str) -> None:
        self._events.append(AttestationEvent(round_id=attestation.round_id, kind=kind, by=by, **words))

    def supposed(self) -> dict[int, str | None]:
        """By the id of each round whose hold would change: what it would be."""
        returned = rounds_returned(
            (Outing(each.pk, each.member_id, each.day, each.course_id, each.made_at) for each in self.registrations),
            (self._outing(each) for each in self.rounds.values() if not each.deleted_at),
        )
        for registration in self.registrations:
            registration.round_id = returned.get(registration.pk)
        registered = set(returned.values())
        for round_id, each in self.attestations.items():
            each.is_unregistered = bool(each.registration_rule) and round_id not in registered
        return {pk: each.hold for pk, each in self.attestations.items() if each.hold != each.round.hold}

    def needs_saving(self) -> bool:
        return (
            bool(self.supposed())
            or any(_values_of(each) != self._attestations_as_read[each.pk] for each in self.attestations.values())
            or any(_values_of(each) != self._registrations_as_read[each.pk] for each in self.registrations)
        )

    def first_days(self, round_ids: Iterable[int]) -> dict[int, date]:
        """As `records_changed` takes them."""
        days: dict[int, date] = {}
        for played in (self.rounds[pk] for pk in round_ids):
            if not played.deleted_at:
                days[played.member_id] = min(played.played_on, days.get(played.member_id, date.max))
        return days

    def save(self, in_hand: Iterable[Round] = ()) -> dict[int, date]:
        """The caller holds the golfers' locks, and replays. Returns the `first_days` of the holds that changed.

        The caller goes on using the rounds that it has `in_hand`, so they are given their holds too.
        """
        holds = self.supposed()
        for round_id, hold in holds.items():
            self.rounds[round_id].hold = hold
        for each in in_hand:
            if each.pk in self.attestations:
                each.hold = self.rounds[each.pk].hold
        update_rows(Round, [self.rounds[pk] for pk in holds], ["hold"])
        _save_changed(Attestation, self.attestations.values(), self._attestations_as_read)
        _save_changed(Registration, self.registrations, self._registrations_as_read)
        AttestationEvent.objects.bulk_create(self._events)
        tell_what_waits(list(self.attestations.values()))
        return self.first_days(holds)

    def _outing(self, played: Round) -> Outing:
        attestation = self.attestations.get(played.pk)
        return Outing(
            played.pk,
            played.member_id,
            played.played_on,
            played.tee.course_id if played.tee else None,
            played.posted_at,
            needs_registration=bool(attestation and attestation.registration_rule),
        )


def _only(golfer_days: Set[GolferDay], rows: _Rows, member: str, day: str) -> _Rows:
    """Many golfers on many days have far more rows than are wanted, so those are sifted before any is read whole."""
    days = {each for _member_id, each in golfer_days}
    on_those_days = rows.filter(**{f"{day}__in": days})
    if len(days) <= 1:
        return on_those_days
    found = on_those_days.values_list("pk", member, day)
    return rows.filter(pk__in=among(pk for pk, member_id, each in found if (member_id, each) in golfer_days))


def _values_of(row: Model) -> dict[str, Any]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def _save_changed(model: type[Model], rows: Iterable[Model], as_read: dict[int, dict[str, Any]]) -> None:
    changed, names = [], set()
    for row in rows:
        if differing := {name for name, value in _values_of(row).items() if value != as_read[row.pk][name]}:
            changed.append(row)
            names |= differing
    update_rows(model, changed, names)
