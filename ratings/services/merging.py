"""A list as it would be if two members were merged. Nothing is written."""

from collections.abc import Sequence
from datetime import date

from django.db.models import Q

from clubhouse.models import Member
from ratings.models import Game, RatingList
from ratings.rules.replay import Reach, reach_of_change
from ratings.rules.system import RatedGame, StartingFigures
from ratings.services.copies import Copy
from ratings.services.lists import start_of
from ratings.services.replays import reach_of_members
from ratings.services.working_out import Supposed


def suppose_merge(
    rating_list: RatingList, kept: Member, joined: Member, gone: Member, twice: Sequence[Copy]
) -> tuple[Reach, Supposed]:
    """`joined` is the kept record as the merge leaves it, and `twice` are the games that are on both."""

    def rejoined(game: RatedGame) -> RatedGame:
        white, black = (kept.pk if player == gone.pk else player for player in game.players)
        return game._replace(white=white, black=black)

    touched = games_touched_by_merge(rating_list, gone, twice)
    numbers = [game.number for game in touched]
    events = {game.event_id for game in touched if game.event_id}
    stored = rating_list.games.filter(Q(number__in=numbers) | Q(event__in=events)).played()
    games = [rejoined(game) for game in _without_copies(rating_list, stored, twice)]
    reach = Reach(date.max, frozenset([kept.pk, gone.pk]))
    if games_reach := reach_of_change(rating_list.rules, stored, games):
        reach |= games_reach
    own_start = start_of(rating_list.pk, kept)
    start, rules = _start_that_stands(rating_list, kept, gone), rating_list.rules
    if rules.start(start._replace(born=joined.born)) != rules.start(own_start._replace(born=kept.born)):
        reach |= reach_of_members(rating_list, [kept.pk])
    return reach, Supposed(
        unsaved=sorted(set(games) - set(stored)),
        without={game.number for game in set(stored) - set(games)},
        starts={kept.pk: start, gone.pk: StartingFigures()},
        born={kept.pk: joined.born},
    )


def games_touched_by_merge(rating_list: RatingList, gone: Member, twice: Sequence[Copy]) -> list[Game]:
    """Those of the record that goes, and both of each pair of copies."""
    games = {**Game.objects.of(gone, rating_list=rating_list).order_by().in_bulk(), **games_of_copies(twice)}
    return [game for game in games.values() if game.rating_list_id == rating_list.pk]


def _start_that_stands(rating_list: RatingList, kept: Member, gone: Member) -> StartingFigures:
    """The kept record's, unless only the other has a starting rating."""
    starts = {player.member_id: player.start for player in rating_list.players.filter(member__in=[kept, gone])}
    of_kept, of_gone = starts.get(kept.pk), starts.get(gone.pk, StartingFigures())
    if of_kept is None or (of_kept.rating is None and of_gone.rating is not None):
        return of_gone
    return of_kept


def _without_copies(rating_list: RatingList, games: Sequence[RatedGame], twice: Sequence[Copy]) -> list[RatedGame]:
    """These rated games as `keep_one` will leave them."""
    by_number, stored = {game.number: game for game in games}, games_of_copies(twice)
    for copy in twice:
        kept, gone = stored[copy.kept.key], stored[copy.gone.key]
        if kept.rating_list_id != rating_list.pk:
            continue
        by_number.pop(gone.number, None)
        game = by_number.get(kept.number)
        if game and gone.event and not kept.event:
            by_number[kept.number] = game._replace(event=gone.event.pk, round=gone.round or 0, weight=gone.event.weight)
    return list(by_number.values())


def games_of_copies(copies: Sequence[Copy]) -> dict[int, Game]:
    games = Game.objects.select_related("white", "black", "event")
    return games.in_bulk([game.key for copy in copies for game in (copy.kept, copy.gone)])
