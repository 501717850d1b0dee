"""Short ways to ask for markers, and to sign, register and decide, always through the services."""

from clubhouse.models import Member, Role
from handicaps.models import Attestation, Round
from handicaps.rules.attestation import Requirement
from handicaps.services.markers.club_rules import MarkerRules, choose_marker_rules
from handicaps.services.markers.following import digest_of
from handicaps.services.markers.registering import register_round
from handicaps.services.markers.signatures import MarkersAnswer, Signer
from handicaps.services.markers.signing import answer_as_marker, name_marker
from handicaps.services.markers.verdicts import Ticked, as_listed, give_verdict
from tests import build

OFF, LISTED, NEEDED = Requirement


def ask_for(marker=OFF, registration=OFF):
    choose_marker_rules(rules=MarkerRules(marker, registration), by=Member.objects.get(role=Role.ADMIN))


def attestation(played):
    return Attestation.objects.get(round=played.pk)


def hold(played):
    return Round.with_deleted.get(pk=played.pk).hold


def link(played):
    return f"/m/{attestation(played).key}/"


def name(played, marker):
    name_marker(round_id=played.pk, marker=marker, by=played.member)


def sign(played, marker, objection=""):
    """`marker` is a member, or the name of somebody with no account. Either comes by the link."""
    now = attestation(played)
    signer = Signer(None, marker, now.key) if isinstance(marker, str) else Signer(marker, key=now.key)
    answer_as_marker(
        round_id=played.pk, answer=MarkersAnswer(not objection, digest_of(now.round), objection), signer=signer
    )


def tick(played):
    return f"{played.pk}:{as_listed(attestation(played))}"


def decide(by, verdict, *rounds, reason="Agreed"):
    ticked = Ticked({each.pk: as_listed(attestation(each)) for each in rounds})
    give_verdict(ticked=ticked, verdict=verdict, reason=reason, by=by)


def register(member, tee, ahead=0):
    return register_round(member=member, day=build.days_ago(-ahead), course=tee and tee.course, by=member)[0]
