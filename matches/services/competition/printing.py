"""What was on each card when it was printed, and which of those sheets of paper are out of date.

A card keeps a short digest of each detail, so any change shows whatever made it, and no name is stored twice.
Digests outlive releases and changes of language, so they are made from stored values and never from translated words.
"""

from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256

from clubhouse.database.bulk import update_rows
from clubhouse.models import Club
from matches.models import Card, Competition, Stage
from matches.models.players import ground_of
from matches.rules.allowances import allowances
from matches.rules.formats import Format
from matches.rules.printed_cards import PrintedDetail
from matches.services.competition.card_assignment import assign_without_saving
from matches.services.competition.roster import Roster

# These are listed player by player, so they change whenever the players do.
_FOR_EACH_PLAYER = (PrintedDetail.STATUSES, PrintedDetail.HANDICAPS, PrintedDetail.STROKES, PrintedDetail.TEES)


@dataclass(frozen=True)
class Reprint:
    """A card with no `changes` is that of a group which was made after the rest of its round was printed."""

    stage: Stage
    card: Card
    changes: tuple[PrintedDetail, ...]


def note_printed(roster: Roster, stage: Stage, groups: Collection[int]) -> None:
    """For these groups, or else for all. Call it under the lock, before the entries' printed handicaps are noted."""
    cards = [card for card in roster.groups(stage) if not groups or card.number in groups]
    if not any(card.as_printed for card in roster.every_card):
        cards += [card for card in roster.every_card if card not in cards and _printed_without_digests(roster, card)]
    for card in cards:
        card.as_printed = _digests(card)
    update_rows(Card, cards, ["as_printed"])


def _printed_without_digests(roster: Roster, card: Card) -> bool:
    """Whether it was printed by a release that noted only each entry's handicap, and those all still hold."""
    entries = [(roster.entries[player.position], player) for player in card.group]
    if not entries:
        return False
    return all(entry.printed and entry.printed_handicap == player.handicap for entry, player in entries)


def changes_since_printing(card: Card) -> tuple[PrintedDetail, ...]:
    if not card.as_printed or not card.group or card.finished_at:
        return ()
    if any(card.newcomers_record(players) for players in card.balls.values()):
        # The strokes that a newcomer gets after the last hole could never have been printed.
        return ()
    now = _digests(card)
    changes = [detail for detail in PrintedDetail if card.as_printed.get(detail.value) != now[detail.value]]
    if any(player.has_scores for player in card.group):
        # A group that is out on the course knows who has left it.
        changes = [detail for detail in changes if detail is not PrintedDetail.STATUSES]
    if PrintedDetail.PLAYERS in changes:
        return tuple(detail for detail in changes if detail not in _FOR_EACH_PLAYER)
    if PrintedDetail.HANDICAPS in changes:
        # New strokes follow from a new handicap, so they are not news.
        return tuple(detail for detail in changes if detail is not PrintedDetail.STROKES)
    return tuple(changes)


def cards_to_reprint(roster: Roster, new_handicaps: Collection[int] = ()) -> list[Reprint]:
    """`new_handicaps` has the numbers of the entries whose handicap is not the printed one.

    That is all there is to go by for cards that were printed by a release which kept no digests.
    """
    competition = roster.competition
    has_digests = any(card.as_printed for card in roster.every_card)
    if competition.closed_at or not (has_digests or new_handicaps):
        return []
    if has_digests and not competition.started_at:
        # Until play starts, handicaps and tees follow the club's records.
        roster = Roster.read(Competition.objects.with_rounds().get(pk=competition.pk))
        assign_without_saving(roster)
    today = Club.current().today()
    reprints = []
    for stage in roster.competition.rounds:
        if stage.abandoned or (stage.played_on < today and roster.has_scores(stage)):
            continue
        round_was_printed = any(card.as_printed for card in roster.cards[stage.number].values())
        for card in roster.groups(stage):
            if card.finished_at:
                continue
            changes = changes_since_printing(card)
            if not has_digests and any(player.position in new_handicaps for player in card.group):
                changes = (PrintedDetail.HANDICAPS,)
            if changes or (round_was_printed and not card.as_printed):
                reprints.append(Reprint(stage, card, changes))
    return reprints


def _digests(card: Card) -> dict[str, str]:
    """Everything that `printed_card.html` shows on a blank card."""
    game, terms = card.game(), card.terms
    strokes = allowances(terms, game.balls, sum(game.field_pars))
    grounds = [ground_of(players) for players in card.balls.values()]
    cap = terms.cap if terms.format is Format.MAXIMUM else ""
    shown = {
        PrintedDetail.PLAYERS: [(ball.key, " & ".join(ball.names)) for ball in game.balls],
        PrintedDetail.STATUSES: [ball.status.value for ball in game.balls],
        PrintedDetail.HANDICAPS: [None if each.handicap is None else float(each.handicap) for each in card.group],
        PrintedDetail.STROKES: [list(each.by_hole) for each in strokes],
        PrintedDetail.TEES: [(each.tee.name, *each.layout.pars, *each.layout.stroke_indexes) for each in grounds],
        PrintedDetail.TERMS: [terms.format.value, terms.pairing.value, strokes[0].percent, cap],
        PrintedDetail.START: [str(card.played_on), str(card.tee_time), card.starting_hole, game.first_hole],
        PrintedDetail.HEADING: [card.name, card.course.name],
        PrintedDetail.LINK: [card.key],
    }
    return {detail.value: sha256(repr(values).encode()).hexdigest()[:8] for detail, values in shown.items()}
