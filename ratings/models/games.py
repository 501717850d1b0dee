"""Games, and every version of each."""

from typing import TYPE_CHECKING, Any, Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubhouse.models import Member
from clubhouse.models.imports import imported_in_field
from ratings.models.events import Event
from ratings.models.lists import RatingList
from ratings.rules.crosstable import Board
from ratings.rules.results import BYES, MAY_BE_ALONE, POINTS, RATED, GameResult
from ratings.rules.round_robin import Fixture
from ratings.rules.system import RatedGame

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

RESULTS: dict[str, "StrOrPromise"] = {
    GameResult.WHITE.value: "1–0",
    GameResult.DRAW.value: "½–½",
    GameResult.BLACK.value: "0–1",
    # Translators: A forfeit is a chess game lost by not turning up. White is the player with the white pieces.
    GameResult.WHITE_BY_FORFEIT.value: gettext_lazy("White won by forfeit"),
    GameResult.BLACK_BY_FORFEIT.value: gettext_lazy("White lost by forfeit"),
    GameResult.DOUBLE_FORFEIT.value: gettext_lazy("Both forfeited"),
    # Translators: A bye is a round in which a player has no opponent, and is given points.
    GameResult.BYE.value: gettext_lazy("Bye, 1 point"),
    GameResult.HALF_BYE.value: gettext_lazy("Bye, ½ point"),
    GameResult.WHITE_UNRATED.value: gettext_lazy("1–0, not rated"),
    GameResult.DRAW_UNRATED.value: gettext_lazy("½–½, not rated"),
    GameResult.BLACK_UNRATED.value: gettext_lazy("0–1, not rated"),
    GameResult.ONLY_WHITE_DRAWS.value: gettext_lazy("½–0, not rated"),
    GameResult.ONLY_BLACK_DRAWS.value: gettext_lazy("0–½, not rated"),
    GameResult.NOT_YET.value: gettext_lazy("Not played yet"),
}

# A game may have no round. SQLite sorts those first and PostgreSQL last, unless they are told.
EARLIEST_ROUND_FIRST = F("round").asc(nulls_first=True)
LATEST_ROUND_FIRST = F("round").desc(nulls_last=True)


class GameStatus(models.TextChoices):
    WAITING = "waiting", gettext_lazy("To confirm")
    DISPUTED = "disputed", pgettext_lazy("a chess game's status", "Disputed")
    CONFIRMED = "confirmed", pgettext_lazy("a chess game's status", "Confirmed")
    DELETED = "deleted", pgettext_lazy("a chess game's status", "Deleted")


def players_in_words(white: object, black: object) -> str:
    """Such as "Ann Lee v Bob Young", or White's name alone where there is no opponent."""
    if not black:
        return str(white)
    # Translators: "v" is short for versus. The player with the white pieces comes first.
    return _("%(white)s v %(black)s") % {"white": white, "black": black}


class GameQuerySet(models.QuerySet["Game"]):
    def standing(self) -> Self:
        """Those that have not been deleted."""
        return self.exclude(status=GameStatus.DELETED)

    def unsettled(self) -> Self:
        """Those whose result one player has reported, and nobody has confirmed."""
        return self.filter(status__in=[GameStatus.WAITING, GameStatus.DISPUTED])

    def decided(self) -> Self:
        return self.standing().exclude(result=GameResult.NOT_YET)

    def to_play(self) -> Self:
        return self.standing().filter(result=GameResult.NOT_YET)

    def rated(self) -> Self:
        return self.filter(status=GameStatus.CONFIRMED, result__in=RATED)

    def of(self, member: Member, **also: Any) -> Self:
        """A member's games. Give other filters in `also`, so that White's and Black's indexes can both be used."""
        return self.filter(Q(white=member, **also) | Q(black=member, **also))

    def newest_first(self) -> Self:
        return self.order_by("-played_on", "-number")

    def fixtures(self) -> list[Fixture]:
        """The ones that have a round and two players, as the rules of pairing take them."""
        rows = self.standing().values_list("round", "white", "black")
        return [(in_round, white, black) for in_round, white, black in rows if in_round and black]

    def played(self) -> list[RatedGame]:
        """The rated ones, as the rules take them."""
        columns = ("played_on", "round", "number", "white", "black", "result", "event", "event__weight")
        rows = self.rated().order_by().values_list(*columns).iterator()
        return [
            RatedGame(day, round or 0, number, white, black, POINTS[result][0], event or 0, weight or "")
            for day, round, number, white, black, result, event, weight in rows
        ]


class Game(models.Model):
    """A game, forfeit or bye, or a pairing with no result yet. `number` is its order of entry on the list."""

    Status = GameStatus

    rating_list = models.ForeignKey(RatingList, models.PROTECT, related_name="games", db_index=False)
    number = models.PositiveIntegerField()
    played_on = models.DateField()
    white = models.ForeignKey(Member, models.PROTECT, related_name="chess_games_as_white", db_index=False)
    black = models.ForeignKey(
        Member, models.PROTECT, null=True, blank=True, related_name="chess_games_as_black", db_index=False
    )
    result = models.CharField(max_length=16, choices=RESULTS, blank=True)
    event = models.ForeignKey(Event, models.PROTECT, null=True, blank=True, related_name="games", db_index=False)
    round = models.PositiveSmallIntegerField(null=True, blank=True)
    status = models.CharField(max_length=10, choices=GameStatus, default=GameStatus.CONFIRMED)
    # Who gave the result as it now stands. None for an import.
    reported_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)
    submission = models.UUIDField(null=True, blank=True)
    imported_in = imported_in_field()

    objects = GameQuerySet.as_manager()

    # What `__str__` reads, for whoever names many.
    NAMED_THROUGH = ("white", "black")

    class Meta:
        verbose_name = pgettext_lazy("of chess", "game")
        verbose_name_plural = pgettext_lazy("of chess", "games")
        ordering = ["played_on", "number"]
        constraints = [
            models.UniqueConstraint(fields=["rating_list", "number"], name="one_game_a_number"),
            models.UniqueConstraint(
                fields=["submission"], condition=Q(submission__isnull=False), name="one_game_a_submission"
            ),
            models.CheckConstraint(condition=~Q(white=F("black")), name="nobody_plays_themselves"),
            models.CheckConstraint(condition=Q(result__in=list(RESULTS)), name="game_result_known"),
            models.CheckConstraint(
                condition=Q(black=None, result__in=[each.value for each in MAY_BE_ALONE])
                | Q(black__isnull=False) & ~Q(result__in=[each.value for each in BYES]),
                name="game_has_its_players",
            ),
        ]
        indexes = [
            models.Index(fields=["rating_list", "played_on", "number"], name="games_by_day"),
            models.Index(fields=["white", "rating_list", "played_on"], name="games_as_white"),
            models.Index(fields=["black", "rating_list", "played_on"], name="games_as_black"),
            models.Index(fields=["status"], name="games_by_status"),
            # An entry for each game that has none would slow every large import, and its undoing.
            models.Index(fields=["event"], condition=Q(event__isnull=False), name="games_by_event"),
            models.Index(fields=["reported_by"], condition=Q(reported_by__isnull=False), name="games_by_reporter"),
        ]

    def __str__(self) -> str:
        if self.black:
            return players_in_words(self.white, self.black)
        return _("%(name)s: %(result)s") % {"name": self.white, "result": self.get_result_display()}

    def get_absolute_url(self) -> str:
        return reverse("chess-game", args=[self.pk])

    @property
    def facts(self) -> str:
        """All that a player agrees to by confirming. A form carries it, to show that nothing changed meanwhile."""
        return f"{self.played_on} {self.white_id} {self.black_id} {self.round} {self.result}".strip()

    @staticmethod
    def result_in(facts: str) -> str:
        """The result is all that follows the date, the two players and the round."""
        return " ".join(facts.split()[4:])

    @property
    def was_played(self) -> bool:
        return self.result in RATED

    @property
    def is_rated(self) -> bool:
        return self.status == GameStatus.CONFIRMED and self.was_played

    @property
    def is_unsettled(self) -> bool:
        return self.status in (GameStatus.WAITING, GameStatus.DISPUTED)

    @property
    def board(self) -> Board:
        """As an event's standings take it. A result that nobody has confirmed counts as not yet played."""
        result = GameResult.NOT_YET if self.is_unsettled else self.result
        return Board(number=self.number, round=self.round, white=self.white_id, black=self.black_id, result=result)

    def has_player(self, member: Member) -> bool:
        return member.pk in (self.white_id, self.black_id)

    def overseen_by(self, member: Member) -> bool:
        """Whether the member's word on this game needs nobody else's confirmation."""
        return self.event.run_by(member) if self.event else member.is_committee

    def may_confirm(self, member: Member) -> bool:
        return self.overseen_by(member) or (self.has_player(member) and member.pk != self.reported_by_id)

    def may_correct(self, member: Member) -> bool:
        """Once both have agreed a result, neither can change it alone."""
        still_open = self.is_unsettled or (self.result == GameResult.NOT_YET and self.status != GameStatus.DELETED)
        return self.overseen_by(member) or (self.has_player(member) and still_open)

    def may_delete(self, member: Member) -> bool:
        own_report = self.status != GameStatus.CONFIRMED and member.pk == self.reported_by_id
        return self.overseen_by(member) or (own_report and not self.event_id)


class Revision(models.Model):
    """Something done to a game, and the game as that left it."""

    class Action(models.TextChoices):
        IMPORTED = "imported", pgettext_lazy("in a chess game's history", "Imported")
        RECORDED = "recorded", pgettext_lazy("in a chess game's history", "Recorded")
        CONFIRMED = "confirmed", pgettext_lazy("in a chess game's history", "Confirmed")
        DISPUTED = "disputed", pgettext_lazy("in a chess game's history", "Disputed")
        CORRECTED = "corrected", pgettext_lazy("in a chess game's history", "Corrected")
        DELETED = "deleted", pgettext_lazy("in a chess game's history", "Deleted")
        RESTORED = "restored", pgettext_lazy("in a chess game's history", "Restored")
        WITHDRAWN = "withdrawn", gettext_lazy("Forfeited on a withdrawal")
        REOPENED = "reopened", gettext_lazy("Opened again on a player's return")

    game = models.ForeignKey(Game, models.CASCADE, related_name="revisions")
    action = models.CharField(max_length=10, choices=Action)
    by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    played_on = models.DateField()
    white = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    black = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    result = models.CharField(max_length=16, choices=RESULTS, blank=True)
    status = models.CharField(max_length=10, choices=GameStatus)
    # Also None where the history is older than this field.
    round = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return _("%(action)s: %(result)s") % {"action": self.get_action_display(), "result": self.get_result_display()}


class ErasedGame(models.Model):
    """What a file said of a game that was deleted with its event, so that the file does not bring it back."""

    rating_list = models.ForeignKey(RatingList, models.CASCADE, related_name="erased_games")
    played_on = models.DateField()
    white = models.ForeignKey(Member, models.CASCADE, related_name="+")
    black = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    result = models.CharField(max_length=16, choices=RESULTS)
    round = models.PositiveSmallIntegerField(null=True)
    # See `events.name_digest`.
    event_digest = models.CharField(max_length=64)
    # An import that is undone leaves nothing behind to hold its file back.
    imported_in = models.ForeignKey("clubhouse.Import", models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return _("%(result)s on %(day)s") % {"result": self.get_result_display(), "day": self.played_on}
