"""The draw, and changing it by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from enum import StrEnum
from math import ceil
from random import Random

from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Member
from clubhouse.services.members import require_committee
from clubhouse.submissions.stale_edits import fingerprint, require_unchanged
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, part_of
from matches.models import Entry, Stage
from matches.models.competitions import MOST_GROUPS
from matches.rules.draw import TeeStart, shotgun, tee_times
from matches.services.competition.boards import read_field
from matches.services.competition.card_assignment import new_group, save_roster
from matches.services.competition.roster import Roster, locked_roster, read_competition

_NINE_HOLES = 9


class Order(StrEnum):
    """The order in which a draw sends players out."""

    RANDOM = "random"
    HANDICAP = "handicap"
    ENTRY = "entry"
    SCORE = "score"


class Starting(StrEnum):
    """How the groups get on to the course. `rules/draw.py` explains each."""

    ONE_TEE = "one"
    TWO_TEES = "two"
    SHOTGUN = "shotgun"


@dataclass(frozen=True)
class Draw:
    """What the organiser asks of a draw. `first` is the first tee time."""

    first: time
    order: Order = Order.RANDOM
    starting: Starting = Starting.ONE_TEE
    minutes_apart: int = 10
    group_size: int = 4


def make_draw(*, competition_id: int, number: int, draw: Draw, by: Member, chance: Random | None = None) -> None:
    """Replace a round's groups. Anyone with no partner or team is given one. A group's link stays the same."""
    require_committee(by)
    if number > 1:
        # A later draw goes by the scores so far. Each card's result is remembered, so the lock need not wait for it.
        read_field(read_competition(competition_id)).returns()
    with locked_roster(competition_id) as roster:
        stage, kind = roster.stage(number), roster.competition.kind
        if roster.has_scores(stage):
            raise Refusal(_("This round has scores, so it cannot be drawn again. Change the groups by hand."))
        left_out = kind.left_out_of_draw(roster, stage)
        playing = [entry for entry in roster.entries.values() if entry not in left_out]
        roster.seats[number].clear()
        groups = kind.draw_groups(roster, stage, playing, draw, chance or Random())
        if not 0 < len(groups) <= MOST_GROUPS:
            raise Refusal(_("There are too few players for a draw. Add them first."))
        starts = _card_starts(roster, stage, draw, len(groups))
        for seat, (group, start) in enumerate(zip(groups, starts, strict=True), 1):
            roster.seats[number].update({entry.number: seat for entry in group})
            _set_start(roster, stage, seat, start.at, start.hole)
        save_roster(roster, by)


def sides_in_order(sides: Sequence[Sequence[Entry]], order: Order, chance: Random) -> list[Sequence[Entry]]:
    """An order by score depends on the kind of competition, so here it is the order of entry."""
    if order is Order.RANDOM:
        return chance.sample(sides, len(sides))
    if order is Order.HANDICAP:
        return sorted(sides, key=_average_handicap)
    return list(sides)


def players_in_order(entries: Sequence[Entry], order: Order, chance: Random) -> list[Entry]:
    return [side[0] for side in sides_in_order([[entry] for entry in entries], order, chance)]


def _average_handicap(side: Sequence[Entry]) -> Decimal:
    return sum((entry.handicap or Decimal(0) for entry in side), Decimal(0)) / len(side)


def _card_starts(roster: Roster, stage: Stage, draw: Draw, cards: int) -> list[TeeStart]:
    together = roster.competition.kind.cards_per_start(roster.competition, stage, draw)
    starts = _starts(stage, draw, ceil(cards / together))
    return [starts[card // together] for card in range(cards)]


def _starts(stage: Stage, draw: Draw, count: int) -> list[TeeStart]:
    part = CoursePart(stage.part)
    pars = part_of(layout_of(stage.tee), part).pars
    if draw.starting is Starting.SHOTGUN:
        return shotgun(count, draw.first, pars, part.first_hole)
    starting_holes = [part.first_hole]
    if draw.starting is Starting.TWO_TEES:
        if len(pars) <= _NINE_HOLES:
            raise Refusal(Problem(_("Two tees need more than nine holes."), "starting"))
        starting_holes.append(part.first_hole + _NINE_HOLES)
    starts = tee_times(count, draw.first, draw.minutes_apart, starting_holes)
    if starts is None:
        raise Refusal(Problem(_("The last group would start after midnight. Start earlier, or use two tees."), "first"))
    return starts


def _set_start(roster: Roster, stage: Stage, number: int, at: time | None, hole: int) -> None:
    card = roster.cards[stage.number].setdefault(number, new_group(stage, number))
    card.tee_time, card.starting_hole = at, hole


def digest_of(roster: Roster, stage: Stage) -> str:
    """It changes whenever a round's groups or their starts do."""
    starts = [(card.number, card.tee_time, card.starting_hole) for card in roster.groups(stage)]
    return fingerprint((sorted(roster.seats[stage.number].items()), starts))


def arrange_groups(
    *,
    competition_id: int,
    number: int,
    seats: Mapping[int, int | None],
    starts: Mapping[int, tuple[time | None, int]],
    seen: str,
    by: Member,
) -> None:
    """`seats` has a group's number, or None, by entry number. `seen` is the digest that the form began from."""
    require_committee(by)
    with locked_roster(competition_id) as roster:
        stage = roster.stage(number)
        changed = _("Someone changed the groups while you had this open. Open it again, or save to replace that.")
        require_unchanged(seen=seen, now=digest_of(roster, stage), message=changed)
        wanted = roster.seats[number] | dict(seats)
        roster.seats[number] = {entry: seat for entry, seat in wanted.items() if seat}
        for seat in set(roster.seats[number].values()) & set(starts):
            _set_start(roster, stage, seat, *starts[seat])
        save_roster(roster, by)
