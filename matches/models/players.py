"""A player's place on a card, and the ball that one or more of them play. `matches/rules/game.py` defines the terms."""

from collections.abc import Sequence
from copy import copy
from decimal import Decimal
from fractions import Fraction

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from clubhouse.models import Gender, Member, Tee
from handicaps.models import Round
from handicaps.models.official import HandicapCopy
from handicaps.models.regions import sex_of
from handicaps.models.tees import TeeCopy, layout_of
from handicaps.rules.layout import CoursePart, TeeLayout, part_of
from handicaps.rules.regional_strokes import in_region
from handicaps.rules.regions import STANDARD_OPTIONS, CourseFormula, RegionalOptions
from handicaps.rules.scoring import CourseHandicap
from handicaps.rules.system import System
from matches.models.competitions import Entry
from matches.rules.game import Ball, Status


class Player(TeeCopy, HandicapCopy):
    """A member or a guest on a card, with their own copy of their tee and handicap.

    `scores`, `putts` and `likely` are by slot, and hold what the card's edits have come to. `likely` has most likely
    scores. They are for the handicap record alone, so the `Ball` that decides the result never sees them.
    """

    card = models.ForeignKey("matches.Card", on_delete=models.CASCADE, related_name="players")
    position = models.PositiveSmallIntegerField()
    # In a competition the position is the entry's number, so `turn` keeps partners next to each other.
    entry = models.ForeignKey(Entry, on_delete=models.PROTECT, null=True, related_name="players")
    turn = models.PositiveSmallIntegerField(default=0)
    # What follows the name of one of two entrants who share it.
    twin = models.CharField(max_length=6, blank=True)
    member = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    guest_name = models.CharField(max_length=100, blank=True)
    tee = models.ForeignKey(Tee, on_delete=models.PROTECT, related_name="+")
    rating = models.DecimalField(max_digits=5, decimal_places=2, null=True)  # type: ignore[assignment]
    lengths = models.JSONField(default=list)
    # The tee's figures, where they were corrected after the result was declared. Only the handicap record uses them.
    corrected_figures = models.JSONField(default=dict)

    # Theirs when the card was set up, since Australia's course handicap depends on it. Blank goes by the tee.
    gender = models.CharField(max_length=1, blank=True, default="")
    # A file gives the course handicap of the whole ball, which then stands in for its players' handicaps.
    ball_handicap = models.DecimalField(max_digits=11, decimal_places=8, null=True)

    ball = models.PositiveSmallIntegerField()
    side = models.PositiveSmallIntegerField()
    side_name = models.CharField(max_length=100, blank=True)
    status = models.CharField(max_length=12, blank=True)
    scores = models.JSONField(default=list)
    putts = models.JSONField(default=list)
    likely = models.JSONField(default=list)

    round = models.OneToOneField(Round, on_delete=models.SET_NULL, null=True, related_name="card_player")
    round_wanted = models.BooleanField(default=False)
    # A digest of the card as it was last stored, so that only a change to the card touches the round again.
    round_digest = models.CharField(max_length=64, blank=True)
    awaiting_confirmation = models.BooleanField(default=False, db_index=True)
    # The ids of rounds that the golfer logged, saying that they were not this card.
    other_rounds = models.JSONField(default=list)

    # What `__str__` reads, for whoever names many.
    NAMED_THROUGH = ("member",)

    class Meta:
        verbose_name = gettext_lazy("place on a match card")
        verbose_name_plural = gettext_lazy("places on match cards")
        ordering = ["turn", "position"]
        constraints = [
            models.UniqueConstraint(fields=["card", "position"], name="player_position_unique"),
            models.UniqueConstraint(fields=["card", "member"], name="member_once_on_a_card"),
            models.CheckConstraint(
                condition=Q(member__isnull=False, guest_name="") | (Q(member=None) & ~Q(guest_name="")),
                name="player_is_member_or_guest",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return (self.member.name if self.member else self.guest_name) + self.twin

    @property
    def has_scores(self) -> bool:
        return any(score is not None for score in self.scores)

    @property
    def layout_for_record(self) -> TeeLayout:
        """The figures that their round goes on the handicap record with."""
        if not self.corrected_figures:
            return self.layout
        rating = self.corrected_figures["rating"]
        return Player(**self.corrected_figures | {"rating": Decimal(rating) if rating else None}).layout

    @layout_for_record.setter
    def layout_for_record(self, layout: TeeLayout) -> None:
        corrected = Player()
        corrected.layout = layout
        figures = {name: getattr(corrected, name) for name in self.TEE_FIGURES}
        figures["rating"] = None if corrected.rating is None else str(corrected.rating)
        self.corrected_figures = {} if layout == self.layout else figures

    def put_on(self, tee: Tee, part: CoursePart) -> None:
        self.tee = tee
        self.layout = part_of(layout_of(tee), part)
        self.corrected_figures = {}
        # The list is doubled for a nine that is played twice.
        lengths = [hole.length for hole in tee.holes.all()] * 2
        self.lengths = lengths[part.first_hole - 1 :][: self.holes]

    def copy_tee_of(self, other: "Player") -> None:
        self.tee = other.tee
        for name in (*self.TEE_FIGURES, "corrected_figures", "lengths"):
            setattr(self, name, copy(getattr(other, name)))

    def course_handicap(self, system: System, options: RegionalOptions = STANDARD_OPTIONS) -> CourseHandicap | None:
        """`system` and `options` are their card's."""
        playing_off = self.playing_off
        handicap = playing_off.course_handicap(system, self.layout.rating)
        if handicap is None or options.formula is CourseFormula.STANDARD:
            return handicap
        return in_region(handicap, playing_off.formula(system), options, sex_of(self.gender, self.tee))


def ground_of(players: Sequence[Player]) -> Player:
    """Whose tee a ball goes by. In a competition that is the same for every mixed pair, whoever entered first."""
    if not players[0].entry_id:
        return players[0]
    return max(players, key=lambda each: (each.par, each.tee.gender == Gender.FEMALE))


def ball_of(key: str, players: Sequence[Player], system: System, options: RegionalOptions) -> Ball:
    first, ground = players[0], ground_of(players)
    # A scramble team plays on while two are left. One who never came is no part of its handicap.
    present = [each for each in players if each.status not in Status.absences()]
    if len(present) < 2:
        status = Status.gravest(each.status for each in players)
    else:
        status = Status(present[0].status)
        players = [each for each in players if each.status != Status.NO_SHOW]
    if first.ball_handicap is None:
        course_handicaps = (player.course_handicap(system, options) for player in players)
        handicaps = tuple(handicap.exact if handicap else Fraction(0) for handicap in course_handicaps)
    else:
        handicaps = (Fraction(first.ball_handicap),)
    return Ball(
        key=key,
        names=tuple(player.name for player in players),
        handicaps=handicaps,
        layout=ground.layout,
        side=first.side,
        scores=tuple(first.scores),
        putts=tuple(first.putts),
        side_name=first.side_name,
        status=status,
    )
