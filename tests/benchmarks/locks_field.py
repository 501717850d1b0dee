"""The largest competition that there can usually be, ready to close. It runs in the club's own process."""

from datetime import time
from random import Random

from django.db import transaction
from django.db.models import F
from django.test import Client
from django.urls import reverse

from clubhouse.database.bulk import Batch
from clubhouse.models import Member, Tee
from matches.models import Card, Edit, Player
from matches.rules.edits import EditOutcome
from matches.services.competition import groups, running
from tests import build
from tests.matches import days

DRAW = groups.Draw(time(6), minutes_apart=6)


def ready_to_close(players=400, rounds=4, ago=0):
    """Stroke play among the club's first members, a round a day, ending `ago` days ago, with every score in.

    To close it, post an empty form to `close` with the cookie `sessionid` set to `session`.
    """
    organiser = Member.objects.filter(name="Olive Organiser").first() or build.member(
        "Olive Organiser", role="committee"
    )
    tee = Tee.objects.with_card().first()
    field = list(Member.objects.exclude(pk=organiser.pk).order_by("pk")[:players])
    competition = days.create(organiser, tee, field, ago=ago + rounds - 1)
    for number in range(2, rounds + 1):
        days.add_round(competition, organiser, tee, ago=ago + rounds - number)
    for number in range(1, rounds + 1):
        groups.make_draw(competition_id=competition.pk, number=number, draw=DRAW, by=organiser, chance=Random(number))
    running.start_play(competition_id=competition.pk, by=organiser)
    _score_every_hole(competition)
    client = Client()
    client.force_login(organiser, "clubhouse.signin.MemberBackend")
    return {
        "competition": competition.pk,
        "players": len(field),
        "rounds_to_post": len(field) * rounds,
        "session": client.cookies["sessionid"].value,
        "close": reverse("close-competition", args=[competition.pk]),
        "reopen": reverse("reopen-competition", args=[competition.pk]),
    }


@transaction.atomic
def _score_every_hole(competition):
    """Each score has its edit, as if a phone had sent it. Sending them would take minutes."""
    chance, edits = Random(5), []
    for player in Player.objects.filter(card__stage__competition=competition).order_by("pk"):
        scores = [max(1, round(par + 0.9 + chance.gauss(0, 0.9))) for par in player.pars]
        Player.objects.filter(pk=player.pk).update(scores=scores)
        edits += [
            Edit(
                token=f"{player.pk}-{slot}",
                card_id=player.card_id,
                player_id=player.pk,
                slot=slot,
                field=Edit.Field.SCORES,
                value=score,
                outcome=EditOutcome.APPLIED,
                phone="benchmark",
                sequence=slot,
            )
            for slot, score in enumerate(scores)
        ]
    Batch(Edit, edits).insert()
    Card.objects.filter(stage__competition=competition).update(version=F("version") + 1)
