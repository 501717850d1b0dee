"""Whether anything has changed in the part of a list that a file is compared with.

Somebody may enter a game while a long file is being read. Comparing the whole file again would then hold the write
lock for many seconds, and is needless if the game is nowhere near the file's days and events.
"""

from collections.abc import Sequence

from django.db.models import Count, Max, Q

from clubhouse.database.bulk import among
from clubhouse.rules.names import fold
from clubhouse.submissions.stale_edits import fingerprint
from ratings.files.game_rows import ImportedGameRow
from ratings.models import ErasedGame, Event, Game, Revision
from ratings.models.events import name_digest
from ratings.services.lookalikes import days_around

# An event that comes round again is given this much of its name, and a date.
_STEM = 100
_GAME_FACTS = ("pk", "played_on", "white", "black", "result", "event", "round", "status", "reported_by")


class Footprint:
    """Take it before the file is compared with the list."""

    def __init__(self, list_id: int, game_rows: Sequence[ImportedGameRow]) -> None:
        days = [game_row.game.day for game_row in game_rows]
        names = {game_row.event for game_row in game_rows if game_row.event}
        self._list_id, self._near = list_id, Q(played_on__range=days_around(min(days), max(days)))
        self._stems, self._digests = tuple({fold(name[:_STEM]) for name in names}), set(map(name_digest, names))
        self._as_it_was = self._now()

    def is_unchanged(self) -> bool:
        return self._now() == self._as_it_was

    def _now(self) -> str:
        games = Game.objects.filter(rating_list=self._list_id)
        with_games_near = set(games.filter(self._near).order_by().values_list("event", flat=True).distinct())
        events = [
            event
            for event in Event.objects.filter(rating_list=self._list_id).order_by("pk").values()
            if event["id"] in with_games_near
            or event["name_key"].startswith(self._stems)
            or self._digests.intersection(event["former_names"])
        ]
        compared = games.filter(self._near | Q(event__in=among(event["id"] for event in events)))
        history = [
            rows.filter(self._near).aggregate(Count("pk"), Max("pk"))
            for rows in (
                Revision.objects.filter(game__rating_list=self._list_id),
                ErasedGame.objects.filter(rating_list=self._list_id),
            )
        ]
        return fingerprint((events, history, hash(tuple(compared.order_by("pk").values_list(*_GAME_FACTS)))))
