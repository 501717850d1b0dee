"""A large change marks the handicaps that it reaches. Wherever the work then stops, no old figure passes for right.

A test's transaction never commits, so each change stops at its marks, as it would if the site were killed there.
"""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import merge_members
from clubhouse.member_data.details import save_details
from clubhouse.models import Notice, Tee
from clubhouse.services import upkeep
from clubhouse.services.notices.silence import telling_nothing_again
from handicaps.files import handicaps
from handicaps.models import Adjustment, Round, RoundChange, Standing
from handicaps.services import corrections, policies, records, replays, rounds, standings
from handicaps.services.records import EVER, club_system, handicap_on, record_of
from handicaps.systems.policies import parse_policy
from matches.models import Stage
from matches.services.competition import morning_handicaps, planning, roster, running
from matches.services.competition.entry_handicaps import own_handicaps
from tests import build
from tests.background import AS_A_BROWSER, finished, run_jobs
from tests.build import days_ago
from tests.matches import days
from tests.pages import fields, submit, text, texts


@pytest.fixture
def club(cast, monkeypatch):
    """Ann has 20.0 from 25 rounds, Bob 18.0 from three, and every change counts as large."""
    rounds.add_rounds([build.draft(cast.ann, cast.white, 92, ago) for ago in range(25, 0, -1)])
    rounds.add_rounds([build.draft(cast.bob, cast.white, 90 + 2 * ago, ago) for ago in (3, 2, 1)])
    monkeypatch.setattr(standings, "FEW_ROUNDS", 0)
    monkeypatch.setattr(standings, "_FEW_MEMBERS", 1)
    return cast


@pytest.fixture
def replayed(monkeypatch):
    """Each replay's member and number of rounds, and whether it was in a transaction."""
    seen, depth, replay = [], len(connection.atomic_blocks), records._replay

    def spy(member, system, start, played, *others):
        seen.append((member.name, len(played), len(connection.atomic_blocks) > depth))
        return replay(member, system, start, played, *others)

    monkeypatch.setattr(records, "_replay", spy)
    return seen


def marked():
    return list(Standing.objects.exclude(replay_from=None).order_by("pk").values_list("member__name", flat=True))


def assert_right_or_marked():
    for standing in Standing.objects.filter(replay_from=None):
        [whole] = records.records_of([standing.member], club_system())
        assert (standing.handicap, standing.rounds) == (whole.record.handicap, len(whole.rounds))


def mistype(club):
    Tee.objects.filter(pk=club.white.pk).update(rating=Decimal("70.0"))
    return Tee.objects.get(pk=club.white.pk)


def correct_tee(club):
    tee = mistype(club)
    seen = corrections.plan_correction(tee, EVER).fingerprint
    return corrections.apply_correction(tee=tee, since=EVER, fingerprint=seen, by=club.carol)


def test_a_pcc_replays_only_who_played_and_only_from_their_checkpoint(club, replayed):
    build.decision(club.carol, "pcc", "3", ago=10, course=club.white.course)
    assert (marked(), replayed) == (["Ann Lee"], [])
    assert run_jobs() == 1
    assert (marked(), replayed) == ([], [("Ann Lee", 20, False)])
    assert build.handicap_of(club.ann) == "19.6"


def test_the_work_is_done_as_soon_as_the_change_commits(club, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        policies.choose_system(system=parse_policy("classic"))
    assert (marked(), build.handicap_of(club.ann)) == ([], "19.2")


def test_a_golfer_who_posts_while_the_club_is_marked_waits_only_for_her_own(club, django_capture_on_commit_callbacks):
    correct_tee(club)
    with django_capture_on_commit_callbacks(execute=True):
        build.post(club.ann, club.white, 92, ago=0)
    assert marked() == ["Bob Young"]
    assert_right_or_marked()


def test_the_download_of_many_marked_handicaps_is_made_by_a_job(club, signed_in, monkeypatch):
    monkeypatch.setattr(handicaps, "_MOST_ROUNDS_WHILE_WAITING", 27)
    correct_tee(club)
    ann = signed_in(club.ann)
    assert b"Ann Lee,22.0" in finished(ann, ann.get("/export/handicaps/", headers=AS_A_BROWSER)).getvalue()


def test_a_competition_replays_marked_entrants_before_it_takes_the_lock(club, replayed, monkeypatch):
    competition = days.create(club.carol, club.white, [club.ann, club.bob])
    monkeypatch.setattr(morning_handicaps, "_MOST_REPLAYED_UNDER_LOCK", 1)
    marks, work_ahead = [lambda: correct_tee(club)], roster.HandicapsAhead

    def marked_just_afterwards(*arguments):
        ahead = work_ahead(*arguments)
        if marks:
            marks.pop()()
        return ahead

    monkeypatch.setattr(roster, "HandicapsAhead", marked_just_afterwards)
    days.draw(competition, club.carol)
    running.start_play(competition_id=competition.pk, by=club.carol)
    assert [entry.handicap for entry in competition.entries.all()] == [Decimal(22), Decimal(20)]
    first = Stage.objects.get()
    first.played_on = days_ago(-1)
    planning.save_round(competition_id=competition.pk, draft=first, by=club.carol)
    assert replayed == [("Ann Lee", 25, False), ("Bob Young", 3, False)] * 3


@pytest.mark.parametrize(
    ("policy", "field", "value", "replays_her"),
    [
        ("whs", "email", "new@example.org", False),
        ("whs", "gender", "F", False),
        ("usga", "gender", "F", True),
        ("whs", "starting_handicap", Decimal("9.0"), True),
    ],
)
def test_saving_a_member_replays_only_if_the_system_reads_what_changed(club, policy, field, value, replays_her):
    club.ann.gender = "M"
    save_details(member=club.ann, fields=["gender"])
    policies.choose_system(system=parse_policy(policy))
    run_jobs()
    setattr(club.ann, field, value)
    save_details(member=club.ann, fields=[field])
    assert marked() == ["Ann Lee"] * replays_her


def test_no_reader_takes_a_marked_figure_for_right(club, signed_in):
    competition = days.create(club.carol, club.white, [club.ann])
    correct_tee(club)
    assert (marked(), build.handicap_of(club.ann)) == (["Ann Lee", "Bob Young"], "20.0")
    ann = signed_in(club.ann)
    for address in ("/members/", "/members/?sort=handicap", "/handicaps/", "/handicaps/?sort=handicap"):
        [row] = [row for row in texts(ann.get(address), "tbody tr") if "Ann Lee" in row]
        assert "Being worked out" in row, address
        assert "20.0" not in row, address
    for address in ("/", f"/members/{club.ann.pk}/handicap/"):
        page = text(ann.get(address))
        assert ("22.0" in page, "20.0" in page) == (True, False), address
    assert "An index of 22.0 gives" in text(ann.get(f"/members/{club.ann.pk}/course-handicap/"))
    assert [row["handicap"] for row in build.export("handicaps") if row["member"] == "Ann Lee"] == ["22.0"]
    assert handicap_on(club.ann, days_ago(0), club_system()) == 22
    assert [handicap for _entry, handicap in own_handicaps(competition.entries.all(), days_ago(0))] == [22]
    assert record_of(club.ann).record.state == record_of(club.ann, since=EVER).record.state


def test_a_round_posted_on_a_marked_record_finishes_it_and_tells_both(club, signed_in, monkeypatch):
    correct_tee(club)
    monkeypatch.setattr(standings, "FEW_ROUNDS", 100)
    build.post(club.ann, mistype(club), 86, ago=0)
    assert marked() == ["Bob Young"]
    assert_right_or_marked()
    [notice] = Notice.objects.filter(member=club.ann, read_at=None)
    assert (notice.facts["before"], notice.facts["after"]) == ("20.0", "21.3")
    assert [cause["kind"] for cause in notice.facts["causes"]] == ["tee_correction", "round"]


def test_a_second_change_keeps_the_earlier_day_and_both_causes(club):
    for ago in (24, 2):
        build.decision(club.carol, "pcc", "1", ago=ago, course=club.white.course)
    standing = Standing.objects.get(member=club.ann)
    assert (standing.replay_from, len(standing.causes)) == (days_ago(24), 2)


class Killed(BaseException):
    pass


def kill_at_each_write(work, look):
    """Begin the work again and again, letting it get one write further each time, until it ends."""
    allowed = writes = 0

    def count_and_kill(execute, sql, *details):
        nonlocal writes
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            writes += 1
            if writes > allowed:
                raise Killed
        return execute(sql, *details)

    while True:
        try:
            with connection.execute_wrapper(count_and_kill):
                return work()
        except Killed:
            allowed, writes = allowed + 1, 0
        finally:
            look()


def test_a_kill_at_any_write_loses_no_figure_and_no_notice(club, monkeypatch):
    monkeypatch.setattr(standings, "MEMBERS_AT_ONCE", 1)

    tee = mistype(club)
    seen = corrections.plan_correction(tee, EVER).fingerprint
    states = set()

    def look():
        assert_right_or_marked()
        [rating] = set(Round.objects.values_list("rating", flat=True))
        states.add((rating, RoundChange.objects.count(), len(marked()), Notice.objects.count()))

    kill_at_each_write(lambda: corrections.apply_correction(tee=tee, since=EVER, fingerprint=seen, by=club.carol), look)
    kill_at_each_write(lambda: upkeep.recalculate(stale_only=True), look)
    assert states == {(72, 0, 0, 0), (70, 28, 2, 0), (70, 28, 1, 1), (70, 28, 0, 2)}


def test_a_round_posted_during_the_catching_up_counts(club, monkeypatch):
    correct_tee(club)
    replay, posted = standings._replayed, []

    def replay_then_post(*arguments):
        worked_out = replay(*arguments)
        if not posted:
            posted.append(build.post(club.ann, club.white, 80, ago=0))
        return worked_out

    monkeypatch.setattr(standings, "_replayed", replay_then_post)
    upkeep.recalculate(stale_only=True)
    assert (marked(), Standing.objects.get(member=club.ann).rounds) == ([], 26)
    assert_right_or_marked()


def test_a_restore_finishes_the_figures_and_tells_nothing_again(club):
    correct_tee(club)
    with telling_nothing_again():
        upkeep.recalculate(stale_only=True)
    assert (marked(), Notice.objects.count()) == ([], 0)


def test_merging_long_records_replays_nothing_under_the_lock(club, replayed):
    merge_members(kept=club.bob, gone=club.ann, by=club.admin)
    assert (marked(), [name for name, _rounds, in_transaction in replayed if in_transaction]) == (["Bob Young"], [])
    run_jobs()
    assert Standing.objects.get(member=club.bob).rounds == Round.objects.count()
    assert_right_or_marked()


class TestWhileACorrectionIsPlanned:
    def correct_with(self, club, monkeypatch, meanwhile):
        tee, plan, plans = mistype(club), corrections.plan_correction, []
        seen = plan(tee, EVER).fingerprint

        def plan_and_then(*arguments):
            plans.append(plan(*arguments))
            if len(plans) == 1:
                meanwhile(tee)
            return plans[-1]

        monkeypatch.setattr(corrections, "plan_correction", plan_and_then)
        corrections.apply_correction(tee=tee, since=EVER, fingerprint=seen, by=club.carol)
        return len(plans)

    def test_a_round_with_the_right_figures_holds_nothing_up(self, club, monkeypatch):
        assert self.correct_with(club, monkeypatch, lambda tee: build.post(club.bob, tee, 90, ago=0)) == 1
        assert set(Round.objects.values_list("rating", flat=True)) == {70}

    @pytest.mark.parametrize("change", ["post with the old figures", "delete"])
    def test_nothing_unseen_is_changed(self, club, monkeypatch, change):
        def meanwhile(tee):
            if change == "delete":
                rounds.delete_round(round_id=Round.objects.first().pk, by=club.carol)
            else:
                build.post(club.bob, club.white, 90, ago=0)

        with pytest.raises(Refusal, match="have changed since that list was shown"):
            self.correct_with(club, monkeypatch, meanwhile)
        assert set(Round.with_deleted.values_list("rating", flat=True)) == {72}


class TestShowingWhoWouldMove:
    def pcc(self, club):
        return {"course": club.white.course_id, "date": days_ago(1), "amount": 2, "reason": "<Gale>", "step": "preview"}

    def test_a_pcc_and_its_reversal(self, club, signed_in):
        carol = signed_in(club.carol)
        shown = submit(carol, "/decisions/pcc/", **self.pcc(club))
        moves = ["Bob Young 18.0 16.0 down 2.0", "Ann Lee 20.0 19.8 down 0.2"]
        assert (texts(shown, "#forecast tbody tr"), Adjustment.objects.count()) == (moves, 0)
        again = carol.post("/decisions/pcc/", fields(shown) | {"step": "change"})
        assert (fields(again)["reason"], Adjustment.objects.count()) == ("<Gale>", 0)
        done = carol.post("/decisions/pcc/", fields(shown), follow=True)
        assert "2 handicaps moved: Ann Lee 20.0 to 19.8, Bob Young 18.0 to 16.0." in text(done)
        shown = carol.get(f"/decisions/{Adjustment.objects.get().pk}/reverse/")
        assert texts(shown, "#forecast tbody tr") == ["Bob Young 16.0 18.0 up 2.0", "Ann Lee 19.8 20.0 up 0.2"]

    def test_a_pcc_that_would_be_refused_has_no_preview(self, club, signed_in):
        typed = self.pcc(club) | {"date": days_ago(0) + timedelta(9)}
        page = submit(signed_in(club.carol), "/decisions/pcc/", **typed)
        assert (texts(page, "#forecast"), len(texts(page, ".invalid-feedback"))) == ([], 1)

    def test_a_change_of_system(self, club, signed_in):
        admin = signed_in(club.admin)
        shown = submit(admin, "/handicaps/system/", system="usga", step="preview")
        assert texts(shown, "#forecast tbody tr") == ["Bob Young 18.0 –", "Ann Lee 20.0 19.2 down 0.8"]
        assert club_system().policy == "whs"
        assert "The club now uses" in text(admin.post("/handicaps/system/", fields(shown), follow=True))
        assert club_system().policy == "usga"


class TestInTheBackground:
    @pytest.fixture(autouse=True)
    def everything_is_long(self, monkeypatch):
        monkeypatch.setattr(replays, "MOST_ROUNDS_WHILE_WAITING", 0)

    def test_a_correction_and_its_preview(self, club, signed_in):
        carol, address = signed_in(club.carol), f"/courses/tees/{mistype(club).pk}/correct/"
        typing = carol.get(f"{address}?since={days_ago(40)}", headers={"HX-Request": "true"})
        assert texts(typing, "#results a") == ["Show what would change"]
        shown = finished(carol, carol.get(address, headers=AS_A_BROWSER))
        waiting = carol.post(address, fields(shown, "form[method=post]"), headers=AS_A_BROWSER)
        assert not RoundChange.objects.exists()
        done = carol.get(finished(carol, waiting)["Location"])
        assert "Corrected: 28 rounds. 2 handicaps moved: Ann Lee 20.0 to 22.0" in text(done)

    def test_a_pcc_and_its_preview(self, club, signed_in):
        carol, typed = signed_in(club.carol), TestShowingWhoWouldMove().pcc(club)
        form = fields(carol.get("/decisions/pcc/")) | typed
        shown = finished(carol, carol.post("/decisions/pcc/", form, headers=AS_A_BROWSER))
        waiting = carol.post("/decisions/pcc/", fields(shown), headers=AS_A_BROWSER)
        assert not Adjustment.objects.exists()
        assert "2 handicaps moved" in text(carol.get(finished(carol, waiting)["Location"]))
        assert Adjustment.objects.count() == 1
