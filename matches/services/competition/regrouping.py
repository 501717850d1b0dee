"""Swapping players between groups, and moving them, one change at a time.

Each change says where the organiser saw its players, and is made only if they are still there. So two organisers can
work on different players at once, and a swap that arrives twice does not swap back.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services.members import require_committee
from clubhouse.wording.lists import all_of
from handicaps.rules.layout import CoursePart
from matches.models import Entry, Stage
from matches.models.competitions import MOST_GROUPS
from matches.rules.draw import TeeStart, next_start
from matches.services.competition.card_assignment import new_group, save_roster
from matches.services.competition.entries import drop_lone_pairs, free_pair, set_pairs
from matches.services.competition.roster import Roster, locked_roster
from matches.working.entries import in_round, players_in_words

NO_GROUP = 0


@dataclass(frozen=True)
class Chosen:
    """An entry, with the group and the pair number that it was seen to have. Each is 0 for none.

    `with_partners` is set where the organiser chose the entry's whole team.
    """

    entry: int
    group: int
    pair: int
    with_partners: bool = False

    @classmethod
    def as_now(cls, roster: Roster, stage: Stage, entry: Entry, *, with_partners: bool = False) -> "Chosen":
        return cls(entry.number, roster.seats[stage.number].get(entry.number, NO_GROUP), entry.pair or 0, with_partners)


class NothingToDo(Refusal):
    """The players are already where the change would put them."""


class PlayUnderWay(Refusal):
    """The change can be made, but touches cards with scores. Its problems say how, for the organiser to confirm."""


def once_swapped(first: Chosen, second: Chosen) -> tuple[Chosen, Chosen]:
    """Where a swap leaves the two. Whole teams keep their numbers, and two players take each other's."""
    if first.with_partners or second.with_partners:
        return replace(first, group=second.group), replace(second, group=first.group)
    return replace(second, entry=first.entry), replace(first, entry=second.entry)


def swap(
    *, competition_id: int, number: int, first: Chosen, second: Chosen, confirmed: bool = False, by: Member
) -> None:
    """Each takes the other's place. `number` is the round's."""
    with _changing(competition_id, number, confirmed=confirmed, by=by) as (roster, stage):
        swapped = once_swapped(first, second)
        if set(swapped) == {first, second}:
            _require_as_seen(roster, stage, [first, second])
            raise NothingToDo(_("Nothing changed, because each would stay where they are."))
        if all(_is_as_seen(roster, stage, each) for each in swapped):
            raise NothingToDo(_("Nothing changed, because those two have already been swapped."))
        _require_as_seen(roster, stage, [first, second])
        one, other = roster.entry(first.entry), roster.entry(second.entry)
        _require_same_team(roster, one, other)
        if first.with_partners or second.with_partners or not roster.competition.has_partners or one.pair == other.pair:
            _seat(roster, stage, _with_partners(roster, one), second.group)
            _seat(roster, stage, _with_partners(roster, other), first.group)
        else:
            _exchange_partners(roster, one, other)


def _require_same_team(roster: Roster, one: Entry, other: Entry) -> None:
    if None in (one.team, other.team) or one.team == other.team:
        return
    words = _("%(one)s plays for %(team)s and %(other)s for %(other_team)s. Swap two players of the same team.")
    team_of = roster.competition.team_of
    raise Refusal(words % {"one": one, "team": team_of(one), "other": other, "other_team": team_of(other)})


def _exchange_partners(roster: Roster, one: Entry, other: Entry) -> None:
    """Partners share a group in every round, so the two change places in all of them."""
    one.pair, other.pair = other.pair, one.pair
    for stage in roster.competition.rounds:
        seats = dict(roster.seats[stage.number])
        _seat(roster, stage, [one], seats.get(other.number, NO_GROUP))
        _seat(roster, stage, [other], seats.get(one.number, NO_GROUP))


def move(
    *,
    competition_id: int,
    number: int,
    chosen: Sequence[Chosen],
    group: int | None,
    confirmed: bool = False,
    by: Member,
) -> None:
    """Put them, with any partners, in a group that has players, in `NO_GROUP`, or with None in a new one."""
    with _changing(competition_id, number, confirmed=confirmed, by=by) as (roster, stage):
        if group is not None and all(_is_as_seen(roster, stage, replace(each, group=group)) for each in chosen):
            raise NothingToDo(_("Nothing changed, because they are there already."))
        _require_as_seen(roster, stage, chosen)
        if group is None:
            group = _add_group(roster, stage)
        elif group != NO_GROUP and group not in roster.seats[number].values():
            raise Refusal(_("Nothing changed, because everyone has left that group since you opened the page."))
        for each in chosen:
            _seat(roster, stage, _with_partners(roster, roster.entry(each.entry)), group)


def _add_group(roster: Roster, stage: Stage) -> int:
    groups = roster.groups(stage)
    number = max((card.number for card in groups), default=0) + 1
    if number > MOST_GROUPS:
        raise Refusal(_("The groups' numbers stop at %(most)s. Use one that has room.") % {"most": MOST_GROUPS})
    starts = [TeeStart(card.tee_time, card.starting_hole) for card in groups if card.tee_time]
    first_hole = CoursePart(stage.part).first_hole
    holes = range(first_hole, first_hole + groups[0].group[0].holes) if groups else [first_hole]
    card = roster.cards[stage.number].setdefault(number, new_group(stage, number))
    card.tee_time, card.starting_hole = next_start(starts, holes) or (None, first_hole)
    return number


def join_team(
    *, competition_id: int, number: int, chosen: Sequence[Chosen], host: Chosen, confirmed: bool = False, by: Member
) -> None:
    """Make them partners of `host`, in the host's group. Each leaves any partners that they had."""
    with _changing(competition_id, number, confirmed=confirmed, by=by) as (roster, stage):
        if not roster.competition.has_partners:
            raise Refusal(_("Nobody has a partner in this competition."))
        team = roster.entry(host.entry)
        joining = [roster.entry(each.entry) for each in chosen]
        joining += [
            partner
            for each in chosen
            if each.with_partners
            for partner in _with_partners(roster, roster.entry(each.entry))
        ]
        if all(entry.side == team.side for entry in joining):
            raise NothingToDo(_("Nothing changed, because they are there already."))
        _require_as_seen(roster, stage, [*chosen, host])
        team.pair = team.pair or free_pair(roster)
        set_pairs(roster, {entry.number: team.pair for entry in joining})
        drop_lone_pairs(roster)


def _with_partners(roster: Roster, entry: Entry) -> list[Entry]:
    return [each for each in roster.entries.values() if each.side == entry.side]


def _seat(roster: Roster, stage: Stage, entries: Sequence[Entry], group: int) -> None:
    seats = roster.seats[stage.number]
    for entry in entries:
        if group == NO_GROUP:
            seats.pop(entry.number, None)
        else:
            seats[entry.number] = group


def _is_as_seen(roster: Roster, stage: Stage, chosen: Chosen) -> bool:
    return chosen == Chosen.as_now(roster, stage, roster.entry(chosen.entry), with_partners=chosen.with_partners)


def _require_as_seen(roster: Roster, stage: Stage, chosen: Sequence[Chosen]) -> None:
    if moved := [roster.entry(each.entry) for each in chosen if not _is_as_seen(roster, stage, each)]:
        words = ngettext(
            "Nothing changed, because %(names)s has been moved since you opened the page. It is up to date now.",
            "Nothing changed, because %(names)s have been moved since you opened the page. It is up to date now.",
            len(moved),
        )
        raise Refusal(words % {"names": players_in_words(moved)})


@contextmanager
def _changing(competition_id: int, number: int, *, confirmed: bool, by: Member) -> Iterator[tuple[Roster, Stage]]:
    """Save what the block does to the roster."""
    require_committee(by)
    with locked_roster(competition_id) as roster:
        pairs_before = {number: entry.pair for number, entry in roster.entries.items()}
        yield roster, roster.stage(number)
        new_partners = {number for number, entry in roster.entries.items() if entry.pair != pairs_before[number]}
        warnings = [
            in_round(sentence, stage)
            for stage in roster.competition.rounds
            for sentence in _effects_on_play(roster, stage, new_partners)
        ]
        # Saving comes first, so that nobody is asked to confirm what would be refused. Raising undoes it.
        save_roster(roster, by)
        if warnings and not confirmed:
            raise PlayUnderWay(*warnings)


def _effects_on_play(roster: Roster, stage: Stage, new_partners: set[int]) -> Iterator[str]:
    """Call it once the seats have changed, while the cards still have their old players."""
    seats, cards = roster.seats[stage.number], roster.cards[stage.number]
    earlier = {player.position: card.number for card in cards.values() for player in card.group}
    moved = {number for number in roster.entries if earlier.get(number) != seats.get(number)}
    groups = {each.get(number) for each in (earlier, seats) for number in moved | new_partners}
    touched = [card for card in roster.groups(stage) if card.number in groups]
    if under_way := [card.number for card in touched if any(player.has_scores for player in card.group)]:
        words = ngettext("Card %(numbers)s has scores.", "Cards %(numbers)s have scores.", len(under_way))
        yield words % {"numbers": all_of(under_way)}
        if stage.terms.format.head_to_head:
            yield _("The matches will be worked out again with the new players, which can change who won each hole.")
        elif new_partners:
            yield _("The teams' scores will be worked out again with the new partners.")
    balls = [players for card in touched for players in card.balls.values() if players[0].has_scores]
    if scored := [roster.entry(each.position) for players in balls for each in players if each.position in moved]:
        yield _("The scores of %(names)s will go with them.") % {"names": players_in_words(scored)}
    joined = {seats.get(number) for number in moved}
    if handed_in := [card.number for card in touched if card.finished_at and card.number in joined]:
        words = ngettext(
            "Card %(numbers)s has been handed in, and will be open again for its group to score.",
            "Cards %(numbers)s have been handed in, and will be open again for their groups to score.",
            len(handed_in),
        )
        yield words % {"numbers": all_of(handed_in)}
