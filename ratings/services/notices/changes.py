"""What one person's action did to some games."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from clubhouse.models import Member
from clubhouse.rules.before_and_after import change_from
from ratings.models import Event, Game


@dataclass(frozen=True)
class GameChanges:
    """Games and events are by id, and leave out any that did not exist at the time. Ratings are by member.

    Every game of these events is there, whether or not it changed. Ratings are None while they are being worked out.
    """

    by: Member
    today: date
    games_before: Mapping[int, Game]
    games: Mapping[int, Game]
    events_before: Mapping[int, Event]
    events: Mapping[int, Event]
    ratings_before: Mapping[int, int] | None
    ratings: Mapping[int, int] | None

    def changed_games(self) -> Iterator[tuple[Game | None, Game | None]]:
        """Each as it was and as it is."""
        for pk in sorted(self.games_before.keys() | self.games.keys()):
            was, now = self.games_before.get(pk), self.games.get(pk)
            if not was or not now or _state_of(was) != _state_of(now):
                yield was, now

    def rating_move(self, member: int) -> dict[str, int | None]:
        """As a notice's facts. An unrated player's rating is 0."""
        before, after = (None if each is None else each.get(member, 0) for each in (self.ratings_before, self.ratings))
        return change_from({"rating": before}, {"rating": after})


def _state_of(game: Game) -> tuple[object, ...]:
    return game.facts, game.status, game.event_id, game.reported_by_id


def players_of(*games: Game | None) -> set[int]:
    return {player for game in games if game for player in (game.white_id, game.black_id) if player}
