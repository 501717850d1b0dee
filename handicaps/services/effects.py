"""Whose figures an action moved, found by reading the standings before it and again after it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from clubhouse.member_data.declarations import FigureKey, MemberFigure, MemberFigures
from clubhouse.models import Member
from clubhouse.rules.golf import show_handicap
from handicaps.rules.arithmetic import without_spare_zero
from handicaps.rules.official import DatedIndex
from handicaps.services.records import current_standings


@dataclass(frozen=True)
class HandicapFigures:
    handicap: Decimal | None = None
    low_index: Decimal | None = None


@dataclass(frozen=True)
class Movement:
    member: Member
    before: HandicapFigures
    after: HandicapFigures

    @property
    def handicap_moved(self) -> bool:
        return self.before.handicap != self.after.handicap

    @property
    def low_index_moved(self) -> bool:
        return self.before.low_index != self.after.low_index


class Snapshot:
    """The figures of these members, or of everyone, at the moment that it is made."""

    def __init__(self, member_ids: Collection[int] | None = None) -> None:
        self._member_ids = member_ids
        self._before = self._read()

    def movement_of(self, member: Member) -> Movement:
        return Movement(
            member, self._before.get(member.pk, HandicapFigures()), self._read().get(member.pk, HandicapFigures())
        )

    def handicaps_moved(self) -> list[Movement]:
        """In the order of the member list."""
        now = self._read()
        moved = [pk for pk, before in self._before.items() if pk in now and now[pk].handicap != before.handicap]
        members = Member.objects.filter(pk__in=moved).listed()
        return [Movement(member, self._before[member.pk], now[member.pk]) for member in members]

    def _read(self) -> dict[int, HandicapFigures]:
        standings = current_standings(self._member_ids)
        return {member_id: HandicapFigures(each.handicap, each.low_index) for member_id, each in standings.items()}


def as_figure(handicap: Decimal | None) -> MemberFigure | None:
    if handicap is None:
        return None
    shown = without_spare_zero(handicap)
    return MemberFigure(shown, show_handicap(shown))


def as_figures(handicaps: Mapping[int, Decimal | None]) -> MemberFigures:
    """From handicaps by member id, in the form in which every app's figures are compared."""
    what = _("Handicap")
    figures = {FigureKey(member_id, what): as_figure(value) for member_id, value in handicaps.items()}
    return {key: figure for key, figure in figures.items() if figure}


def as_official_figures(indexes: Mapping[int, DatedIndex | None]) -> MemberFigures:
    what = _("Official index")
    return {
        FigureKey(member_id, what): MemberFigure(official.value, show_handicap(official.value))
        for member_id, official in indexes.items()
        if official
    }
