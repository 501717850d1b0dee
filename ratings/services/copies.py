"""Games that are already stored twice: finding them, and making two records one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.rules.sameness import Sameness
from clubhouse.services.distinct_pairs import distinct_pairs
from clubhouse.services.members import require_committee
from ratings.models import Game
from ratings.rules.sameness import (
    MOST_DAYS_APART,
    AlikeGames,
    Difference,
    GameFacts,
    KeyedGame,
    pair_off,
    sameness,
    shares_in_common,
    without_coincidences,
)
from ratings.services.game_writes import accept_report, keep_one
from ratings.services.lookalikes import facts_in, facts_of
from ratings.services.missing import still_there
from ratings.services.notices.watching import tells_players
from ratings.services.replays import lock, rerating

_GAPS = range(-MOST_DAYS_APART, MOST_DAYS_APART + 1)


class Copy(NamedTuple):
    """Two records of one game, of which the fuller is `kept`."""

    kept: KeyedGame
    gone: KeyedGame
    differences: Difference
    sameness: Sameness

    @classmethod
    def of(cls, match: AlikeGames) -> "Copy":
        def fullness(game: KeyedGame) -> tuple[bool, ...]:
            facts = game.facts
            return bool(facts.result), not facts.unconfirmed, bool(facts.event), bool(facts.round)

        kept, gone = sorted((match.stored, match.arriving), key=fullness, reverse=True)
        return cls(kept, gone, match.differences, sameness(match.arriving.facts, match.stored.facts))


class _Entered(NamedTuple):
    """`file` is the import that added the game. It is None for one that is older than the record of imports."""

    game: KeyedGame
    number: int
    file: int | None


def stored_copies() -> list[Copy]:
    """On every list, the latest first."""
    by_pair: dict[object, list[_Entered]] = defaultdict(list)
    games = Game.objects.decided().order_by("played_on", "number")
    for facts, (pk, list_id, number, file) in facts_in(games, "pk", "rating_list", "number", "imported_in"):
        by_pair[list_id, facts.players].append(_Entered(KeyedGame(pk, facts), number, file))
    distinct = distinct_pairs(Game)
    matches: list[AlikeGames] = []
    for pairs_games in by_pair.values():
        for meeting in _meetings(pairs_games):
            matches += _alike(meeting, distinct)
    known = [entered.game for pairs_games in by_pair.values() for entered in pairs_games]
    copies = map(Copy.of, without_coincidences(matches, shares_in_common(matches, known, known)))
    return sorted(copies, key=lambda copy: (copy.gone.facts.day, copy.gone.key), reverse=True)


def _meetings(games: Sequence[_Entered]) -> Iterator[Sequence[_Entered]]:
    """Two players' games in order of date, split where days pass with none. A game by itself is left out."""
    first = 0
    for end in range(1, len(games) + 1):
        if end == len(games) or (games[end].game.facts.day - games[end - 1].game.facts.day).days > MOST_DAYS_APART:
            if end - first > 1:
                yield games[first:end]
            first = end


def _alike(meeting: Sequence[_Entered], distinct: Collection[frozenset[int]]) -> Iterator[AlikeGames]:
    """Each arrival is compared with what was there before it. The games of one file never repeat each other."""
    arrivals: dict[object, list[KeyedGame]] = defaultdict(list)
    for each in sorted(meeting, key=lambda each: each.number):
        arrivals[_arrival(each, meeting)].append(each.game)
    earlier: dict[int, list[KeyedGame]] = defaultdict(list)
    for games in arrivals.values():
        days = {game.facts.day.toordinal() + gap for game in games for gap in _GAPS}
        nearby = [game for day in sorted(days) for game in earlier[day]]
        matches = pair_off(games, nearby, lambda match: _keys(match) not in distinct) if nearby else []
        yield from matches
        copies = {match.arriving.key for match in matches}
        for game in games:
            if game.key not in copies:
                earlier[game.facts.day.toordinal()].append(game)


def _arrival(entered: _Entered, meeting: Sequence[_Entered]) -> object:
    """What the games that came together have in common."""
    facts = entered.game.facts
    if entered.file:
        return "file", entered.file
    if facts.reporter:
        return "typed", entered.game.key
    # Which file it came in was not recorded. A file gives all of an event's games a round or none, and it has a
    # pair's games together, so two that were entered apart with the colours reversed are likely from two files.
    if len(meeting) == 2 and abs(meeting[0].number - meeting[1].number) > 1:
        return "old file", facts.event, facts.round is None, facts.white
    return "old file", facts.event, facts.round is None


def _keys(match: AlikeGames) -> frozenset[int]:
    return frozenset((match.arriving.key, match.stored.key))


def copies_in_merge(kept: Member, gone: Member) -> list[Copy]:
    """The games that both records have, or may have, with `gone` written as `kept`."""
    distinct = distinct_pairs(Game)
    # The import that added each game, by the game's id.
    files: dict[int, int | None] = {}

    def games_of(member: Member) -> dict[int, list[KeyedGame]]:
        by_list = defaultdict(list)
        games = Game.objects.of(member).standing().order_by("number")
        for facts, (pk, list_id, file) in facts_in(games, "pk", "rating_list", "imported_in"):
            files[pk] = file
            by_list[list_id].append(KeyedGame(pk, _played_by(facts, gone, kept)))
        return by_list

    def is_allowed(match: AlikeGames) -> bool:
        # A pairing can be the same only as the game on its own board.
        if Difference.UNPLAYED in match.differences and match.differences & (Difference.EVENT | Difference.ROUND):
            return False
        # A file that has two unlike games means two.
        if match.differences and files[match.arriving.key] and files[match.arriving.key] == files[match.stored.key]:
            return False
        return _keys(match) not in distinct

    ours = games_of(kept)
    copies: list[Copy] = []
    for list_id, theirs in sorted(games_of(gone).items()):
        matches = pair_off(theirs, ours[list_id], is_allowed)
        copies += map(Copy.of, without_coincidences(matches, shares_in_common(matches, theirs, ours[list_id])))
    return copies


def _played_by(facts: GameFacts, gone: Member, kept: Member) -> GameFacts:
    """The game as it will be once `gone` has been merged into `kept`."""
    if facts.white == gone.pk:
        return facts._replace(white=kept.pk)
    return facts._replace(black=kept.pk) if facts.black == gone.pk else facts


@transaction.atomic
@tells_players
def remove_copy(*, kept_id: int, copy_id: int, by: Member) -> Game:
    """The game that is kept takes the copy's place in an event, and counts if either did. Returns that game."""
    require_committee(by)
    rating_list = lock(still_there(Game.objects.all(), kept_id).rating_list_id)
    games = rating_list.games.decided().in_bulk([kept_id, copy_id])
    if len(games) < 2 or not _are_alike(games[kept_id], games[copy_id]):
        raise Refusal(_("Nothing changed, because one of the two games has been changed or deleted since."))
    kept, gone = games[kept_id], games[copy_id]
    was_confirmed = not gone.is_unsettled
    with rerating(rating_list, [kept, gone]):
        keep_one(kept, gone, by)
        if was_confirmed and kept.is_unsettled:
            accept_report(kept, by)
    return kept


def _are_alike(one: Game, other: Game) -> bool:
    first, second = facts_of(one), facts_of(other)
    return {sameness(first, second), sameness(second, first)} != {Sameness.DIFFERENT}
