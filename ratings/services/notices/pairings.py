"""Telling players their pairings. Each has one notice for a whole event, so a round robin is one email."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from clubhouse.registry.notices import PAIRINGS, NoticeKind
from clubhouse.rules.before_and_after import as_one_change, before_and_after, change_from
from clubhouse.services.notices.telling import News, tell_each, withdraw
from ratings.models import Event, Game
from ratings.rules.results import FORFEITS, GameResult
from ratings.services.notices.changes import GameChanges, players_of
from ratings.working.notices.pairings import pairings_words

PAIRED = NoticeKind(
    "ratings.pairings",
    PAIRINGS,
    pairings_words,
    people=before_and_after("against"),
    combine=as_one_change,
    sport="chess",
)


def tell_pairings(changes: GameChanges) -> None:
    touched = {game.event_id for pair in changes.changed_games() for game in pair if game and is_pairing(game)}
    for event in changes.events.values():
        if event.pk in touched and not event.finished:
            _tell_pairings_in(event, changes)


def is_pairing(game: Game) -> bool:
    return game.result == GameResult.NOT_YET and game.status != Game.Status.DELETED


def _tell_pairings_in(event: Event, changes: GameChanges) -> None:
    before = _by_player(event, changes.games_before.values())
    after = _by_player(event, changes.games.values())
    have_left = event.withdrawn_ids()
    news, know_already = [], []
    for member in before.keys() | after.keys():
        # A pairing that has been given a result has not changed. That result has a notice of its own.
        was = [game for game in before[member] if not _is_decided(changes.games.get(game.pk), member in have_left)]
        facts_before, facts_after = _facts(was, member), _facts(after[member], member)
        if facts_before != facts_after and member != changes.by.pk:
            news.append(News(member, change_from(facts_before, facts_after), about=event))
        elif facts_before != facts_after or not after[member]:
            know_already.append(member)
    if know_already:
        withdraw(PAIRED, about=event, members=know_already)
    tell_each(PAIRED, news)


def _is_decided(game: Game | None, has_left: bool) -> bool:
    if game is None or game.status == Game.Status.DELETED or game.result == GameResult.NOT_YET:
        return False
    return not (has_left and game.result in FORFEITS)


def _by_player(event: Event, games: Iterable[Game]) -> dict[int, list[Game]]:
    pairings = defaultdict(list)
    for game in sorted(games, key=lambda each: (each.round or 0, each.number)):
        if game.event_id == event.pk and is_pairing(game):
            for player in players_of(game):
                pairings[player].append(game)
    return pairings


def _facts(games: list[Game], member: int) -> dict[str, Any]:
    """The opponents are in a list of their own, in the same order, so that they follow a merge."""
    return {
        "games": [[game.round, game.white_id == member, game.played_on.isoformat()] for game in games],
        "against": [game.black_id if game.white_id == member else game.white_id for game in games],
    }
