"""What a member plays off on a day: their official index if one is in force, or else the club's own figure.

Whatever needs a handicap to play off asks here. Nothing here writes.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from decimal import Decimal

from django.db.models import Exists, Q, QuerySet

from clubhouse.database.bulk import among
from clubhouse.models import Member
from handicaps.models import OfficialIndex, Rulebook, Standing
from handicaps.models.official import OfficialIndexQuerySet
from handicaps.rules.official import DatedIndex, HandicapToPlayOff, IndexHistory, index_in_force
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.system import System
from handicaps.services.records import EVER, club_system, handicap_on, record_of
from handicaps.services.replays import plan_replays, records_from


def handicap_to_play_off(member: Member, day: date, system: System) -> HandicapToPlayOff:
    if official := official_to_play_off(member, day):
        return HandicapToPlayOff.from_official(official, system)
    return HandicapToPlayOff(handicap_on(member, day, system))


def handicaps_to_play_off(
    members: Sequence[Member], day: date, own: Mapping[int, Decimal | None] | None = None
) -> dict[int, HandicapToPlayOff]:
    """By member id, in a few queries. `own` has any of the club's own figures for that morning that are known."""
    if not members:
        return {}
    system = club_system()
    official = officials_to_play_off(day, [member.pk for member in members])
    own = dict(own or {})
    own |= handicaps_on([each for each in members if each.pk not in official and each.pk not in own], day, system)
    return {
        each.pk: HandicapToPlayOff.from_official(official[each.pk], system)
        if each.pk in official
        else HandicapToPlayOff(own[each.pk])
        for each in members
    }


class HandicapsOnManyDays:
    """For a file of past cards. It reads a member's indexes once, and replays their record at most once."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._indexes: dict[int, IndexHistory] = {}
        self._records: dict[int, ScoringRecord] = {}

    def to_play_off(self, member: Member, day: date) -> HandicapToPlayOff:
        if member.pk not in self._indexes:
            self._indexes[member.pk] = dict(indexes_played_off().filter(member=member).values_list("day", "index"))
        if official := index_in_force(self._indexes[member.pk], day):
            return HandicapToPlayOff.from_official(official, self._system)
        if member.pk not in self._records:
            self._records[member.pk] = record_of(member, since=EVER, system=self._system).record
        return HandicapToPlayOff(self._records[member.pk].on(day).morning.handicap)


def with_own_figure(official: DatedIndex | None, record: ScoringRecord, day: date) -> HandicapToPlayOff:
    """As `handicap_to_play_off`, for a page that has `official_to_play_off` and the member's record already."""
    if official:
        return HandicapToPlayOff.from_official(official, record.system)
    return HandicapToPlayOff(record.on(day).morning.handicap)


def official_to_play_off(member: Member, day: date) -> DatedIndex | None:
    """None where they play off the club's own figure."""
    # The home page asks this. Django takes longer to write `indexes_played_off` than to make two plain queries.
    latest = OfficialIndex.objects.filter(member=member.pk, day__lte=day).order_by("-day").values_list("day", "index")
    official = index_in_force(dict(latest[:1]), day)
    return official if official and all(Rulebook.objects.values_list("plays_off_official", flat=True)) else None


def officials_to_play_off(day: date, member_ids: Collection[int] | None = None) -> dict[int, DatedIndex]:
    """By member id, for those of these members, or of everyone, who play off an official index that day."""
    return _in_force(indexes_played_off(), day, member_ids)


def officials_in_force(day: date, member_ids: Collection[int] | None = None) -> dict[int, DatedIndex]:
    """As `officials_to_play_off`, even where the club has chosen always to play off its own."""
    return _in_force(OfficialIndex.objects.all(), day, member_ids)


def official_history(member: Member) -> IndexHistory:
    """Every one, whether or not the club plays off them."""
    return dict(OfficialIndex.objects.filter(member=member).values_list("day", "index"))


def indexes_played_off() -> OfficialIndexQuerySet:
    """All the official indexes, or none where the club always plays off its own."""
    return OfficialIndex.objects.filter(~Exists(Rulebook.objects.filter(plays_off_official=False)))


def _in_force(indexes: OfficialIndexQuerySet, day: date, member_ids: Collection[int] | None) -> dict[int, DatedIndex]:
    members = Member.objects.all() if member_ids is None else Member.objects.filter(pk__in=among(member_ids))
    rows = indexes.in_force(day, members).order_by().values_list("member", "index", "day")
    return {member_id: DatedIndex(index, dated) for member_id, index, dated in rows if index is not None}


def handicaps_on(members: Sequence[Member], day: date, system: System | None = None) -> dict[int, Decimal | None]:
    """By member id, the club's own figures on the morning of a day."""
    if not members:
        return {}
    system = system or club_system()
    handicaps = {
        each.pk: each.handicap_that_morning if each.last_day == day else each.handicap
        for each in standings_that_answer(day, system).filter(member__in=members).defer("resume_from")
    }
    if others := [member for member in members if member.pk not in handicaps]:
        replays = plan_replays(others, {member.pk: day for member in others}, system)
        handicaps |= {each.member.pk: each.record.on(day).morning.handicap for each in records_from(replays, system)}
    return handicaps


def standings_that_answer(day: date, system: System) -> QuerySet[Standing]:
    """A stored standing answers for any day from the member's last round onwards."""
    return Standing.objects.up_to_date(system).filter(Q(last_day=None) | Q(last_day__lte=day))
