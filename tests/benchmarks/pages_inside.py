"""Run inside each club of the pages benchmark, through `Installation.call`."""

from datetime import time

from clubhouse.models import Member, Tee
from handicaps.models import OfficialIndex
from handicaps.rules.attestation import Requirement
from handicaps.services.markers.club_rules import MarkerRules, choose_marker_rules
from matches.services.access import Scorer
from matches.services.competition.groups import Draw
from matches.services.finishing import finish_card
from tests import build
from tests.build import PARS
from tests.matches import days, games
from tests.matches.big_day import sessions


def prepare(players):
    """A past game for every second member, and today's competition with ten holes played."""
    members, tee = list(Member.objects.all()), Tee.objects.with_card().get()
    organiser = build.member("Olive Organiser", role="committee")
    for pair in zip(members[::2], members[1::2], strict=True):
        card = games.start(tee, pair)
        games.score(card, {"1": PARS[:2]})
        finish_card(card_id=card.pk, store_for=(), scorer=Scorer(organiser))
    _follow_the_national_body(members)
    competition = days.create(organiser, tee, members[:players], "stableford", division_tops=["18.0"])
    cards = days.draw(competition, organiser, Draw(time(8)))
    days.score(competition, organiser, {n: [par + n % 3 for par in PARS[:10]] for n in range(1, players + 1)})
    me, card = members[0], next(card for card in cards if "1" in card.balls)
    return {"member": me.pk, "session": sessions([me])[0], "card": card.pk, "competition": competition.pk}


def _follow_the_national_body(members):
    """A year of weekly indexes, markers and registration: each adds to what a member's pages must read."""
    weeks = [build.days_ago(7 * week + 1) for week in range(50)]
    OfficialIndex.objects.bulk_create(
        OfficialIndex(member=member, day=day, index=member.pk % 25 + week % 4)
        for member in members
        for week, day in enumerate(weeks)
    )
    admin = build.member("Adam Admin", role="admin")
    choose_marker_rules(rules=MarkerRules(Requirement.LISTED, Requirement.LISTED), by=admin)
