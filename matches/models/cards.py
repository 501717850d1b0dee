"""A card: one group's game. `matches/rules/game.py` defines the terms."""

import secrets
from collections.abc import Sequence
from copy import copy
from dataclasses import fields
from decimal import Decimal
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Prefetch, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.former_names import warn_of_move
from clubhouse.models import Club, Course, Member
from clubhouse.models.imports import imported_in_field
from handicaps.models import DatedOptions
from handicaps.models.regions import HoldsOptions
from handicaps.rules.layout import CoursePart
from handicaps.rules.most_likely import on_pick_ups
from handicaps.rules.regions import FourballRounds, UnfinishedHole
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.scoring import HoleScores
from handicaps.rules.system import System
from handicaps.systems.policies import parse_policy
from matches.models.card_names import translated_card_name
from matches.models.competitions import Competition, Stage
from matches.models.format_field import FormatField
from matches.models.players import Player, ball_of
from matches.rules.formats import NET_DOUBLE_BOGEY, Format
from matches.rules.game import GolfGame, Pairing, Terms
from matches.rules.newcomers import record_of_one_round
from matches.rules.partners import line_ups_for


def new_key() -> str:
    """The secret in a link, of 128 bits."""
    return secrets.token_urlsafe(16)


class MatchRules(models.Model):
    """The club's rule before its options had dates. Nothing reads the row, but saving it still sets the options."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    match_play_counts = models.BooleanField(default=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_set_of_match_rules")]

    def __str__(self) -> str:
        return _("Match rules")

    @classmethod
    def current(cls) -> "MatchRules":
        """Deprecated. It gives today's rule, from the dated options."""
        warn_of_move(f"{__name__}:MatchRules.current", "handicaps.services.regions:options_on")
        latest = DatedOptions.objects.filter(starts_on__lte=Club.current().today()).last() or DatedOptions()
        return cls(match_play_counts=latest.options.match_play_counts)


class ReopenRequest(models.TextChoices):
    """What has become of a group's request to reopen a card that the organiser typed in."""

    WAITING = "waiting"
    DECLINED = "declined"


class CardQuerySet(models.QuerySet["Card"]):
    def with_players(self) -> Self:
        players = Player.objects.select_related("member", "tee__course")
        return self.select_related("course").prefetch_related(Prefetch("players", players, to_attr="group"))

    def casual(self) -> Self:
        return self.filter(stage=None)

    def in_play(self) -> Self:
        return self.filter(finished_at=None)

    def marking(self, member: Member) -> Self:
        """Adds `mine`: the member plays on the card, or set it up."""
        return self.annotate(
            mine=Exists(Player.objects.filter(card=OuterRef("pk"), member=member)) | Q(created_by=member)
        )


class Card(HoldsOptions):
    """One group's game. `version` goes up with every change, so that a phone can ask whether it is behind."""

    name = models.CharField(max_length=100, blank=True)
    played_on = models.DateField(db_index=True)
    course = models.ForeignKey(Course, on_delete=models.PROTECT, related_name="cards")
    part = models.CharField(max_length=5, default=CoursePart.WHOLE.value)
    starting_hole = models.PositiveSmallIntegerField(default=1)
    # The handicap system of the day, which turns the players' handicaps into course handicaps.
    policy = models.CharField(max_length=50)
    # The system was chosen for this game, in place of the club's. Its players' handicaps are then that system's own.
    has_own_system = models.BooleanField(default=False)

    format = FormatField(max_length=10)
    pairing = models.CharField(max_length=10)
    allowance = models.PositiveSmallIntegerField(null=True)
    cap = models.CharField(max_length=20, default=NET_DOUBLE_BOGEY)
    extra_holes = models.BooleanField(default=False)
    skins = models.CharField(max_length=5, blank=True)
    skins_carry = models.BooleanField(default=True)
    nassau = models.BooleanField(default=False)

    # Whoever has the key can score this card. It is blank once revoked.
    key = models.CharField(max_length=22, blank=True, default=new_key, db_index=True)
    version = models.PositiveIntegerField(default=1)
    imported = models.BooleanField(default=False)
    imported_in = imported_in_field()
    submission = models.UUIDField(null=True, unique=True)
    created_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, db_index=True)

    # Only a competition's groups have these. One that is broken up keeps its card, for the sake of its link.
    stage = models.ForeignKey(Stage, on_delete=models.PROTECT, null=True, related_name="cards")
    number = models.PositiveSmallIntegerField(default=0)
    tee_time = models.TimeField(null=True)
    field_pars = models.JSONField(default=list)
    # The positions of players who have left the group on the day. Its phones may still hold scores for them.
    departed = models.JSONField(default=list)
    # What was on a competition's card when it was last printed: see `services/competition/printing.py`.
    as_printed = models.JSONField(default=dict)
    # The organiser has typed it in from the paper. Once it is finished, the group can only ask for a change.
    typed_in = models.BooleanField(default=False)
    reopen_request = models.CharField(max_length=8, blank=True, choices=ReopenRequest)

    objects = CardQuerySet.as_manager()

    # The players in order: loaded by `with_players()`, or set by whoever drafts a card.
    group: list[Player]
    # Set while its lock is held, when a dispute begins or ends, so that `mark_changed` knows to tell the group.
    disputes_changed = False

    class Meta:
        verbose_name = gettext_lazy("match card")
        ordering = ["played_on", "id"]
        constraints = [
            # `FormatField` checks the format, so that adding one needs no migration.
            models.CheckConstraint(
                condition=Q(pairing__in=[each.value for each in Pairing]) & ~Q(format=""), name="card_has_terms"
            ),
            models.UniqueConstraint(fields=["stage", "number"], name="group_number_unique"),
        ]

    def __str__(self) -> str:
        return self.title or _("Card %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("card", args=[self.pk])

    @property
    def terms(self) -> Terms:
        values = {field.name: getattr(self, field.name) for field in fields(Terms)}
        return Terms(**values | {"format": Format(self.format), "pairing": Pairing(self.pairing)})

    @terms.setter
    def terms(self, terms: Terms) -> None:
        for field in fields(Terms):
            value = getattr(terms, field.name)
            setattr(self, field.name, str(value) if isinstance(value, str) else value)

    @property
    def title(self) -> str:
        """The name to show. A competition gives its cards names of its own, which are translated."""
        return translated_card_name(self.name, self.format) if self.stage_id else self.name

    @property
    def competition(self) -> Competition | None:
        return self.stage.competition if self.stage else None

    @property
    def stores_rounds(self) -> bool:
        """A competition's rounds wait until it closes."""
        competition = self.competition
        return self.finished_at is not None and (competition is None or competition.closed_at is not None)

    @property
    def is_held_by_organiser(self) -> bool:
        """Whether only the committee can change a score on it, or reopen it."""
        return bool(self.stage_id and self.finished_at and (self.typed_in or self.stores_rounds))

    @property
    def asks_to_reopen(self) -> bool:
        return self.finished_at is not None and self.reopen_request == ReopenRequest.WAITING

    @property
    def has_partners_to_swap(self) -> bool:
        """A competition's partners are its organiser's to change."""
        return not self.stage_id and bool(line_ups_for([player.side for player in self.group]))

    @property
    def system(self) -> System:
        return parse_policy(self.policy)

    @property
    def own_system(self) -> System | None:
        return self.system if self.has_own_system else None

    def is_newcomer(self, players: Sequence[Player]) -> bool:
        """Whether these, who play one ball, are a single player whose handicap is to come from this round."""
        first = players[0]
        has_none = len(players) == 1 and first.handicap is None and first.ball_handicap is None
        return has_none and self.system.rates_newcomers

    def newcomers_record(self, players: Sequence[Player]) -> ScoringRecord | None:
        if not self.is_newcomer(players):
            return None
        return record_of_one_round(self.system, self.played_on, players[0].layout, tuple(players[0].scores))

    def newcomers_handicaps(self) -> dict[int, Decimal | None]:
        """By position, for those whom this round can give one. It is None until their last hole is in."""
        balls = [players for players in self.balls.values() if self.is_newcomer(players)]
        rated = [self.as_rated(players)[0] for players in balls if self.system.takes_rounds_of(players[0].holes)]
        return {player.position: player.handicap for player in rated}

    def as_rated(self, players: list[Player]) -> list[Player]:
        """The players of one ball. A newcomer is a copy, with the handicap that their scores give, and is not saved."""
        record = self.newcomers_record(players)
        if record is None:
            return players
        rated, competition = copy(players[0]), self.competition
        rated.handicap = competition.plays_off(record.handicap) if competition else record.handicap
        return [rated]

    @property
    def balls(self) -> dict[str, list[Player]]:
        """The players on each ball, by its key: their positions, as in "3" or "3-4". The first holds the scores."""
        by_ball: dict[int, list[Player]] = {}
        for player in self.group:
            by_ball.setdefault(player.ball, []).append(player)
        return {"-".join(str(player.position) for player in players): players for players in by_ball.values()}

    @property
    def asked_for_likely_scores(self) -> dict[str, Player]:
        """By the key of their ball: the members on the card, where a most likely score could reach their records."""
        if not self.takes_likely_scores or not self._can_post_hole_scores:
            return {}
        return {key: players[0] for key, players in self.balls.items() if players[0].member_id}

    @property
    def takes_likely_scores(self) -> bool:
        return self.options.unfinished_hole is UnfinishedHole.MOST_LIKELY

    @property
    def _can_post_hole_scores(self) -> bool:
        terms, options = self.terms, self.options
        if self.imported or terms.pairing.one_ball or (terms.format.head_to_head and not options.match_play_counts):
            return False
        if terms.pairing is Pairing.BETTERBALL and options.fourballs_count is not FourballRounds.YES:
            return False
        return self.competition is None or self.competition.counts_for_handicaps

    def likely_scores_of(self, player: Player) -> HoleScores:
        """Those that stand, for the card's own holes. An imported card has whatever its file gave it."""
        if not player.likely or not (self.imported or self.takes_likely_scores):
            return ()
        return on_pick_ups(player.scores[: player.holes], player.likely)

    def game(self) -> GolfGame:
        system, terms = self.system, self.terms
        first_hole = CoursePart(self.part).first_hole
        return GolfGame(
            terms=terms,
            balls=tuple(
                ball_of(key, self.as_rated(players), system, terms.options) for key, players in self.balls.items()
            ),
            start=self.starting_hole - first_hole,
            first_hole=first_hole,
            finished=self.finished_at is not None,
            field_pars=tuple(self.field_pars),
        )

    def course_hole(self, ground: int) -> int:
        """The course's own number for a hole of the card. A second loop is the same nine again."""
        return ground % 9 + 1 if self.part == CoursePart.TWICE else ground + CoursePart(self.part).first_hole
