"""The sample club asks for markers and registration, in the way that moves nobody's handicap."""

from datetime import timedelta

from clubhouse import sample
from clubhouse.models import Club, Course, Member
from handicaps.models import Attestation, Registration, Round
from handicaps.rules.attestation import Requirement
from handicaps.services.markers.club_rules import MarkerRules, choose_marker_rules
from handicaps.services.markers.following import asked_of, digest_of
from handicaps.services.markers.signatures import MarkersAnswer, Signer
from handicaps.services.markers.signing import answer_as_marker, name_marker


def add_markers() -> None:
    """It comes after the rest of the club, so that the games which were played before it are left as they are."""
    if Attestation.objects.exists():
        return
    members = Member.objects.in_bulk(field_name="username")
    admin = members["maggie.thorne"]
    choose_marker_rules(rules=MarkerRules(Requirement.LISTED, Requirement.LISTED), by=admin)
    club = Club.current()
    waiting, signed, queried = (
        _latest_round_asked(members[username], club) for username in ("priya.raman", "ann.ashdown", "nadia.sorensen")
    )
    name_marker(round_id=waiting.round_id, marker=admin, by=waiting.round.member)
    _answer(signed, Signer(guest_name="Jo Visitor", key=signed.key))
    _answer(queried, Signer(members["colin.birkett"], key=queried.key), objection="I have a 7 on the 12th.")
    course = Course.objects.filter(name=sample.HEATH).first()
    Registration.objects.create(member=members["priya.raman"], day=club.today() - timedelta(2), course=course)


def _latest_round_asked(member: Member, club: Club) -> Attestation:
    asked = asked_of(Round.objects.filter(member=member, source=Round.Source.IMPORTED).latest("played_on"), club)
    assert asked
    asked.save()
    return asked


def _answer(asked: Attestation, signer: Signer, objection: str = "") -> None:
    answer = MarkersAnswer(is_right=not objection, seen=digest_of(asked.round), comment=objection)
    answer_as_marker(round_id=asked.round_id, answer=answer, signer=signer)
