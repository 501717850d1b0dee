from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.db.models import Q, QuerySet

from clubhouse.models import Member
from clubhouse.persons.download import sheet_of
from clubhouse.persons.parts import Cache, Did, Erasure, Merge, Own, Part, Sheet, Text
from clubhouse.rules.words import day_name
from ratings.models import Change, Event, Game, Player, RatingList
from ratings.services.games import set_aside
from ratings.services.replays import EVER, lock, rerate, work_out

GAMES = Own("chess-games", without=["number"])
REVISIONS = Own("changes-to-chess-games")


def more_sheets(member: Member) -> Iterator[Sheet]:
    yield sheet_of("chess-rating-history", Change.objects.filter(member=member), without=["place", "inputs"])


def _between(one: Member, other: Member) -> QuerySet[Game]:
    return Game.objects.filter(Q(white=one, black=other) | Q(white=other, black=one))


def objections(kept: Member, gone: Member) -> Iterator[str]:
    for game in _between(kept, gone).exclude(status=Game.Status.DELETED)[:3]:
        day = day_name(game.played_on)
        yield f"They played each other at chess on {day}. If that is a mistake, delete the game first."


def _lock_lists(*members: Member) -> list[RatingList]:
    games = Game.objects.filter(Q(white__in=members) | Q(black__in=members))
    ids = {
        *games.values_list("rating_list", flat=True),
        *Player.objects.filter(member__in=members).values_list("rating_list", flat=True),
        *Event.objects.filter(entrants__member__in=members).values_list("rating_list", flat=True),
    }
    return [lock(list_id) for list_id in sorted(ids)]


@contextmanager
def merging(merge: Merge) -> Iterator[None]:
    lists = _lock_lists(merge.kept, merge.gone)
    _between(merge.kept, merge.gone).filter(status=Game.Status.DELETED).delete()
    # Where only the record that goes has a starting rating, that is the one to keep.
    started = Player.objects.filter(member=merge.gone, start_rating__isnull=False).values("rating_list")
    Player.objects.filter(member=merge.kept, start_rating=None, rating_list__in=started).delete()
    if twice := list(_copies(merge.kept, merge.gone)):
        for game in twice:
            set_aside(game, merge.by)
        merge.notes.append(
            f"Chess games that were on both records: {len(twice)}. The copies are under “Deleted games”."
        )
    yield
    for rating_list in lists:
        rerate(rating_list)


def _copies(kept: Member, gone: Member) -> Iterator[Game]:
    """A history that was imported under both spellings of a name must not count twice. A confirmed game stays."""
    on_kept = defaultdict(list)
    for game in Game.objects.of(kept).standing():
        on_kept[_essence(game, kept)].append(game)
    for game in Game.objects.of(gone).standing():
        if twins := on_kept[_essence(game, gone)]:
            twin = twins.pop()
            yield twin if twin.is_unsettled and not game.is_unsettled else game


def _essence(game: Game, member: Member) -> tuple[object, ...]:
    players = ("own" if each == member.pk else each for each in (game.white_id, game.black_id))
    return game.rating_list_id, game.played_on, game.event_id, game.round, game.result, *players


@contextmanager
def anonymising(erasure: Erasure) -> Iterator[None]:
    """A junior's age sets a K or a first rating, and through that their opponents' ratings."""
    member, lists = erasure.member, _lock_lists(erasure.member)
    if member.born and lists:
        ratings = _ratings(lists, member, member.born)
        vaguer = (
            born for born in (None, member.born.replace(month=1, day=1)) if _ratings(lists, member, born) == ratings
        )
        erasure.born = next(vaguer, member.born)
        Member.objects.filter(pk=member.pk).update(born=member.born)
        if erasure.born:
            kept = "date" if erasure.born == member.born else "year"
            erasure.notes.append(f"Their {kept} of birth is kept, because chess ratings were worked out from it.")
    yield
    # Each stored step has a copy of the date of birth.
    for rating_list in lists:
        rerate(rating_list)


def _ratings(lists: list[RatingList], member: Member, born: date | None) -> list[object]:
    Member.objects.filter(pk=member.pk).update(born=born)
    replays = (work_out(rating_list, EVER) for rating_list in lists)
    return [
        ([change[:-1] for change in each.changes], {pk: state.rating for pk, state in each.states.items()})
        for each in replays
    ]


PART = Part(
    {
        "ratings.Player.member": Own("chess-ratings", without=["stored_state"], once_per=["rating_list"]),
        "ratings.Change.member": Cache(),
        "ratings.Game.white": GAMES,
        "ratings.Game.black": GAMES,
        "ratings.Game.reported_by": Did("Reported a chess game"),
        "ratings.Revision.white": REVISIONS,
        "ratings.Revision.black": REVISIONS,
        "ratings.Revision.by": Did("Changed a chess game"),
        "ratings.Entrant.member": Own("chess-events", once_per=["event"]),
        "ratings.Event.organiser": Did("Organised a chess event"),
        "ratings.Calculation.member": Own("chess-calculations", private=True),
    },
    [Text(Event, ["name"], ["games__white", "games__black"])],
    more_sheets,
    objections,
    merging,
    anonymising,
)
