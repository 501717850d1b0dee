"""What the club asked of a round when it arrived, and what came of that. `rules/attestation.py` defines the terms."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.models import Member
from handicaps.models.rounds import Round
from handicaps.models.signatures import LONGEST_COMMENT, Signature
from handicaps.rules.attestation import Requirement, Verdict, hold_of
from handicaps.rules.scoring import Hold

VERDICTS = [(each.value, each.value) for each in Verdict]
_LACKS_SIGNATURE = Q(marker_rule__gt=0) & ~Q(answer=Signature.Answer.SIGNED)


class AttestationQuerySet(models.QuerySet["Attestation"]):
    def undecided(self) -> Self:
        return self.filter(verdict="", round__deleted_at=None)

    def unsigned(self) -> Self:
        return self.undecided().filter(_LACKS_SIGNATURE)

    def outstanding(self) -> Self:
        """What the committee is shown."""
        return self.undecided().filter(_LACKS_SIGNATURE | Q(is_unregistered=True))

    def for_listing(self) -> Self:
        return self.select_related("marker", "decided_by", "round__member", "round__tee__course")


class Attestation(Signature):
    """A round that arrived while the club asked for nothing has none, and nor has a competition's.

    The two rules are the club's `Requirement`s of that moment. They are eased when the club eases its own, and are
    never made stricter.
    """

    round = models.OneToOneField(Round, on_delete=models.CASCADE, related_name="attestation")
    marker_rule = models.PositiveSmallIntegerField(default=0)
    registration_rule = models.PositiveSmallIntegerField(default=0)
    # It should have been registered, and was not. This is a cache, like the round's `hold`.
    is_unregistered = models.BooleanField(default=False)

    verdict = models.CharField(max_length=10, blank=True, choices=VERDICTS)
    # A round that the committee typed in for its golfer is accepted with no reason.
    reason = models.CharField(max_length=LONGEST_COMMENT, blank=True)
    decided_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    objects = AttestationQuerySet.as_manager()

    VERDICT_FIELDS = ("verdict", "reason", "decided_by_id", "decided_at")
    # What `__str__` reads, for whoever names many.
    NAMED_THROUGH = ("round__tee__course",)

    class Meta:
        indexes = [
            # Nearly every round is signed in the end, and Home looks for the few that are not.
            models.Index(
                fields=["round"],
                condition=Q(verdict="") & (_LACKS_SIGNATURE | Q(is_unregistered=True)),
                name="attestations_outstanding",
            )
        ]

    def __str__(self) -> str:
        return _("The marker of %(round)s") % {"round": self.round}

    @property
    def lacks_signature(self) -> bool:
        return bool(self.marker_rule) and not self.is_signed

    @property
    def can_be_signed(self) -> bool:
        return self.lacks_signature and not self.verdict and not self.round.deleted_at

    @property
    def waits_for(self) -> int:
        """For one that can be signed: the id of the member who has to act next."""
        return self.marker_id if self.marker_id and not self.answer else self.round.member_id

    @property
    def is_outstanding(self) -> bool:
        return (self.lacks_signature or self.is_unregistered) and not self.verdict and not self.round.deleted_at

    @property
    def hold(self) -> Hold | None:
        return hold_of(
            verdict=self.verdict,
            lacks_signature=Requirement(self.marker_rule if self.lacks_signature else 0),
            lacks_registration=Requirement(self.registration_rule if self.is_unregistered else 0),
        )

    def put_verdict(self, verdict: str, by: Member | None = None, reason: str = "") -> None:
        """A blank one takes the last back."""
        self.verdict = verdict
        self.decided_by, self.reason, self.decided_at = (by, reason, timezone.now()) if verdict else (None, "", None)


class AttestationEvent(models.Model):
    """One line of a round's history. `note` is a marker's comment or the committee's reason."""

    class Kind(models.TextChoices):
        SIGNED = "signed"
        NOT_RIGHT = "not_right"
        ASKED_AGAIN = "asked_again"
        OWN_MARKER = "own_marker"
        CARRIED_OVER = "carried_over"
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"
        REOPENED = "reopened"

    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="attestation_events")
    kind = models.CharField(max_length=12, choices=Kind)
    by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    guest_name = models.CharField(max_length=100, blank=True)
    note = models.CharField(max_length=LONGEST_COMMENT, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        sentences: dict[str, str] = {
            self.Kind.SIGNED: _("Signed by %(name)s"),
            self.Kind.NOT_RIGHT: _("%(name)s said that it is not right"),
            self.Kind.ASKED_AGAIN: _("What was said of the round lapsed, because it was corrected"),
            self.Kind.OWN_MARKER: _("The signature lapsed, because a merge showed that it was the golfer's own"),
            self.Kind.CARRIED_OVER: _("Took over what had been said of another record of this round"),
            self.Kind.ACCEPTED: _("Accepted by %(name)s"),
            self.Kind.DISMISSED: _("Dismissed by %(name)s"),
            self.Kind.REOPENED: _("The committee's decision was taken back by %(name)s"),
        }
        name = self.by.name if self.by else _("%(name)s (no account)") % {"name": self.guest_name}
        return sentences[self.kind] % {"name": name}
