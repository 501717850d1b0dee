"""All that has been done to a card. `matches/rules/edits.py` says how a score that is sent is judged."""

from collections.abc import Sequence
from enum import StrEnum
from pkgutil import resolve_name
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from clubhouse.former_names import warn_of_move
from clubhouse.models import Member
from matches.models.cards import Card
from matches.models.players import Player
from matches.rules.edits import EditOutcome

_EVENT_IN_WORDS = "matches.working.history:event_in_words"


class EditQuerySet(models.QuerySet["Edit"]):
    def unsettled(self) -> Self:
        return self.filter(outcome__in=[EditOutcome.CONFLICT, EditOutcome.LATE], settled_by=None)


class Edit(models.Model):
    """Every value ever sent for a cell. Rows are only added, and one in dispute later learns what settled it."""

    class Field(models.TextChoices):
        SCORES = "scores"
        PUTTS = "putts"
        LIKELY = "likely"

    # Made by the phone, so that an edit sent twice is stored once.
    token = models.CharField(max_length=64)
    card = models.ForeignKey(Card, on_delete=models.CASCADE, related_name="edits", db_index=False)
    player = models.ForeignKey(Player, on_delete=models.CASCADE, related_name="+", db_index=False)
    slot = models.PositiveSmallIntegerField()
    field = models.CharField(max_length=6, choices=Field)
    value = models.PositiveSmallIntegerField(null=True)
    found = models.PositiveSmallIntegerField(null=True, help_text="What the cell held when this arrived.")
    outcome = models.CharField(max_length=10)
    settled_by = models.ForeignKey("self", on_delete=models.CASCADE, null=True, related_name="+")

    # The first version of the card to hold this edit. A page that shows an earlier one has not seen it.
    card_version = models.PositiveIntegerField(default=0)

    phone = models.CharField(max_length=64)
    sequence = models.PositiveBigIntegerField()
    by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    objects = EditQuerySet.as_manager()

    class Meta:
        verbose_name = gettext_lazy("score on a match card")
        verbose_name_plural = gettext_lazy("scores on match cards")
        ordering = ["id"]
        indexes = [models.Index(fields=["player", "slot"], name="edit_cell")]
        constraints = [models.UniqueConstraint(fields=["card", "token"], name="edit_stored_once")]

    def __str__(self) -> str:
        return self.token


def is_one_late_score(rivals: Sequence[Edit]) -> bool:
    """Whether a cell's disputed edits all came after the finish, and all say the same."""
    return all(edit.outcome == EditOutcome.LATE and edit.value == rivals[0].value for edit in rivals)


class CardEventKind(StrEnum):
    """The values are stored, so none may change. Each has its sentence in `matches/working/history.py`."""

    TERMS_CHANGED = "terms_changed"
    SYSTEM_CHANGED = "system_changed"
    STARTING_HOLE_CHANGED = "starting_hole_changed"
    PARTNERS_SWAPPED = "partners_swapped"
    GUEST_RENAMED = "guest_renamed"
    TEE_CHANGED = "tee_changed"
    HANDICAP_SET = "handicap_set"
    GENDER_CHANGED = "gender_changed"
    CONCEDED = "conceded"
    CONCESSION_TAKEN_BACK = "concession_taken_back"
    LINK_MADE = "link_made"
    LINK_SWITCHED_OFF = "link_switched_off"
    FINISHED = "finished"
    REOPENED = "reopened"
    REOPENING_ASKED = "reopening_asked"
    REOPENING_DECLINED = "reopening_declined"
    ROUND_CONFIRMED = "round_confirmed"
    ROUND_DECLINED = "round_declined"
    TEE_CORRECTED = "tee_corrected"
    TEE_CORRECTED_FOR_RECORDS = "tee_corrected_for_records"
    PLAYER_TAKEN_OUT = "player_taken_out"
    PLAYER_MOVED_AWAY = "player_moved_away"
    PLAYER_MOVED_HERE = "player_moved_here"
    STATUS_MARKED = "status_marked"
    TYPED_IN = "typed_in"
    COMPETITION_CLOSED = "competition_closed"
    COMPETITION_REOPENED = "competition_reopened"


class Event(models.Model):
    """Anything but a score that was done to a card. It is put into words when it is shown, in the club's language."""

    card = models.ForeignKey(Card, on_delete=models.CASCADE, related_name="events")
    kind = models.CharField(max_length=30, blank=True)
    # People's names go here and never in `figures`, because anonymising and merging look for them here.
    names = models.JSONField(default=list)
    figures = models.JSONField(default=dict)
    # Earlier versions stored an English sentence, and no kind.
    old_words = models.TextField(blank=True)
    by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = gettext_lazy("change to a match card")
        verbose_name_plural = gettext_lazy("changes to match cards")
        ordering = ["id"]

    def __str__(self) -> str:
        # The function is looked up by name, because models do not import working.
        return str(resolve_name(_EVENT_IN_WORDS)(self)).removesuffix(".")

    @property
    def words(self) -> str:
        """Deprecated."""
        warn_of_move("matches.models.Event.words", _EVENT_IN_WORDS)
        return str(self)

    @words.setter
    def words(self, words: str) -> None:
        warn_of_move("matches.models.Event.words", "matches.models:Event.kind")
        self.kind, self.names, self.figures, self.old_words = "", [], {}, words
