"""An organiser's change to a large field holds the write lock only briefly."""

from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.models import Member
from clubhouse.services.members import save_members
from handicaps.services import playing_off
from matches.models import Competition, Entry
from matches.services.competition import planning, roster, running
from matches.views.competition import effects
from tests import build
from tests.background import AS_A_BROWSER, finished
from tests.matches import days
from tests.pages import fields


def test_queries_do_not_grow_with_the_field(cast):
    members = [Member(name=f"Player {number}") for number in range(24)]
    save_members(members)
    for member in members:
        # So each one's handicap on the competition's day needs a replay.
        build.post(member, cast.white, 90, ago=1)

    def queries_for(players):
        with CaptureQueriesContext(connection) as queries:
            day = days.create(cast.carol, cast.white, members[:players], ago=2)
            days.draw(day, cast.carol)
            days.draw(day, cast.carol, days.IN_TWOS)
            running.prepare_cards(competition_id=day.pk, number=1, by=cast.carol)
            planning.change_competition(competition_id=day.pk, terms={"allowance": 50}, by=cast.carol)
            running.start_play(competition_id=day.pk, by=cast.carol)
        return len(queries)

    assert queries_for(8) == queries_for(24)


@pytest.fixture
def entered_late(cast):
    """Ann and Bob had handicaps of 18 that morning, and have both played since."""
    for member in (cast.ann, cast.bob):
        build.post_daily(member, cast.white, [92, 92, 92], last=4)
        build.post(member, cast.white, 82, ago=1)
    return days.create(cast.carol, cast.white, [cast.ann, cast.bob], ago=2)


def test_only_a_record_that_changed_meanwhile_is_replayed_under_the_lock(entered_late, cast, monkeypatch):
    lock_competition, plan_replays, steps = roster.lock_competition, playing_off.plan_replays, []

    def lock_after_a_round_arrives(*arguments, **options):
        build.post(cast.bob, cast.white, 88, ago=3)
        steps.append("lock")
        return lock_competition(*arguments, **options)

    def note_replays(members, *rest):
        steps.append(sorted(member.name for member in members))
        return plan_replays(members, *rest)

    monkeypatch.setattr(roster, "lock_competition", lock_after_a_round_arrives)
    monkeypatch.setattr(playing_off, "plan_replays", note_replays)
    running.start_play(competition_id=entered_late.pk, by=cast.carol)
    assert steps == [["Ann Lee", "Bob Young"], "lock", ["Bob Young"]]
    assert [entry.handicap for entry in Entry.objects.all()] == [Decimal(18), Decimal(15)]


def test_a_large_field_is_changed_and_drawn_in_the_background(day, cast, signed_in, monkeypatch):
    monkeypatch.setattr(effects, "_MOST_ROUNDS_WHILE_WAITING", 3)
    client = signed_in(cast.carol)

    def message_after(page, **changes):
        address = f"/competitions/{day.pk}/{page}/"
        form = fields(client.get(address, headers=AS_A_BROWSER)) | changes
        return client.get(finished(client, client.post(address, form, headers=AS_A_BROWSER))["Location"]).text

    assert "Changed the name" in message_after("change", name="Autumn Cup")
    assert Competition.objects.get().name == "Autumn Cup"
    assert "The draw is made" in message_after("rounds/1/draw", first="09:00")
    message_after("rounds/1", date=build.days_ago(-1).isoformat())
    assert days.cards(day)[0].played_on == build.days_ago(-1)
