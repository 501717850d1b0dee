"""Rating lists, and the figures that replaying their games leaves behind."""

import json
from datetime import date
from functools import cached_property, reduce
from operator import or_
from typing import Any, TypedDict

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from clubhouse.models import Member
from clubhouse.models.fields import NameKey
from clubhouse.models.imports import imported_in_field
from ratings.rules.fide import Pace
from ratings.rules.replay import Reach
from ratings.rules.system import Meeting, PlayerState, Pooled, RatingUpdate, StartingFigures, System
from ratings.systems.registry import SYSTEMS, SystemDefinition, system_choices

START_FIELDS = ("rating", "games", "floor", "peak", "deviation", "volatility")
PACES = {
    Pace.STANDARD.value: pgettext_lazy("a chess time control", "Standard"),
    Pace.RAPID.value: pgettext_lazy("a chess time control", "Rapid"),
    Pace.BLITZ.value: pgettext_lazy("a chess time control", "Blitz"),
}

# Compact JSON. One encoder is kept because a replay calls this for every player in every period.
dump = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def state_from(values: list[Any]) -> PlayerState:
    """A state as it was before `dump` made lists of it."""
    *figures, pool = values
    return PlayerState._make([*figures, tuple(map(Pooled._make, pool))])


def update_from(system: System, day: date, inputs: str) -> RatingUpdate:
    """Rate one player's period again, from the `inputs` that its `Change` has."""
    before, meetings, weight = json.loads(inputs)
    return system.update(state_from(before), [Meeting._make(each) for each in meetings], day, weight)


class Mark(TypedDict):
    """A `Reach` as it is stored. The list's `version` at the time tells one mark from another like it."""

    since: str
    players: list[int]
    everyone: bool
    version: int


class RatingList(models.Model):
    """Players and their games, rated by one system. The system's definition says which settings it uses."""

    name = models.CharField(max_length=60)
    name_key = NameKey(unique=True)
    system = models.CharField(max_length=10, choices=system_choices)
    bands = models.BooleanField(default=False)
    pace = models.CharField(max_length=10, choices=PACES, default="standard")
    minimum = models.PositiveSmallIntegerField(null=True, blank=True)
    newcomer_rating = models.PositiveSmallIntegerField(null=True, blank=True)
    # Goes up with every write, so that work done before taking the lock can tell whether it still holds.
    version = models.PositiveBigIntegerField(default=0, editable=False)
    # The `EDITION` of the rules that last rated the whole list.
    edition = models.PositiveSmallIntegerField(default=0, editable=False)
    # A `Mark` for each change whose ratings are still being worked out, the oldest first. While there is one, no
    # player's standing can be trusted, nor any `Change` from `stale_from` on.
    marks = models.JSONField(default=list, editable=False)
    imported_in = imported_in_field()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("chess-list", args=[self.pk])

    @property
    def definition(self) -> SystemDefinition:
        return SYSTEMS[self.system]

    @property
    def rules(self) -> System:
        return self.definition.rules_for_list(self)

    @property
    def unrated_changes(self) -> Reach | None:
        """All that its marks reach."""
        return reduce(or_, map(self.reach_of, self.marks)) if self.marks else None

    @property
    def stale_from(self) -> date | None:
        return min((date.fromisoformat(mark["since"]) for mark in self.marks), default=None)

    @property
    def settled_changes(self) -> "models.QuerySet[Change]":
        """Read changes through this. It leaves out those that are being worked out."""
        return self.changes.filter(day__lt=self.stale_from) if self.marks else self.changes.all()

    def mark_for(self, reach: Reach) -> Mark:
        since, players = reach.since.isoformat(), sorted(reach.players)
        return Mark(since=since, players=players, everyone=reach.everyone, version=self.version)

    @staticmethod
    def reach_of(mark: Mark) -> Reach:
        return Reach(date.fromisoformat(mark["since"]), frozenset(mark["players"]), mark["everyone"])


def is_being_worked_out(list_id: int) -> bool:
    return any(RatingList.objects.filter(pk=list_id).values_list("marks", flat=True))


class Player(models.Model):
    """A member on a list. The `start_` figures are the record, and the rest is a cache of where they stand now."""

    rating_list = models.ForeignKey(RatingList, models.CASCADE, related_name="players", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="chess_players")
    start_rating = models.FloatField(null=True, blank=True)
    start_games = models.PositiveIntegerField(null=True, blank=True)
    start_floor = models.PositiveSmallIntegerField(null=True, blank=True)
    start_peak = models.FloatField(null=True, blank=True)
    start_deviation = models.FloatField(null=True, blank=True)
    start_volatility = models.FloatField(null=True, blank=True)
    imported_in = imported_in_field()

    # An unrated player has 0 and not None, so that both databases sort them last from the same index.
    rating = models.IntegerField(default=0)
    games = models.PositiveIntegerField(default=0)
    provisional = models.BooleanField(default=True)
    stored_state = models.TextField(default=dump(PlayerState()))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rating_list", "member"], name="one_player_a_list")]
        indexes = [models.Index(fields=["rating_list", "-rating", "member"], name="players_by_rating")]

    def __str__(self) -> str:
        return _("%(name)s on %(list)s") % {"name": self.member, "list": self.rating_list}

    def get_absolute_url(self) -> str:
        return f"{reverse('chess-player', args=[self.member_id])}?list={self.rating_list_id}"

    @property
    def start(self) -> StartingFigures:
        return StartingFigures(*(getattr(self, f"start_{name}") for name in START_FIELDS))

    @cached_property
    def state(self) -> PlayerState:
        return state_from(json.loads(self.stored_state))

    @property
    def rated_on(self) -> date | None:
        """The last day of their latest period."""
        return date.fromordinal(self.state.day) if self.state.day else None


class Change(models.Model):
    """A cache of one player's period. `inputs` is what the rule was given, so that it can show its steps again."""

    rating_list = models.ForeignKey(RatingList, models.CASCADE, related_name="changes", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="chess_changes", db_index=False)
    # The period's last day, and its place among the periods that end on that day.
    day = models.DateField()
    place = models.PositiveIntegerField()
    first_day = models.DateField()
    before = models.IntegerField(null=True)
    after = models.IntegerField(null=True)
    inputs = models.TextField()

    class Meta:
        ordering = ["day", "place"]
        indexes = [
            models.Index(fields=["member", "rating_list", "day", "place"], name="changes_of_a_player"),
            models.Index(fields=["rating_list", "day"], name="changes_by_day"),
        ]

    def __str__(self) -> str:
        return _("%(before)s to %(after)s on %(day)s") % {"before": self.before, "after": self.after, "day": self.day}

    @staticmethod
    def inputs_of(update: RatingUpdate, weight: str) -> str:
        return dump([update.before, [line.meeting for line in update.lines], weight])

    @staticmethod
    def state_before(inputs: str) -> PlayerState:
        return state_from(json.loads(inputs)[0])

    def worked(self, system: System) -> RatingUpdate:
        """Rate the period again from its inputs, to get every step of it."""
        return update_from(system, self.day, self.inputs)
