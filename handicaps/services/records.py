"""Replaying members' records from what is stored. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from django.db.models import Q, QuerySet

from clubhouse.models import Gender, Member, Tee
from handicaps.models import Adjustment, Round, Rulebook, Standing
from handicaps.models.standings import edition_of
from handicaps.rules.layout import TeeLayout
from handicaps.rules.record import RecordState, Ruling
from handicaps.rules.replay import ScoringRecord, replay
from handicaps.rules.scoring import PlayedRound
from handicaps.rules.system import System
from handicaps.systems.policies import parse_policy

# Values for `since`: the whole record, or only as much as explains today's handicap.
EVER, LATEST = date.min, date.max
MEMBERS_AT_ONCE = 100


@dataclass(frozen=True)
class ReplayedRecord:
    """A record with the rounds that were replayed, by id, from the oldest."""

    member: Member
    record: ScoringRecord
    rounds: dict[int, Round]
    decisions: "Decisions | None" = field(default=None, compare=False)


class Decisions:
    """The committee's decisions in force for some members, from a day on. `more` are not stored yet."""

    def __init__(
        self, members: Sequence[Member], day: date, more: Iterable[Adjustment] = (), without: Container[int] = ()
    ) -> None:
        self.rulings: dict[int | None, list[Ruling]] = defaultdict(list)
        self.conditions: dict[date, list[Adjustment]] = defaultdict(list)
        stored = Adjustment.objects.in_force().filter(Q(member__in=members) | Q(member=None), day__gte=day)
        in_force = [each for each in stored if each.pk not in without]
        in_force += [each for each in more if not each.reversed_at]
        for each in in_force:
            if each.action == Adjustment.Action.PCC:
                self.conditions[each.day].append(each)
            else:
                self.rulings[each.member_id].append(each.ruling())

    def played(self, stored: Round) -> PlayedRound:
        """The round, with the committee's PCC in place of its own."""
        if stored.played_on not in self.conditions:
            return stored.played()
        pcc = self.pcc(stored.played_on, stored.member_id, stored.tee.course_id if stored.tee else None)
        return stored.played() if pcc is None else replace(stored.played(), pcc=pcc)

    def pcc(self, day: date, member_id: int, course_id: int | None) -> int | None:
        for each in reversed(self.conditions.get(day, [])):
            if each.member_id in (None, member_id) and each.course_id in (None, course_id):
                return int(each.amount or 0)
        return None


def club_system() -> System:
    return parse_policy(Rulebook.current().policy)


def record_of(
    member: Member, *, since: date = LATEST, system: System | None = None, draft: Round | None = None
) -> ReplayedRecord:
    """Covers every day from `since` and every entry that is on the record now.

    A `draft` is replayed as if it were saved, in place of the stored round with its id.
    """
    system = system or club_system()
    if draft:
        since = min(since, draft.played_on)
    if draft and draft.pk:
        # The stored round has to leave the record too, and a later morning's state would still hold it.
        since = min([since, *Round.objects.filter(pk=draft.pk).values_list("played_on", flat=True)])
    standing = Standing.objects.filter(member=member).first()
    if standing and standing.resume_on and standing.can_resume(system, since):
        resumed = _from_day(member, system, standing.resume_on, standing.resume_state(), draft)
        # Deleting rounds can bring entries from before that morning back on to the record.
        if resumed.record.checkpoint:
            return resumed
    return _from_day(member, system, EVER, system.starting_state(member.starting_handicap), draft)


def handicap_on(member: Member, day: date, system: System) -> Decimal | None:
    """The club's own figure on the morning of that day. `playing_off.py` says what the member plays off."""
    return record_of(member, since=day, system=system).record.on(day).morning.handicap


def records_of(
    members: Sequence[Member],
    system: System,
    drafts: Iterable[Round] = (),
    *,
    more_rounds: Callable[[Member], Sequence[Round]] = lambda member: (),
    more_decisions: Sequence[Adjustment] = (),
    without_rounds: Container[int] = (),
    without_decisions: Container[int] = (),
    layouts: Mapping[int, TeeLayout] | None = None,
    resuming: Mapping[int, Standing] | None = None,
    holds: Mapping[int, str | None] | None = None,
) -> Iterator[ReplayedRecord]:
    """Whole records, a batch of members at a time to bound the memory.

    `drafts` stand in for stored rounds. The others are not stored yet, and nor need their members be.
    Stored rounds and decisions whose ids are in `without_rounds` and `without_decisions` are left out.
    Those whose ids are in `layouts` take these figures for their tees, and those in `holds` take these holds.
    A member whose id is in `resuming` is replayed only from the morning that their standing there keeps.
    """
    tees = Tee.objects.select_related("course").in_bulk()
    instead = {draft.pk: draft for draft in drafts}

    def replayed(batch: Sequence[Member], resuming: Mapping[int, Standing]) -> Iterator[ReplayedRecord]:
        saved = [member for member in batch if member.pk]
        first_days = {member.pk: _first_day(resuming.get(member.pk)) for member in saved}
        rounds = defaultdict(list)
        for each in _rounds_from(first_days):
            if each.pk not in without_rounds:
                each.tee = tees.get(each.tee_id or 0)
                if layouts and each.pk in layouts:
                    each.layout = layouts[each.pk]
                if holds and each.pk in holds:
                    each.hold = holds[each.pk]
                rounds[each.member_id].append(instead.get(each.pk, each))
        decisions = Decisions(saved, min(first_days.values(), default=EVER), more_decisions, without_decisions)
        for member in batch:
            played = [*rounds[member.pk], *more_rounds(member)]
            if member.pk not in resuming:
                yield _replay(member, system, system.starting_state(member.starting_handicap), played, decisions)
                continue
            resumed = _replay(
                member, system, resuming[member.pk].resume_state(), played, decisions, first_days[member.pk]
            )
            # Deleting rounds can bring entries from before that morning back on to the record.
            yield from [resumed] if resumed.record.checkpoint else replayed([member], {})

    for batch in batches(members):
        yield from replayed(batch, resuming or {})


def records_in_one_pass(members: Sequence[Member], system: System) -> Iterator[ReplayedRecord]:
    """Whole records in order of id, in three queries however many there are. One member's rounds are held at a time.

    It keeps a query open until it ends. So write nothing meanwhile, and call it within `reading_in_chunks`.
    """
    tees = Tee.objects.select_related("course").in_bulk()
    decisions = Decisions(members, EVER)
    stored = _rounds_from({member.pk: EVER for member in members}).order_by("member_id", "played_on", "id").iterator()
    upcoming = next(stored, None)
    for member in sorted(members, key=lambda member: member.pk):
        rounds = []
        while upcoming and upcoming.member_id == member.pk:
            upcoming.tee = tees.get(upcoming.tee_id or 0)
            rounds.append(upcoming)
            upcoming = next(stored, None)
        yield _replay(member, system, system.starting_state(member.starting_handicap), rounds, decisions)


def _first_day(resumed: Standing | None) -> date:
    return resumed.resume_on if resumed and resumed.resume_on else EVER


def _rounds_from(first_days: Mapping[int, date]) -> QuerySet[Round]:
    """The rounds of each member, from that member's day on."""
    members_by_day = defaultdict(list)
    for member_id, day in first_days.items():
        members_by_day[day].append(member_id)
    wanted = Q(pk__in=[])
    for day, member_ids in members_by_day.items():
        wanted |= Q(member__in=member_ids, played_on__gte=day)
    return Round.objects.filter(wanted)


def standings_of(members: Sequence[Member], system: System) -> dict[int, Standing]:
    """By member id: the stored standing where it is for this system and not marked, and otherwise a fresh replay."""
    stored = Standing.objects.up_to_date(system).filter(member__in=members).defer("resume_from").in_bulk()
    missing = [member for member in members if member.pk not in stored]
    replayed = records_of(missing, system) if missing else ()
    return stored | {each.member.pk: Standing.of(each.member, each.record, len(each.rounds)) for each in replayed}


def standings_to_show(members: Sequence[Member], system: System) -> dict[int, Standing]:
    """As `standings_of`, for a list that must not wait. One that is marked has its mark, and no figures."""
    stored = Standing.objects.filter(member__in=members).defer("resume_from").in_bulk()
    shown = {pk: each for pk, each in stored.items() if each.edition == edition_of(system)}
    shown |= {
        pk: Standing(pk=pk, replay_from=each.replay_from) for pk, each in stored.items() if each.is_being_worked_out
    }
    missing = [member for member in members if member.pk not in shown]
    return shown | standings_of(missing, system) if missing else shown


def current_standings(member_ids: Collection[int] | None = None) -> dict[int, Standing]:
    """`standings_of` these members, or of everyone, under the club's system. It is one query unless any is marked."""
    standings = Standing.objects.defer("resume_from")
    stored = (standings if member_ids is None else standings.filter(member__in=member_ids)).in_bulk()
    if marked := [member_id for member_id, standing in stored.items() if standing.is_being_worked_out]:
        stored |= standings_of(list(Member.objects.filter(pk__in=marked)), club_system())
    return stored


def batches(members: Sequence[Member]) -> Iterator[Sequence[Member]]:
    for start in range(0, len(members), MEMBERS_AT_ONCE):
        yield members[start : start + MEMBERS_AT_ONCE]


def _from_day(member: Member, system: System, day: date, start: RecordState, draft: Round | None) -> ReplayedRecord:
    stored = Round.objects.filter(member=member, played_on__gte=day).select_related("tee__course")
    rounds = [*stored.exclude(pk=draft.pk), draft] if draft else list(stored)
    return _replay(member, system, start, rounds, Decisions([member], day))


def _replay(
    member: Member, system: System, start: RecordState, rounds: list[Round], decisions: Decisions, since: date = EVER
) -> ReplayedRecord:
    played = [decisions.played(each) for each in rounds]
    system = system.for_player(woman=member.gender == Gender.FEMALE)
    record = replay(system, start, played, [each for each in decisions.rulings[member.pk] if each.day >= since])
    by_id = {each.id: stored for each, stored in zip(played, rounds, strict=True)}
    return ReplayedRecord(member, record, by_id, decisions)
