"""A competition, its rounds and its entries. Each group plays on an ordinary `Card`."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Cast
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.former_names import warn_of_move
from clubhouse.models import Gender, Member, Tee
from handicaps.models.columns import HandicapColumn
from handicaps.models.official import HandicapCopy
from handicaps.models.regions import HoldsOptions
from handicaps.rules.layout import CoursePart
from handicaps.rules.regions import FourballRounds
from handicaps.rules.system import System
from handicaps.systems.policies import parse_policy
from matches.models.format_field import FormatField
from matches.rules.formats import NET_DOUBLE_BOGEY, Format
from matches.rules.game import Pairing, Terms

if TYPE_CHECKING:
    from matches.competition_kinds.base import CompetitionKind

MOST_ENTRIES = 400
MOST_GROUPS = 200
MOST_ROUNDS = 10
MOST_DIVISIONS = 6
# The number of a side with no partners is this plus its entry's, which keeps it clear of every pair's.
ALONE = 1000
_MORE_THAN_ANY_CARDS_VERSION = 1_000_000

# `matches/apps.py` fills this from `matches/competition_kinds/`, which uses services and so cannot be imported here.
kinds: list["CompetitionKind"] = []


def kind_for(format: str) -> "CompetitionKind":
    """The first kind takes any format that no later one claims."""
    return next(kind for kind in reversed(kinds) if kind.is_played_as(format))


class CompetitionQuerySet(models.QuerySet["Competition"]):
    def with_rounds(self) -> Self:
        stages = Stage.objects.select_related("tee__course", "womens_tee")
        return self.prefetch_related(models.Prefetch("stages", stages, to_attr="rounds"))

    def board_versions(self) -> Iterable[tuple[int, str, int]]:
        """Each one's id, its key and its board's version.

        The board's version adds the cards' versions to the competition's, so that saving a score locks only its card.
        """
        version = models.F("version") + models.Sum("stages__cards__version", default=0)
        return self.order_by().annotate(board=version).values_list("pk", "key", "board")


class Competition(HoldsOptions):
    """One occasion with one set of entries. Its `kind` says how it is drawn, played and won.

    Its `options` are those of its first day, and hold for every round. They are fixed when play starts.
    """

    name = models.CharField(max_length=100)
    format = FormatField(max_length=10)
    pairing = models.CharField(max_length=10)
    # How many partners make a side. It is 1 where everyone plays alone.
    side_size = models.PositiveSmallIntegerField(default=1)
    # The percentage of their handicaps that the players get, or null for the recommended one.
    allowance = models.PositiveSmallIntegerField(null=True)
    # The most that a hole can count, in the format that has such a limit.
    cap = models.CharField(max_length=20, default=NET_DOUBLE_BOGEY)
    # The handicap system that it is played off, as `parse_policy` reads it. Blank follows the club.
    policy = models.CharField(max_length=50, blank=True, default="")
    # A player whose handicap is higher uses this one instead.
    handicap_limit = models.DecimalField(max_digits=4, decimal_places=1, null=True)
    # The highest handicap in each division but the last.
    division_tops = models.JSONField(default=list)
    # How many places win a prize, overall and in each division.
    prizes = models.PositiveSmallIntegerField(default=3)
    team_names = models.JSONField(default=list)
    counts_for_handicaps = models.BooleanField(default=True)
    entries_open = models.BooleanField(default=True)

    # Whoever has the key can watch the board. It is blank unless the organiser has shared it.
    key = models.CharField(max_length=22, blank=True, db_index=True)
    version = models.PositiveIntegerField(default=1)
    # How many entries there have ever been, which is the last number that one was given.
    entries_taken = models.PositiveSmallIntegerField(default=0)
    submission = models.UUIDField(null=True, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True, db_index=True)

    objects = CompetitionQuerySet.as_manager()

    # `with_rounds()` loads these, in order.
    rounds: list["Stage"]

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.pk])

    @property
    def kind(self) -> "CompetitionKind":
        """It follows from the format, so it is not stored and the two cannot disagree."""
        return kind_for(self.format)

    @property
    def is_team_day(self) -> bool:
        """Deprecated, both as a property and as an argument. Ask `kind` what to do."""
        warn_of_move(f"{__name__}:Competition.is_team_day", f"{__name__}:Competition.kind")
        return bool(self.format == Format.MATCH)

    @is_team_day.setter
    def is_team_day(self, is_team_day: bool) -> None:
        warn_of_move(f"{__name__}:Competition.is_team_day", f"{__name__}:Competition.kind")
        if is_team_day:
            self.format = Format.MATCH
        elif self.format == Format.MATCH:
            raise ValueError("A competition in match play is a team day. Give it another format.")

    @property
    def has_partners(self) -> bool:
        return self.kind.has_partners(self)

    @property
    def most_partners(self) -> int:
        """How many others a member can enter with."""
        return self.side_size - 1 if self.has_partners else 0

    @property
    def needs_partners(self) -> bool:
        """Whether a player who is alone cannot be placed. In a better-ball, one player's score is enough."""
        return self.has_partners and self.pairing != Pairing.BETTERBALL

    @property
    def has_several_rounds(self) -> bool:
        return len(self.rounds) > 1

    @property
    def every_round_can_count(self) -> bool:
        """For a handicap, which needs a golfer's own ball and a tee that has a rating."""
        return all(
            stage.tee.rating and stage.womens_tee.rating and not Pairing(stage.pairing).one_ball
            for stage in self.rounds
        )

    @property
    def options_leave_rounds_out(self) -> bool:
        """Whether the club's options keep its match play or its four-balls off the handicap records."""
        if Format(self.format).head_to_head and not self.options.match_play_counts:
            return True
        has_fourballs = any(stage.pairing == Pairing.BETTERBALL for stage in self.rounds)
        return has_fourballs and self.options.fourballs_count is not FourballRounds.YES

    @property
    def own_system(self) -> System | None:
        """None where it is played off the players' usual handicaps."""
        return parse_policy(self.policy) if self.policy else None

    @property
    def is_scratch(self) -> bool:
        """Whether it is played without handicaps."""
        return self.allowance == 0

    @property
    def takes_entries(self) -> bool:
        """Whether members can enter themselves. The organiser can add anyone until it closes."""
        return self.entries_open and not self.started_at and not self.closed_at

    @property
    def terms(self) -> Terms:
        return Terms(Format(self.format), Pairing(self.pairing), self.allowance, self.cap, options=self.options)

    @property
    def tops(self) -> list[Decimal]:
        """`division_tops`, which are stored as text, as numbers."""
        return [Decimal(top) for top in self.division_tops]

    @property
    def division_count(self) -> int:
        """0 where the field is not divided."""
        return len(self.division_tops) + 1 if self.division_tops else 0

    def team_of(self, entry: "Entry") -> str:
        """The name of the entry's team, or nothing."""
        return "" if entry.team is None else str(self.team_names[entry.team])

    def plays_off(self, handicap: Decimal | None) -> Decimal | None:
        """The handicap that a player uses here, given their own."""
        if handicap is None or self.handicap_limit is None:
            return handicap
        return min(handicap, self.handicap_limit)


class Stage(models.Model):
    """One round of a competition. Its `pairing` is the competition's, unless the kind gives each round its own."""

    competition = models.ForeignKey(Competition, on_delete=models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField()
    played_on = models.DateField()
    tee = models.ForeignKey(Tee, on_delete=models.PROTECT, related_name="+")
    womens_tee = models.ForeignKey(Tee, on_delete=models.PROTECT, related_name="+")
    part = models.CharField(max_length=5, default=CoursePart.WHOLE.value)
    pairing = models.CharField(max_length=10)
    # Its scores are kept, but left out of the result.
    abandoned = models.BooleanField(default=False)

    class Meta:
        verbose_name = gettext_lazy("round of a competition")
        verbose_name_plural = gettext_lazy("rounds of competitions")
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["competition", "number"], name="round_number_unique")]

    def __str__(self) -> str:
        return _("Round %(number)s") % {"number": self.number}

    @property
    def terms(self) -> Terms:
        return replace(self.competition.terms, pairing=Pairing(self.pairing))


class EntryQuerySet(models.QuerySet["Entry"]):
    def card_versions(self) -> Iterable[tuple[int, str, int]]:
        """Each one's id, its competition's key, and a version that rises only when its own cards or the terms change.

        A player who changes groups may go to a card with a lower version, so the competition's counts for far more.
        """
        of_competition = Cast("competition__version", models.BigIntegerField()) * _MORE_THAN_ANY_CARDS_VERSION
        version = of_competition + models.Sum("players__card__version", default=0)
        return self.order_by().annotate(cards=version).values_list("pk", "competition__key", "cards")


class Entry(HandicapCopy):
    """A member or a guest in a competition.

    `number` is never given out twice. It is their position on every card, so a score that a phone has yet to send
    still finds them after they change groups.
    """

    competition = models.ForeignKey(Competition, on_delete=models.CASCADE, related_name="entries")
    number = models.PositiveSmallIntegerField()
    member = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    guest_name = models.CharField(max_length=100, blank=True)
    guest_gender = models.CharField(max_length=1, blank=True)
    # The player uses this tee in place of the round's own, in any round on its course.
    tee = models.ForeignKey(Tee, on_delete=models.PROTECT, null=True, related_name="+")
    # Partners share a pair number. On a team day the team is 0 or 1.
    pair = models.PositiveSmallIntegerField(null=True)
    team = models.PositiveSmallIntegerField(null=True)

    # Whether the player is on a card that has been printed, and with what handicap.
    printed = models.BooleanField(default=False)
    printed_handicap = HandicapColumn(max_digits=8, decimal_places=2, null=True)

    # What follows the name, such as " (2)", where two entries share one. `tell_apart` sets it.
    twin = ""

    objects = EntryQuerySet.as_manager()

    # What `__str__` reads, for whoever names many.
    NAMED_THROUGH = ("member",)

    class Meta:
        verbose_name = gettext_lazy("entry in a competition")
        verbose_name_plural = gettext_lazy("entries in competitions")
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["competition", "number"], name="entry_number_unique"),
            models.UniqueConstraint(fields=["competition", "member"], name="member_enters_once"),
            models.CheckConstraint(
                condition=Q(member__isnull=False, guest_name="") | (Q(member=None) & ~Q(guest_name="")),
                name="entry_is_member_or_guest",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        name = self.member.name if self.member else self.guest_name
        return name + self.twin

    @property
    def is_woman(self) -> bool:
        gender = self.member.gender if self.member else self.guest_gender
        return gender == Gender.FEMALE

    @property
    def side(self) -> int:
        """A number that only this entry and its partners have."""
        return self.pair or ALONE + self.number
