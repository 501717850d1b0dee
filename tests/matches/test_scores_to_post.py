"""Keying a competition's scores into the national system: the page, its ticks, and the export."""

import csv
import io
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.member_data.changes import merge_members
from clubhouse.models import Member
from handicaps.models import OfficialIndex
from matches.models import NationalPosting
from matches.services.competition import national_scoring
from matches.services.competition.closing import reopen_competition
from tests import build
from tests.build import export
from tests.clubhouse.test_member_data import unzipped
from tests.matches import days, games
from tests.matches.test_exceptional_four_balls import four_ball
from tests.pages import fields, submit, text, texts
from tests.regions import play_in

# On a par 4 of stroke index 1 she takes 9, and she picks up on a par 3 of stroke index 3.
ANNS = [9, 5, 0, *[5] * 15]
ALL = "#left-to-post form"


@pytest.fixture
def medal(cast):
    Member.objects.filter(pk=cast.ann.pk).update(national_id="0055501")
    days.give_handicap(cast.bob, "10.0")
    OfficialIndex.objects.create(member=cast.ann, day=build.days_ago(9), index=Decimal("20.0"))
    competition = days.create(
        cast.carol, cast.white, [cast.bob, cast.ann, "Gil"], "stableford", ago=1, handicap_limit=2
    )
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: [5] * 18, 2: ANNS, 3: [4] * 18})
    days.close(competition, cast.carol)
    return competition


def address(competition):
    return f"/competitions/{competition.pk}/scores-to-post/"


def statuses():
    return {row["player"]: row["status"] for row in export("scores-to-post", "--show", "all")}


def correct_bobs_first_hole(medal, by):
    reopen_competition(competition_id=medal.pk, by=by)
    days.send(days.cards(medal)[0], games.edit("1", 0, 6, saw=5))
    days.close(medal, by)


@pytest.mark.parametrize("most_days", [10, 0])
def test_the_export_adjusts_by_the_official_index_and_not_the_competitions_limit(medal, monkeypatch, most_days):
    monkeypatch.setattr(national_scoring, "_MOST_DAYS_LOOKED_UP", most_days)
    ann, bob = export("scores-to-post", "--competition", "Spring Cup")
    expected = {"player": "Ann Lee", "national_id": "0055501", "date": str(build.days_ago(1)), "course": "Heath"}
    expected |= {"tee": "White", "rating": "72.0", "slope": "113", "h1": "9", "h3": "x", "picked_up": "3"}
    # The limits are 4 + 2 + 2 and 3 + 2 + 1, and the other sixteen holes are fives.
    expected |= {"gross": "", "adjusted": "94", "index": "20.0", "index_from": "official", "status": "to post"}
    assert ann.items() >= expected.items()
    assert (bob["gross"], bob["adjusted"], bob["index"], bob["index_from"]) == ("90", "90", "10.0", "club")


def test_only_an_admins_download_has_national_ids(cast, medal, signed_in):
    assert signed_in(cast.ann).get("/export/scores-to-post/").status_code == 403
    for who, national_id in ((cast.carol, None), (cast.admin, "0055501")):
        content = signed_in(who).get("/export/scores-to-post/").getvalue().decode("utf-8-sig")
        assert next(csv.DictReader(io.StringIO(content))).get("national_id") == national_id


def test_ticking_one_and_then_all_and_taking_one_back(cast, medal, signed_in):
    carol, desk = signed_in(cast.carol), f"/competitions/{medal.pk}/organise/"
    page = carol.get(address(medal))
    assert all(each in texts(page, ".slip")[0] for each in ("0055501", "72.0 / 113", "Adjusted gross 94"))
    assert "Gil" in text(page, ".not-for-posting")
    assert "2 scores are left" in text(carol.get(desk), "#left-to-post")
    first = fields(page, ".slip form")
    answer = carol.post(address(medal), first, headers={"HX-Request": "true"})
    assert "Posted by Carol Diaz on" in text(answer, ".slip")
    assert "1 score is left" in text(answer, "#left-to-post")
    assert [row["player"] for row in export("scores-to-post")] == ["Bob Young"]
    # The page was opened before Ann's was ticked, which stays Carol's.
    assert "1 score is ticked." in text(signed_in(cast.admin).post(address(medal), fields(page, ALL), follow=True))
    assert [row["ticked_by"] for row in export("scores-to-post", "--show", "all")] == ["Carol Diaz", "Dave Abbot"]
    assert not texts(carol.get(desk), "#left-to-post")
    assert "1 tick is taken back." in text(submit(carol, address(medal), ".slip form"))
    assert statuses() == {"Ann Lee": "to post", "Bob Young": "posted"}


def test_ticking_them_all_by_mistake_takes_one_press_to_put_right(cast, medal, signed_in):
    carol = signed_in(cast.carol)
    assert "Untick the last 2" in text(submit(carol, address(medal), ALL))
    assert "2 ticks are taken back." in text(submit(carol, address(medal), ALL))
    assert set(statuses().values()) == {"to post"}


def test_a_corrected_score_is_to_be_posted_again(cast, medal, signed_in):
    carol = signed_in(cast.carol)
    submit(carol, address(medal), ALL)
    correct_bobs_first_hole(medal, cast.carol)
    assert statuses() == {"Ann Lee": "posted", "Bob Young": "post again"}
    assert "1 has changed since it was posted" in text(carol.get(f"/competitions/{medal.pk}/organise/"))
    assert "Hole 1 was 5, and is now 6." in texts(carol.get(address(medal)), ".slip")[0]
    submit(carol, address(medal), ALL)
    assert set(statuses().values()) == {"posted"}


def test_a_score_that_changed_since_it_was_seen_is_not_ticked(cast, medal, signed_in):
    carol = signed_in(cast.carol)
    seen = fields(carol.get(address(medal)), ALL)
    correct_bobs_first_hole(medal, cast.carol)
    assert "1 score has changed since you saw it" in text(carol.post(address(medal), seen, follow=True))
    assert statuses() == {"Ann Lee": "posted", "Bob Young": "to post"}


def test_a_posted_score_that_no_longer_counts_is_to_be_taken_out(cast, medal, signed_in):
    carol = signed_in(cast.carol)
    submit(carol, address(medal), ALL)
    reopen_competition(competition_id=medal.pk, by=cast.carol)
    assert set(statuses().values()) == {"posted"}
    days.mark(medal, cast.carol, 1, "disqualified")
    days.close(medal, cast.carol)
    assert statuses()["Bob Young"] == "take out"
    assert "Taken out by Carol Diaz" in text(submit(carol, address(medal), ".slip form"))
    assert export("scores-to-post") == []


def test_before_closing_only_finished_rounds_are_offered_and_a_nine_is_a_nine(cast):
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob])
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: [5] * 18, 2: [None] * 9 + [5] * 9})
    assert list(statuses()) == ["Ann Lee"]
    days.close(competition, cast.carol)
    bob = export("scores-to-post")[1]
    assert (bob["holes"], bob["h1"], bob["h10"], bob["rating"], bob["gross"]) == ("9", "", "5", "36.0", "45")


def test_a_competition_that_does_not_count_has_nothing_to_post(cast, signed_in):
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob], counts_for_handicaps=False)
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: [5] * 18})
    assert statuses() == {}
    assert "does not count for handicaps" in text(signed_in(cast.carol).get(address(competition)), ".not-for-posting")


def test_ticks_follow_a_merge_and_are_in_the_download(cast, medal, signed_in):
    submit(signed_in(cast.carol), address(medal), ALL)
    kept = build.member("Robert Young")
    merge_members(kept=kept, gone=cast.bob, by=cast.admin)
    assert statuses() == {"Ann Lee": "posted", "Robert Young": "posted"}
    download = unzipped(signed_in(kept).get(f"/members/{kept.pk}/data/").getvalue())
    assert "Carol Diaz" in str(download["scores-posted-nationally.csv"])
    assert NationalPosting.objects.count() == 2


def test_the_pages_queries_do_not_grow_with_the_field(cast, signed_in):
    carol, counts = signed_in(cast.carol), []
    for size in (2, 8):
        field = [build.member(f"Player {size} {n}", password=None) for n in range(size)]
        competition = days.create(cast.carol, cast.white, field, ago=2)
        days.draw(competition, cast.carol)
        days.score(competition, cast.carol, {n + 1: [5] * 18 for n in range(size)})
        days.close(competition, cast.carol)
        submit(carol, address(competition), ALL)
        with CaptureQueriesContext(connection) as queries:
            assert len(texts(carol.get(address(competition)), ".slip")) == size
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_most_likely_score_stands_in_for_a_pick_up(cast, signed_in):
    play_in("usa")
    competition = days.create(cast.carol, cast.white, [cast.ann], "stableford")
    [card] = days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: [0, *[5] * 17]})
    submit(signed_in(cast.carol), address(competition), ALL)
    days.send(card, games.edit(field="likely", value=6))
    [ann] = export("scores-to-post")
    assert (ann["h1"], ann["likely_scores"], ann["adjusted"], ann["status"]) == ("x", "h1=6", "91", "post again")
    assert "Hole 1 was x, and is now x (6)." in text(signed_in(cast.carol).get(address(competition)), ".slip")


def test_only_an_exceptional_four_ball_score_is_posted_where_that_is_the_rule(cast, signed_in):
    competition = four_ball(cast)
    [ann] = export("scores-to-post")
    assert (ann["player"], ann["h1"], ann["gross"], ann["adjusted"]) == ("Ann Lee", "", "", "80")
    page = signed_in(cast.carol).get(address(competition))
    assert "Adjusted gross 80 An exceptional four-ball score." in text(page, ".slip")
    assert "Bob Young" in text(page, ".not-for-posting")


def test_a_course_of_fourteen_holes_has_nothing_to_post_but_one_of_nine_has(cast, signed_in):
    for tee, player, holes in ((cast.nine, cast.bob, 9), (cast.fourteen, cast.ann, 14)):
        competition = days.create(cast.carol, tee, [player])
        days.draw(competition, cast.carol)
        days.score(competition, cast.carol, {1: [5] * holes})
    assert statuses() == {"Bob Young": "to post"}
    assert "this number of holes" in text(signed_in(cast.carol).get(address(competition)), ".not-for-posting")
