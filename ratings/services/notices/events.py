"""Telling an event's players how it finished, or that it was deleted."""

from clubhouse.models import Notice
from clubhouse.registry.notices import PAIRINGS, RESULTS, NoticeKind
from clubhouse.services.notices.results import NEWS_FOR, tell_result, unseen_about, withdraw_unseen
from clubhouse.services.notices.telling import News, tell_each, withdraw, withdraw_all_about
from ratings.models import Event, Game, RatingList
from ratings.rules.crosstable import placings
from ratings.rules.results import GameResult
from ratings.services.notices.changes import GameChanges, players_of
from ratings.services.notices.pairings import PAIRED, is_pairing
from ratings.working.notices.events import event_deleted_words, event_result_words

EVENT_RESULT = NoticeKind("ratings.event-result", RESULTS, event_result_words, people=["winners"], sport="chess")
EVENT_DELETED = NoticeKind("ratings.event-deleted", PAIRINGS, event_deleted_words, sport="chess")


def tell_about_events(changes: GameChanges) -> list[Notice]:
    """Returns the notices that say how a rating moved."""
    of_deletions = []
    touched = {game.event_id for pair in changes.changed_games() for game in pair if game}
    for was in changes.events_before.values():
        now = changes.events.get(was.pk)
        if now is None:
            of_deletions += _tell_deleted(was, changes)
        elif was.finished and not now.finished:
            withdraw_unseen(EVENT_RESULT, now)
        elif now.finished and (not was.finished or now.pk in touched):
            withdraw(PAIRED, about=now)
            _tell_places(now, changes)
    return of_deletions


def _tell_places(event: Event, changes: GameChanges) -> None:
    games = [
        game for game in changes.games.values() if game.event_id == event.pk and game.status != Game.Status.DELETED
    ]
    boards = [game.board for game in games]
    if all(board.result == GameResult.NOT_YET for board in boards):
        withdraw(EVENT_RESULT, about=event)
        return
    players = {*event.entrants.values_list("member", flat=True), *players_of(*games)}
    table = placings(sorted(players), boards)
    won = {"winners": sorted(each.player for each in table if each.place == 1), "winning_points": table[0].points}
    news = [
        News(each.player, {"place": each.place, "tied": each.tied, "points": each.points, **won}, about=event)
        for each in table
        if each.outings
    ]
    last_day = max(game.played_on for game in games)
    tell_result(EVENT_RESULT, event, news, played_on=last_day, by=changes.by)


def _tell_deleted(event: Event, changes: GameChanges) -> list[Notice]:
    """Those who knew of a game to play, or whose rating it moved. Its name goes with it, so its date is given."""
    games = [game for game in changes.games_before.values() if game.event_id == event.pk]
    unseen = unseen_about(PAIRED, event).values_list("member", "facts")
    never_knew = {member for member, facts in unseen if not facts["was_games"]}
    due_to_play = set() if event.finished else players_of(*filter(is_pairing, games)) - never_knew
    recent = [game for game in games if game.is_rated and game.played_on >= changes.today - NEWS_FOR]
    withdraw_all_about([event])
    rating_list = RatingList(pk=event.rating_list_id)
    news = [
        News(member, {"day": event.starts_on, **changes.rating_move(member)}, about=rating_list, part=str(event.pk))
        for member in due_to_play | players_of(*recent)
    ]
    return tell_each(EVENT_DELETED, news, by=changes.by)
