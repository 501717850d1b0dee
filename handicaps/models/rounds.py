from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from clubhouse.models import Member, Tee
from clubhouse.models.imports import imported_in_field
from clubhouse.rules.golf import HIGHEST_SLOPE, LOWEST_SLOPE, MOST_HOLES
from handicaps.models.tees import TeeCopy, part_name
from handicaps.rules import card
from handicaps.rules.four_ball import FourBallCard, FourBallScore, score_four_ball
from handicaps.rules.layout import CoursePart, TeeLayout
from handicaps.rules.most_likely import on_pick_ups
from handicaps.rules.scoring import DRAFT_ID, Hold, PlayedRound


def protect_unless_deleted(collector: Any, field: Any, rounds: Any, using: str) -> None:
    """A deleted round has its own copy of the tee, so it need not keep a trial course alive."""
    if live := rounds.filter(deleted_at=None):
        models.PROTECT(collector, field, live, using)
    models.SET_NULL(collector, field, rounds, using)


@dataclass(frozen=True)
class CardOrigin:
    """The match card that posted a round. `name` is its competition's, if it has one."""

    name: str
    url: str
    competition_id: int | None
    competition_url: str = ""


class LiveRounds(models.Manager["Round"]):
    def get_queryset(self) -> models.QuerySet["Round"]:
        return super().get_queryset().filter(deleted_at=None)


class Round(TeeCopy):
    """A round of golf, as it was played. The lists have an item for each hole of the part played.

    It has either `scores` or a `total`. An away round is on a course that is not on file, so it has no `tee`.
    """

    class Source(models.TextChoices):
        ENTERED = "entered", pgettext_lazy("how a round arrived", "Entered")
        IMPORTED = "imported", pgettext_lazy("how a round arrived", "Imported")
        CARD = "card", gettext_lazy("Stored from a match card")

    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="rounds", db_index=False)
    played_on = models.DateField()
    tee = models.ForeignKey(Tee, on_delete=protect_unless_deleted, null=True, related_name="rounds")
    course_name = models.CharField(max_length=100, blank=True)
    tee_name = models.CharField(max_length=40, blank=True)
    part = models.CharField(max_length=5, choices=[(part.value, part.value) for part in CoursePart], default="whole")

    holes_played = models.PositiveSmallIntegerField()
    scores = models.JSONField(default=list)
    total = models.PositiveSmallIntegerField(null=True)
    putts = models.PositiveSmallIntegerField(null=True)
    hole_putts = models.JSONField(default=list)
    # These two are null unless they have something to say, since an empty list for each round fills a large import's
    # memory. The first is beside `scores`. The second is the `FourBallCard` that a `total` was worked out from.
    likely_scores = models.JSONField(null=True)
    four_ball = models.JSONField(null=True)
    pcc = models.SmallIntegerField(default=0)
    # Set where an import's `pcc` was a committee's decision: what it goes back to if that decision is reversed.
    own_pcc = models.SmallIntegerField(null=True)
    official_differential = models.DecimalField(max_digits=4, decimal_places=1, null=True)

    source = models.CharField(max_length=10, choices=Source, default=Source.ENTERED)
    # The key of the form that posted it, so that sending the form twice posts once.
    submission = models.UUIDField(null=True)
    posted_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+", db_index=False)
    posted_at = models.DateTimeField(default=timezone.now)
    imported_in = imported_in_field()
    deleted_at = models.DateTimeField(null=True)
    # Set on a round that is deleted only because another record of the same round counts in its place.
    copy_of = models.ForeignKey("self", on_delete=models.SET_NULL, null=True, related_name="copies", db_index=False)
    # Why it does not count, as a `Hold`. It is a cache of its `Attestation`, so that a replay need read no other table.
    hold = models.CharField(max_length=12, null=True)  # noqa: DJ001

    # First, so that Django's own dumps and lookups see deleted rounds too.
    with_deleted = models.Manager["Round"]()
    objects = LiveRounds()

    # Set on a round that a competition posted, by `competition_cards.name_competitions`.
    competition: CardOrigin | None = None

    # What `__str__` reads, for whoever names many.
    NAMED_THROUGH = ("tee__course",)

    # What a correction can change.
    CONTENT = (
        *("member_id", "played_on", "tee_id", "course_name", "tee_name", "part"),
        *TeeCopy.TEE_FIGURES,
        *("holes_played", "scores", "total", "putts", "hole_putts", "pcc", "official_differential"),
        *("likely_scores", "four_ball"),
    )

    class Meta:
        verbose_name = pgettext_lazy("of golf", "round")
        verbose_name_plural = pgettext_lazy("of golf", "rounds")
        ordering = ["played_on", "id"]
        indexes = [
            models.Index(fields=["member", "played_on"], name="round_member_date"),
            # An entry for each round that has none would slow every large import, and its undoing.
            models.Index(fields=["posted_by"], condition=Q(posted_by__isnull=False), name="rounds_by_poster"),
            models.Index(fields=["copy_of"], condition=Q(copy_of__isnull=False), name="copies_of_a_round"),
            models.Index(fields=["member"], condition=Q(hold__isnull=False), name="held_rounds"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["submission"], condition=Q(submission__isnull=False), name="one_round_a_submission"
            ),
            models.CheckConstraint(
                condition=Q(holes__lte=MOST_HOLES, holes_played__range=(1, F("holes"))),
                name="round_holes_in_range",
            ),
            models.CheckConstraint(
                condition=Q(rating__gt=0, slope__range=(LOWEST_SLOPE, HIGHEST_SLOPE)),
                name="round_rating_in_range",
            ),
            models.CheckConstraint(condition=Q(pcc__range=(-1, 3)), name="round_pcc_in_range"),
        ]

    def __str__(self) -> str:
        return f"{self.played_on}, {self.place}"

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.pk])

    def put_on(self, tee: Tee, part: CoursePart, layout: TeeLayout) -> None:
        self.tee, self.course_name, self.tee_name = tee, tee.course.name, tee.name
        self.part, self.layout = part.value, layout

    def put_putts(self, by_hole: list[int | None]) -> None:
        """There is a total only when every hole that was holed out has its putts."""
        every_hole = all(count is not None or not score for count, score in zip(by_hole, self.scores, strict=True))
        self.hole_putts = by_hole
        self.putts = sum(filter(None, by_hole)) if every_hole else None

    def put_likely_scores(self, by_hole: Sequence[int | None]) -> None:
        """Only those for holes that were picked up are kept."""
        self.likely_scores = list(on_pick_ups(self.scores, by_hole)) or None

    def put_four_ball(self, score: FourBallScore) -> None:
        """For an exceptional four-ball score, which goes on the record as a total."""
        self.total, self.holes_played = score.adjusted, self.holes
        stored = asdict(score.card).items()
        self.four_ball = {name: list(value) if isinstance(value, tuple) else value for name, value in stored}

    @property
    def four_ball_score(self) -> FourBallScore | None:
        if not self.four_ball:
            return None
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in self.four_ball.items()
        }
        return score_four_ball(FourBallCard(**values))

    def played(self) -> PlayedRound:
        """The round as the rules take it."""
        return PlayedRound(
            id=self.pk or DRAFT_ID,
            day=self.played_on,
            layout=self.layout,
            holes_played=self.holes_played,
            scores=tuple(self.scores),
            total=self.total,
            pcc=self.pcc,
            official_differential=self.official_differential,
            likely_scores=tuple(self.likely_scores) if self.likely_scores else (),
            hold=Hold(self.hold) if self.hold else None,
        )

    @property
    def content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.CONTENT}

    def differences(self, other: "Round") -> tuple[dict[str, Any], dict[str, Any]]:
        """The fields that differ: this round's values, and the other's."""
        mine = {name: value for name, value in self.content.items() if value != getattr(other, name)}
        return mine, {name: getattr(other, name) for name in mine}

    def is_other_nine_of(self, other: "Round") -> bool:
        return {self.part, other.part} == {CoursePart.FRONT, CoursePart.BACK}

    @property
    def pcc_without_decision(self) -> int:
        return self.pcc if self.own_pcc is None else self.own_pcc

    @property
    def first_hole(self) -> int:
        return CoursePart(self.part).first_hole

    @property
    def gross(self) -> int | None:
        return self.total or card.gross(self.scores)

    @property
    def names(self) -> tuple[str, str]:
        """The course and tee. One on file goes by its name today, so that mending a typo mends every round."""
        return (self.tee.course.name, self.tee.name) if self.tee else (self.course_name, self.tee_name)

    @property
    def place(self) -> str:
        return self.names[0] or _("Away course")

    @property
    def extent(self) -> str:
        """Which holes were played, such as "18 holes" or "Back nine"."""
        if self.holes_played < self.holes:
            words = ngettext("%(played)s of %(count)s hole", "%(played)s of %(count)s holes", self.holes)
            return words % {"played": self.holes_played, "count": self.holes}
        return part_name(CoursePart(self.part), self.holes)


class RoundChange(models.Model):
    """Who changed what. `before` and `after` hold only the fields that differ."""

    class Action(models.TextChoices):
        CORRECTED = "corrected", pgettext_lazy("what was done to a round", "Corrected")
        DELETED = "deleted", pgettext_lazy("what was done to a round", "Deleted")
        RESTORED = "restored", pgettext_lazy("what was done to a round", "Restored")
        SET_ASIDE = "set_aside", gettext_lazy("Set aside as a copy")

    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="changes")
    action = models.CharField(max_length=10, choices=Action)
    by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    after = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        verbose_name = gettext_lazy("round change")
        verbose_name_plural = gettext_lazy("round changes")
        ordering = ["id"]

    def __str__(self) -> str:
        sentences: dict[str, str] = {
            self.Action.CORRECTED: _("Corrected by %(name)s"),
            self.Action.DELETED: _("Deleted by %(name)s"),
            self.Action.RESTORED: _("Restored by %(name)s"),
            self.Action.SET_ASIDE: _("Set aside as a copy by %(name)s"),
        }
        return sentences[self.action] % {"name": self.by}
