"""Keeping a list's stored ratings equal to a replay of its games, or else marked as being worked out.

Every writer takes the list's `lock`, writes its facts, and says what they reach. `follow_change` decides the rest: a
change that reaches few games is rated in the same transaction, and a larger one is left to `catching_up.py`.

A replay has two kinds of input. The list's settings, games, events and starting figures change only under its lock,
which raises its version. Dates of birth belong to members and change without it, so a replay keeps those that it used.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date

from django.db import transaction
from django.db.models import F, Min, Q

from clubhouse.background.catching_up import catch_up, work_out_later
from clubhouse.background.long_work import expect_long_work
from clubhouse.models import Club, Member
from ratings.models import Change, Entrant, Game, Player, RatingList
from ratings.models.lists import Mark
from ratings.rules.replay import EDITION, Reach, reach_of_change
from ratings.rules.system import RatedGame
from ratings.services.births import births_are_unchanged, rated_from_another_birth
from ratings.services.missing import Deleted, still_there
from ratings.services.notices.watching import watch
from ratings.services.storing import store_changes, store_standings
from ratings.services.working_out import EVER, replay_reach

# This many games are rated in about half a second, which is as long as a scorer should wait.
FEW_GAMES = 2_000
# More than this many take over a few seconds.
MANY_GAMES = 12_000


def lock(list_id: int) -> RatingList:
    """Every writer begins here, inside its transaction."""
    RatingList.objects.filter(pk=list_id).update(version=F("version") + 1)
    return still_there(RatingList.objects.all(), list_id)


@contextmanager
def rerating(rating_list: RatingList, games: Iterable[Game], events: Iterable[int] = ()) -> Iterator[None]:
    """Replay whatever the block changes. It may change only these numbered games, and these events."""
    reach_since = note_games(rating_list, games, events)
    yield
    if reach := reach_since():
        follow_change(rating_list, reach)


def note_games(
    rating_list: RatingList, games: Iterable[Game], events: Iterable[int] = ()
) -> Callable[[], Reach | None]:
    """Call this before changing these games and events. What it returns then says what the change reaches."""
    games = list(games)
    event_ids = {*events, *(game.event_id for game in games if game.event_id)}
    numbers = [game.number for game in games if not game.event_id]

    def touched() -> list[RatedGame]:
        return [
            *rating_list.games.filter(number__in=numbers).played(),
            *Game.objects.filter(event__in=event_ids).played(),
        ]

    watch(rating_list.pk, games, event_ids)
    before = touched()
    return lambda: reach_of_change(rating_list.rules, before, touched())


def rerate(rating_list: RatingList, since: date = EVER, members: Collection[int] = ()) -> None:
    """Everyone, from a day. `members` get a standing even with no game."""
    follow_change(rating_list, Reach(since, frozenset(members), everyone=True))


def rerate_members(rating_list: RatingList, members: Collection[int]) -> None:
    """After their starting figures or dates of birth have changed."""
    follow_change(rating_list, reach_of_members(rating_list, members))


def reach_of_members(rating_list: RatingList, members: Collection[int]) -> Reach:
    return Reach(first_rated(rating_list, members), frozenset(members))


def first_rated(rating_list: RatingList, members: Collection[int]) -> date:
    """The day of the earliest rated game of any of them, or the end of time if there is none."""
    if not members:
        return date.max
    theirs = Q(white__in=members, rating_list=rating_list.pk) | Q(black__in=members, rating_list=rating_list.pk)
    first: date | None = Game.objects.filter(theirs).rated().aggregate(first=Min("played_on"))["first"]
    return first or date.max


def follow_change(rating_list: RatingList, reach: Reach, *, one_of: int = 1) -> None:
    """Rate the list again now, or mark it to be. The caller holds its lock, and has written the facts.

    Where it is `one_of` several replays in a transaction, they share the time that a scorer can be kept waiting.
    """
    # The same transaction may have marked it, or changed its settings, since the caller read it.
    rating_list = RatingList.objects.get(pk=rating_list.pk)
    waiting = rating_list.unrated_changes
    all_of_it = waiting | reach if waiting else reach
    if reach.since == EVER and reach.everyone:
        RatingList.objects.filter(pk=rating_list.pk).update(edition=EDITION)
    if is_quick(rating_list, all_of_it, one_of=one_of):
        rate_now(rating_list, all_of_it)
        return
    _add_newcomers(rating_list, reach.players)
    save_marks(rating_list, [*rating_list.marks, rating_list.mark_for(reach)])
    if waiting and (is_recent(reach) or is_quick(rating_list, reach)):
        # Nobody who enters a game waits for somebody else's large change. The catching up will come to it.
        catch_up.enqueue()
    else:
        warn_if_long(rating_list, all_of_it)
        work_out_later()


def rate_now(rating_list: RatingList, reach: Reach) -> None:
    """Under the list's lock. The `reach` must cover all of its marks."""
    replayed = replay_reach(rating_list, reach)
    store_changes(rating_list, replayed.outdated, replayed.additions)
    store_standings(rating_list, replayed.states)
    if rating_list.marks:
        save_marks(rating_list, [])
    look_again_at_births(replayed.born)


def save_marks(rating_list: RatingList, marks: list[Mark]) -> None:
    rating_list.marks = marks
    rating_list.save(update_fields=["marks"])


def is_quick(rating_list: RatingList, reach: Reach, *, one_of: int = 1) -> bool:
    """Whether it can be replayed while the lock is held."""
    return not _reaches_more_than(FEW_GAMES // one_of, rating_list, reach)


def is_recent(reach: Reach) -> bool:
    """Whether it reaches only periods that today's games can be in."""
    return reach.since >= Club.current().today()


def warn_if_long(rating_list: RatingList, reach: Reach) -> None:
    if _reaches_more_than(MANY_GAMES, rating_list, reach):
        expect_long_work()


def _reaches_more_than(most: int, rating_list: RatingList, reach: Reach) -> bool:
    """An event counts whole, as a replay reads it. Stored rows count too, two to a game, as games may have gone."""
    since = Q(rating_list=rating_list.pk, played_on__gte=rating_list.rules.opening(reach.since))
    games = Game.objects.filter(since | Q(event__in=Game.objects.filter(since).values("event")))
    rows = Change.objects.filter(rating_list=rating_list.pk, day__gte=reach.since)
    return games.order_by()[most:].exists() or rows.order_by()[2 * most :].exists()


def _add_newcomers(rating_list: RatingList, members: Collection[int]) -> None:
    """They are on the list from their first game, although their figures are yet to come."""
    on_the_list = rating_list.players.values("member")
    newcomers = Member.objects.filter(pk__in=members).exclude(pk__in=on_the_list).values_list("pk", flat=True)
    Player.objects.bulk_create(Player(rating_list_id=rating_list.pk, member_id=pk) for pk in newcomers.order_by("pk"))


def members_changed(members: Sequence[Member]) -> None:
    """Redraw the crosstables that name these members, and replay where a new date of birth matters."""
    ids = [member.pk for member in members]
    if not ids:
        return
    games = Game.objects.filter(Q(white__in=ids) | Q(black__in=ids)).order_by()
    list_ids = {
        *Player.objects.filter(member__in=ids).values_list("rating_list", flat=True),
        *Entrant.objects.filter(member__in=ids).values_list("event__rating_list", flat=True),
        *games.values_list("rating_list", flat=True).distinct(),
    }
    for list_id in sorted(list_ids):
        with suppress(Deleted):
            lock(list_id)
    _follow_births(ids)
    # On PostgreSQL a date of birth and that member's first game can be saved at once, neither seeing the other.
    # Both look again when they have committed, and whichever is later sees both. Locking every list here instead
    # would make each change to a member wait for any chess import, and could deadlock with one.
    transaction.on_commit(lambda: _follow_births(ids), robust=True)


def look_again_at_births(used: dict[int, date | None]) -> None:
    """A date of birth may be changing at this moment. `members_changed` says why both writers look again."""

    def look_again() -> None:
        if not births_are_unchanged(used):
            _follow_births(list(used))

    if used:
        transaction.on_commit(look_again, robust=True)


def _follow_births(member_ids: Collection[int]) -> None:
    """Rate again any of these members who was rated from a date of birth that they no longer have."""
    list_ids = sorted(rated_from_another_birth(member_ids))
    for list_id in list_ids:
        with suppress(Deleted), transaction.atomic():
            rating_list = lock(list_id)
            if members := rated_from_another_birth(member_ids).get(list_id):
                follow_change(rating_list, reach_of_members(rating_list, members), one_of=len(list_ids))
