"""Telling players that a game waits for their word, and that its result counts."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django_tasks import task

from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.models import Member, Notice, Role
from clubhouse.registry.notices import RESULTS, WAITING, Facts, NoticeKind
from clubhouse.rules.before_and_after import after_in, as_one_change, before_and_after, before_in, change_from
from clubhouse.services.notices.results import NEWS_FOR
from clubhouse.services.notices.telling import News, tell_each, withdraw
from ratings.models import Entrant, Game
from ratings.rules.results import FORFEITS
from ratings.services.notices.changes import GameChanges, players_of
from ratings.working.notices.games import game_result_words, game_waits_words, report_of, result_of

# An opponent who has not answered by then may not use the site, so whoever can confirm in their place is told.
DAYS_TO_ANSWER = 3
_DAYS_LOOKED_BACK = 7


def _games_to_word() -> QuerySet[Game]:
    return Game.objects.select_related("white", "black", "event", "rating_list")


def _as_one_correction(unseen: Facts, latest: Facts) -> Facts | None:
    """A result that is put back is no news, although other games may have moved the rating meanwhile."""
    rating_aside = {"rating": None}
    if before_in(unseen) | rating_aside == after_in(latest) | rating_aside:
        return None
    return as_one_change(unseen, latest)


GAME_WAITS = NoticeKind("ratings.game-waits", WAITING, game_waits_words, records=_games_to_word, sport="chess")
GAME_RESULT = NoticeKind(
    "ratings.game-result",
    RESULTS,
    game_result_words,
    records=_games_to_word,
    people=before_and_after("against"),
    combine=_as_one_correction,
    sport="chess",
)


def tell_what_waits(changes: GameChanges) -> None:
    changed = [(was, now) for was, now in changes.changed_games() if now]
    withdraw(GAME_WAITS, about=[now for was, now in changed if was and was.is_unsettled])
    unsettled = [now for _was, now in changed if now.is_unsettled]
    committee = _committee() if any(game.status == Game.Status.DISPUTED for game in unsettled) else []
    news = [
        News(member, report_of(game), about=game)
        for game in unsettled
        for member in _asked_about(game, committee) - {changes.by.pk}
    ]
    tell_each(GAME_WAITS, news)


def _asked_about(game: Game, committee: Iterable[int]) -> set[int]:
    if game.status == Game.Status.WAITING:
        return players_of(game) - {game.reported_by_id}
    return players_of(game) | _overseers(game, committee)


def _overseers(game: Game, committee: Iterable[int]) -> set[int]:
    """The committee can settle any game, but is told only of those that have no organiser."""
    organiser = game.event.organiser if game.event else None
    return {organiser.pk} if organiser and organiser.is_active else set(committee)


def _committee() -> list[int]:
    return list(Member.objects.active().exclude(role=Role.MEMBER).values_list("pk", flat=True))


@task(queue_name="upkeep")
def remind_about_chess() -> None:
    """Each is told once, since the facts are the same every morning."""
    due = timezone.now() - timedelta(DAYS_TO_ANSWER)
    waiting = Game.objects.filter(status=Game.Status.WAITING).select_related("event__organiser")
    overdue = waiting.alias(reported_at=Max("revisions__at")).filter(
        reported_at__range=(due - timedelta(_DAYS_LOOKED_BACK), due)
    )
    with keeping_members(), transaction.atomic():
        committee = _committee()
        news = [News(member, report_of(game), game) for game in overdue for member in _overseers(game, committee)]
        tell_each(GAME_WAITS, news)


def tell_results(changes: GameChanges) -> list[Notice]:
    """A result is news once it is confirmed, and again if it is corrected, deleted or taken back."""
    changed = [(was, now) for was, now in changes.changed_games() if now]
    # A forfeit that is to be played after all is told as a pairing.
    to_play_again = [now for was, now in changed if was and was.result in FORFEITS and not now.result]
    withdraw(GAME_RESULT, about=to_play_again)
    changed = [(was, now) for was, now in changed if now not in to_play_again]
    forfeits = [now for _was, now in changed if now.result in FORFEITS]
    withdrawn = Entrant.objects.filter(event__in={game.event_id for game in forfeits}, withdrawn=True)
    have_left = set(withdrawn.values_list("event", "member"))
    news = []
    for was, now in changed:
        for member in players_of(was, now):
            before, after = result_of(was, member), result_of(now, member)
            is_history = not before and now.played_on < changes.today - NEWS_FOR
            # Whoever withdraws is told once that their pairings are off, and not of each forfeit.
            has_left = now.result in FORFEITS and (now.event_id, member) in have_left
            if before != after and not is_history and not has_left:
                news.append(News(member, change_from(before, after) | changes.rating_move(member), about=now))
    return tell_each(GAME_RESULT, news, by=changes.by)
