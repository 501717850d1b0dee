"""Whose handicaps a change would move, and by how much, for showing before it is made. Nothing here writes."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from clubhouse.member_data.effects import Move
from clubhouse.models import Member
from clubhouse.services import progress
from handicaps.rules.system import System
from handicaps.services.effects import HandicapFigures, Movement, as_figure
from handicaps.services.records import club_system, standings_of
from handicaps.services.replays import expect_to_replay, plan_replays, records_from


def forecast(since: Mapping[int, date], system: System | None = None, **supposing: Any) -> list[Movement]:
    """For each member in `since`, which is as for `records_changed`, in the order of the member list.

    `system` is the one that the club would use. `supposing` is for `records_of`.
    """
    members, system_now = list(Member.objects.filter(pk__in=since).listed()), club_system()
    replays = plan_replays(members, since, system or system_now)
    expect_to_replay(sum(each.rounds_to_replay for each in replays))
    now = standings_of(members, system_now)
    records = records_from(replays, system or system_now, **supposing)
    return [
        Movement(each.member, HandicapFigures(now[each.member.pk].handicap), HandicapFigures(each.record.handicap))
        for each in progress.track(records, _("Working out who would move"), len(members), _("members"))
    ]


def largest_first(movements: Sequence[Movement]) -> list[Move]:
    """Leaves out whoever stays as they are."""
    moves = [
        Move(each.member, "", as_figure(each.before.handicap), as_figure(each.after.handicap))
        for each in movements
        if each.handicap_moved
    ]
    return sorted(moves, key=lambda move: -move.size)
