"""A member's chess games, ratings and events, when they are downloaded, merged or anonymised.

In a merge, `clubhouse/member_data/changes.py` moves every game to the record that is kept, as `MEMBER_DATA` at the end
of this file declares. `objections` refuses two records that played each other. `merging` keeps one of each game that
is on both, and has each list rated again, as after any other change.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.member_data.declarations import (
    CachedRows,
    DownloadSheet,
    Erasure,
    FigureKey,
    MemberData,
    MemberFigure,
    MemberFigures,
    MemberMerge,
    RowsAboutMember,
    RowsByMember,
    TextWithNames,
)
from clubhouse.member_data.download import sheet_of
from clubhouse.models import Member
from clubhouse.rules.sameness import Sameness
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.tables.questions import ImportQuestion
from clubhouse.wording.dates import day_name
from ratings.models import Change, Event, Game, Player, RatingList
from ratings.services.births import birth_matters, rated_from_another_birth
from ratings.services.catching_up import bring_up_to_date
from ratings.services.copies import Copy, copies_in_merge
from ratings.services.forecasts import Forecaster, as_figures, ratings_on
from ratings.services.game_writes import keep_one
from ratings.services.lists import start_of
from ratings.services.lookalikes import describe
from ratings.services.merging import games_of_copies, games_touched_by_merge, suppose_merge
from ratings.services.replays import follow_change, lock, note_games, reach_of_members
from ratings.services.working_out import Supposed

GAMES = RowsAboutMember("chess-games", label=gettext_lazy("Chess games"), without=["number"])
REVISIONS = RowsAboutMember("changes-to-chess-games", label=gettext_lazy("Changes to chess games"))
ERASED_GAMES = RowsAboutMember(
    "chess-games-of-deleted-events", label=gettext_lazy("Chess games of deleted events"), without=["event_digest"]
)
_MOST_OBJECTIONS = 3
_ONE_GAME, _TWO_GAMES = "one", "two"


def more_sheets(member: Member) -> Iterator[DownloadSheet]:
    """The member's other sheets are read after these, so their ratings are worked out by then too."""
    for rating_list in _lists_of([member]):
        bring_up_to_date(rating_list)
    history = sheet_of("chess-rating-history", Change.objects.filter(member=member), without=["place", "inputs"])
    # A replay writes only the rows that differ, so their ids are in no order.
    order = Change.objects.filter(member=member).order_by("rating_list", "day", "place").values_list("pk", flat=True)
    places: dict[object, int] = {pk: place for place, pk in enumerate(order)}
    yield replace(history, rows=sorted(history.rows, key=lambda row: places.get(row["id"], len(places))))


def _between(one: Member, other: Member) -> QuerySet[Game]:
    return Game.objects.filter(Q(white=one, black=other) | Q(white=other, black=one))


def objections(kept: Member, gone: Member) -> Iterator[str]:
    for game in _between(kept, gone).exclude(status=Game.Status.DELETED)[:_MOST_OBJECTIONS]:
        words = _("They played each other at chess on %(day)s. If that is a mistake, delete the game first.")
        yield words % {"day": day_name(game.played_on)}


def _lists_of(members: Sequence[Member]) -> list[RatingList]:
    """In order of id, which is the order in which they are locked."""
    games = Game.objects.filter(Q(white__in=members) | Q(black__in=members))
    ids = {
        *games.values_list("rating_list", flat=True),
        *Player.objects.filter(member__in=members).values_list("rating_list", flat=True),
        *Event.objects.filter(entrants__member__in=members).values_list("rating_list", flat=True),
    }
    return list(RatingList.objects.filter(pk__in=ids).order_by("pk"))


def _figures(members: Sequence[Member]) -> MemberFigures:
    """A rating moves the opponents' ratings, and theirs, so this is everyone on the members' lists."""
    figures = (as_figures(rating_list, ratings_on(rating_list.pk)) for rating_list in _lists_of(members))
    return {key: figure for on_one_list in figures for key, figure in on_one_list.items()}


def _merged_figures(merge: MemberMerge, joined: Member) -> MemberFigures:
    lists = _lists_of([merge.kept, merge.gone])
    twice, _distinct = _copies(merge)
    if twice:
        words = ngettext(
            "%(count)s chess game is on both records. It will count once, and its copy will go to “Deleted games”.",
            "%(count)s chess games are on both records. They will count once, with the copies in “Deleted games”.",
            len(twice),
        )
        merge.notes.append(words % {"count": len(twice)})
    merge.notes.extend(_starts_dropped(merge))
    forecaster = Forecaster(merge.replays, merge.under_lock)
    figures: dict[FigureKey, MemberFigure] = {}
    for rating_list in lists:
        forecast = forecaster.ratings(rating_list, *suppose_merge(rating_list, merge.kept, joined, merge.gone, twice))
        merge.before |= as_figures(rating_list, forecast.before)
        figures |= as_figures(rating_list, forecast.after)
    return figures


def _copies(merge: MemberMerge) -> tuple[list[Copy], list[Copy]]:
    """The games that are on both records, and those that look it but which the admin says were both played."""
    found = copies_in_merge(merge.kept, merge.gone)
    games = games_of_copies([copy for copy in found if copy.sameness != Sameness.SAME])
    twice, distinct = [], []
    for copy in found:
        if copy.sameness == Sameness.SAME or _is_one_game(merge, games[copy.kept.key], games[copy.gone.key]):
            twice.append(copy)
        else:
            distinct.append(copy)
    return twice, distinct


def _is_one_game(merge: MemberMerge, kept: Game, gone: Game) -> bool:
    question = ImportQuestion(
        key=f"chess-{kept.pk}-{gone.pk}",
        topic=_("Chess games that may be on both records"),
        text=_("One record has %(kept)s. The other has %(gone)s.") % {"kept": describe(kept), "gone": describe(gone)},
        choices={_ONE_GAME: _("One game: keep the first"), _TWO_GAMES: _("Two games")},
        likely=_ONE_GAME,
    )
    return merge.questions.ask(question) == _ONE_GAME


def _starts_dropped(merge: MemberMerge) -> Iterator[str]:
    started = Player.objects.filter(start_rating__isnull=False).select_related("rating_list").order_by("rating_list")
    kept = {player.rating_list_id: player.start_rating for player in started.filter(member=merge.kept)}
    for player in started.filter(member=merge.gone, rating_list__in=kept):
        if player.start_rating != kept[player.rating_list_id]:
            yield _("On %(list)s the starting rating of %(kept).0f stands, and that of %(gone).0f is dropped.") % {
                "list": player.rating_list,
                "kept": kept[player.rating_list_id],
                "gone": player.start_rating,
            }


@contextmanager
def merging(merge: MemberMerge) -> Iterator[None]:
    kept, gone = merge.kept, merge.gone
    lists = [lock(each.pk) for each in _lists_of([kept, gone])]
    starts = {rating_list: start_of(rating_list.pk, kept) for rating_list in lists}
    _between(kept, gone).filter(status=Game.Status.DELETED).delete()
    # Where only the record that goes has a starting rating, that is the one to keep.
    started = Player.objects.filter(member=gone, start_rating__isnull=False).values("rating_list")
    Player.objects.filter(member=kept, start_rating=None, rating_list__in=started).delete()
    twice, distinct = _copies(merge)
    remember_as_distinct(Game, [(copy.kept.key, copy.gone.key) for copy in distinct])
    reaches = {each: note_games(each, games_touched_by_merge(each, gone, twice)) for each in lists}
    _keep_one_of_each(merge, twice)
    yield
    with_a_new_birth = rated_from_another_birth([kept.pk])
    for rating_list, reach_since in reaches.items():
        reach = reach_since()
        if rating_list.pk in with_a_new_birth or start_of(rating_list.pk, kept) != starts[rating_list]:
            own = reach_of_members(rating_list, [kept.pk])
            reach = own | reach if reach else own
        if reach:
            # The same transaction may also have made each list's forecast again.
            follow_change(rating_list, reach, one_of=2 * len(lists))


def _keep_one_of_each(merge: MemberMerge, twice: Sequence[Copy]) -> None:
    if not twice:
        return
    games = games_of_copies(twice)
    for copy in twice:
        keep_one(games[copy.kept.key], games[copy.gone.key], merge.by)
    words = _("Chess games that were on both records: %(count)s. The copies are under “Deleted games”.")
    merge.notes.append(words % {"count": len(twice)})


def _prepare_anonymising(erasure: Erasure) -> None:
    """Keep the least of the date of birth that moves no rating: none of it, its year, or the whole date."""
    member = erasure.member
    if not member.born:
        return
    players = list(member.chess_players.select_related("rating_list").order_by("rating_list"))
    forecaster = Forecaster(erasure.replays, erasure.under_lock)

    def moves_a_rating(player: Player, born: date | None) -> bool:
        if not birth_matters(player, member.born, born):
            return False
        reach = reach_of_members(player.rating_list, [member.pk])
        return forecaster.moves_any_rating(player.rating_list, reach, Supposed(born={member.pk: born}))

    vaguer = (None, member.born.replace(month=1, day=1))
    harmless = (born for born in vaguer if not any(moves_a_rating(player, born) for player in players))
    erasure.born = next(harmless, member.born)


@contextmanager
def anonymising(erasure: Erasure) -> Iterator[None]:
    """A junior's age sets their first rating or how fast it moves, and through that their opponents' ratings.

    Each stored step has a copy of the date of birth. `members_changed` has those written again, as for any new date.
    """
    member = erasure.member
    _prepare_anonymising(erasure)
    for rating_list in _lists_of([member]):
        lock(rating_list.pk)
    if erasure.born and erasure.born == member.born:
        erasure.notes.append(_("Their date of birth is kept, because chess ratings were worked out from it."))
    elif erasure.born:
        erasure.notes.append(_("Their year of birth is kept, because chess ratings were worked out from it."))
    yield


def _describe(event: Event) -> str:
    return _("Chess event from %(day)s") % {"day": day_name(event.starts_on)}


MEMBER_DATA = MemberData(
    relations={
        "ratings.Player.member": RowsAboutMember(
            "chess-ratings", label=gettext_lazy("Chess ratings"), without=["stored_state"], once_per=["rating_list"]
        ),
        "ratings.Change.member": CachedRows(),
        "ratings.Game.white": GAMES,
        "ratings.Game.black": GAMES,
        "ratings.Game.reported_by": RowsByMember("Reported a chess game"),
        "ratings.Revision.white": REVISIONS,
        "ratings.Revision.black": REVISIONS,
        "ratings.Revision.by": RowsByMember("Changed a chess game"),
        "ratings.ErasedGame.white": ERASED_GAMES,
        "ratings.ErasedGame.black": ERASED_GAMES,
        "ratings.Entrant.member": RowsAboutMember(
            "chess-events", label=gettext_lazy("Chess events"), once_per=["event"]
        ),
        "ratings.Event.organiser": RowsByMember("Organised a chess event"),
        "ratings.Calculation.member": RowsAboutMember(
            "chess-calculations", label=gettext_lazy("Chess calculations"), without=["figures"], private=True
        ),
    },
    texts=[
        TextWithNames(
            Event,
            ["name"],
            about=["games__white", "games__black", "entrants__member", "organiser"],
            typed=True,
            label=gettext_lazy("Event's name"),
            describe=_describe,
        )
    ],
    more_sheets=more_sheets,
    objections=objections,
    merging=merging,
    anonymising=anonymising,
    prepare_anonymising=_prepare_anonymising,
    figures=_figures,
    merged_figures=_merged_figures,
)
