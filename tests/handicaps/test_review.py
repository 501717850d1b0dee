"""The review's page and its export, and the timelines that are kept for them."""

import os
import shutil
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse.data_folder.kept_files import KeptFiles
from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services.members import save_members
from clubhouse.submissions.stale_edits import fingerprint
from handicaps.models import OfficialIndex, Round
from handicaps.services import kept_timelines, replays
from handicaps.services.adjustments import reverse
from handicaps.services.policies import choose_system
from handicaps.services.rounds import add_rounds, correct_round, delete_round
from handicaps.systems import DEFINITIONS
from handicaps.systems.policies import parse_policy
from tests import build, undoing
from tests.background import AS_A_BROWSER, finished
from tests.build import days_ago, export
from tests.handicaps import markers
from tests.matches import days
from tests.pages import fields, soup, text, texts

REVIEW = "/handicaps/review/"
NAMES = ".review-table tbody th"


@pytest.fixture
def carol(cast, signed_in):
    return signed_in(cast.carol)


@pytest.fixture
def kept_folder():
    return KeptFiles("timelines", fingerprint("whs")).folder


@pytest.fixture
def replayed(monkeypatch, kept_folder):
    """The names of those whose records the review has replayed."""
    names, real = [], kept_timelines.records_in_one_pass

    def noting(members, system):
        names.extend(member.name for member in members)
        return real(members, system)

    monkeypatch.setattr(kept_timelines, "records_in_one_pass", noting)
    return names


def history(who, tee, scores):
    add_rounds([build.draft(who, tee, score, len(scores) - n) for n, score in enumerate(scores)])


def row_of(who, *flags):
    [row] = [row for row in export("review", *flags) if row["member"] == who.name]
    return row


def test_flagged_members_come_first_with_their_working(cast, carol):
    history(cast.bob, cast.white, [82] * 20 + [102] * 20)
    history(cast.ann, cast.white, [92, 94, 96, 90])
    OfficialIndex.objects.create(member=cast.bob, day=days_ago(3), index=Decimal("19.1"))
    page, bob = carol.get(REVIEW), f"#member-{cast.bob.pk}"
    assert texts(page, NAMES) == ["Bob Young", "Ann Lee", "Dave Abbot", "Carol Diaz"]
    assert text(page, "#review-count") == "Flagged: 1 of 4 members. The flags are the club's own, and only advise."
    figures = texts(page, f"{bob} td.num")
    assert figures[1].startswith("19.1")
    assert [figures[0], *figures[2:]] == ["15.0 up 7.0", "10.0", "40", "38%", "–", "20.0 40 scores", "0", "7"]
    assert texts(page, f"{bob} .flags li") == ["Scores 7.2 worse than expected", "Held by the hard cap"]
    working = text(page, f"{bob} .steps")
    assert all(words in working for words in ("770.0 ÷ 37 = 20.81…", "7 ÷ √37 = 1.15…", "scores alone gave 30.0"))
    assert len(soup(page).select(f"{bob} .chart > svg circle")) == 40
    assert "had no handicap in this period" in text(page, f"#member-{cast.carol.pk} .steps")

    paper = carol.get(REVIEW, {"paper": 1})
    assert (len(texts(paper, NAMES)), texts(paper, ".flagged-member h2")) == (4, ["Bob Young"])
    assert text(paper, ".flagged-member .steps") == working


def test_the_working_of_very_many_prints_in_parts(cast, carol, monkeypatch):
    monkeypatch.setattr("handicaps.views.review._EXPLAINED_IN_ONE_PRINTOUT", 1)
    for who in (cast.ann, cast.bob):
        history(who, cast.white, [100, 100, 100, 88, 76])
    parts = [carol.get(REVIEW, {"paper": 1, "page": number}) for number in (1, 2)]
    shown = [(len(texts(part, NAMES)), texts(part, ".flagged-member h2")) for part in parts]
    assert shown == [(4, ["Ann Lee"]), (0, ["Bob Young"])]


def test_a_competitions_rounds_are_told_from_casual_ones(cast):
    history(cast.ann, cast.white, [92, 94, 96])
    competition = days.create(cast.carol, cast.white, [cast.ann])
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: [par + 1 for par in build.PARS]})
    days.close(competition, cast.carol)
    row = row_of(cast.ann)
    columns = ("competition_scores", "competition_average", "casual_scores", "casual_average")
    assert [row[name] for name in (*columns, "competition_against_casual")] == ["1", "18.0", "3", "22.0", "-4.0"]


@pytest.mark.parametrize("policy", [*DEFINITIONS, "classic h9", "league h9 m18"])
def test_every_system_agrees_with_the_handicap_list(cast, carol, policy):
    choose_system(system=parse_policy(policy))
    history(cast.ann, cast.white, [90, 99, 85, 93, 97, 88, 91, 95, 76])
    history(cast.bob, cast.nine, [45, 50, 41, 47, 44, 52, 43, 46, 48, 40, 49])
    build.member("Eve Newcomer", starting_handicap=Decimal("-1.2"))
    listed = {row["member"]: (row["handicap"], row["low_index"], row["rounds"]) for row in export("handicaps")}
    assert {row["member"]: (row["handicap"], row["low_index"], row["rounds"]) for row in export("review")} == listed
    page = carol.get(REVIEW)
    assert len(texts(page, NAMES)) == 5
    assert {int(cell["colspan"]) for cell in soup(page).select(".notes td")} == {len(texts(page, "thead th"))}
    assert ("Capped" in texts(page, "thead th")) == (policy == "whs")


def test_search_sort_and_paging_keep_the_ticks(cast, carol):
    save_members([Member(name=f"Player {n:02}", category="Junior" if n < 2 else "") for n in range(30)])
    build.member("Gone Away", is_active=False)
    history(cast.ann, cast.white, [92, 94, 96, 86])
    history(cast.bob, cast.white, [82, 84, 86, 90, 90])
    assert texts(carol.get(REVIEW, {"sort": "fall"}), NAMES)[:2] == ["Ann Lee", "Bob Young"]
    for sort in ("rise", "handicap", "rounds"):
        assert texts(carol.get(REVIEW, {"sort": sort}), NAMES)[:2] == ["Bob Young", "Ann Lee"]
    assert texts(carol.get(REVIEW, {"category": "Junior"}), NAMES) == ["Player 00", "Player 01"]
    assert "Nobody here is flagged" in text(carol.get(REVIEW, {"flagged": 1}), ".empty")
    for choice, listed in (({"q": "young"}, 1), ({"page": 2}, 9)):
        page = carol.get(REVIEW, choice | {"member": cast.ann.pk})
        assert (len(texts(page, NAMES)), fields(page)["member"]) == (listed, str(cast.ann.pk))
        assert text(page, "#ticked-elsewhere") == "1 member who is not on this page is ticked too."
    assert "member" not in fields(carol.get(REVIEW, {"member": cast.ann.pk, "untick": 1}))


def test_the_period_on_the_page_and_the_command_line(cast, carol, signed_in):
    for ago in (500, 400, 300, 10):
        build.post(cast.ann, cast.white, 90, ago)
    assert row_of(cast.ann)["rounds"] == "2"
    assert row_of(cast.ann, "--to", str(days_ago(300)))["rounds"] == "3"
    assert row_of(cast.ann, "--from", str(days_ago(500)))["rounds"] == "4"
    page = carol.get(REVIEW, {"from": days_ago(400), "to": days_ago(400)})
    download = soup(page).find("a", string="Download as CSV")["href"]
    assert f"Ann Lee,{days_ago(400)},{days_ago(400)}," in carol.get(download).getvalue().decode()
    assert signed_in(cast.ann).get(download).status_code == 403


@pytest.mark.parametrize(
    ("period", "field", "problem"),
    [
        ({"from": "2020-02-01", "to": "2020-01-01"}, "from", "cannot begin after it ends"),
        ({"to": "9999-12-31"}, "to", "is in the future"),
        ({"to": "0001-01-01"}, "to", "is before 1900"),
        ({"from": "March"}, "from", "like 2025-05-31"),
    ],
)
def test_a_bad_period_is_named(cast, carol, period, field, problem):
    page = carol.get(REVIEW, period | {"member": cast.ann.pk})
    assert problem in text(page, f"details[open] #div_id_{field}")
    assert fields(page).items() >= (period | {"member": str(cast.ann.pk)}).items()
    with pytest.raises(Refusal, match=f"--{field}: .*{problem}"):
        export("review", *(f"--{name}={day}" for name, day in period.items()))


def test_only_a_record_that_has_changed_is_replayed_and_no_figure_is_stale(cast, replayed, kept_folder, monkeypatch):
    history(cast.ann, cast.white, [92, 94, 96])
    export("review")

    def after_it():
        replayed.clear()
        return row_of(cast.ann)["handicap"], replayed

    assert after_it() == ("18.0", [])
    played = build.post(cast.ann, cast.white, 89, ago=0)
    assert after_it() == ("16.0", ["Ann Lee"])
    correct_round(round_id=played.pk, draft=build.draft(cast.ann, cast.white, 88, 0), by=cast.ann)
    assert after_it() == ("15.0", ["Ann Lee"])
    # A restore takes ids back, so another round can come to have the same one.
    Round.objects.filter(pk=played.pk).update(total=87, posted_at=F("posted_at") + timedelta(seconds=1))
    assert after_it() == ("14.0", ["Ann Lee"])
    delete_round(round_id=played.pk, by=cast.ann)
    assert after_it() == ("18.0", ["Ann Lee"])
    cut = build.decision(cast.carol, "adjust", -2, member=cast.ann)
    assert after_it() == ("16.0", ["Ann Lee"])
    reverse(adjustment_id=cut.pk, by=cast.carol, reason="Appeal")
    assert after_it() == ("18.0", ["Ann Lee"])
    (kept_folder / f"{cast.ann.pk}.json").write_text('{"made_from": "cut sh')
    (kept_folder / "999.json").write_text("{}")
    assert after_it() == ("18.0", ["Ann Lee"])
    assert not (kept_folder / "999.json").exists()
    monkeypatch.setattr(kept_timelines, "digest_of_code", lambda *apps: b"a later release")
    assert len(after_it()[1]) == Member.objects.count()
    build.decision(cast.carol, "pcc", 1, ago=3, course=cast.white.course)
    assert after_it()[0] == "17.0"
    choose_system(system=parse_policy("classic %100"))
    assert after_it()[0] == "20.0"


def test_a_round_that_needs_a_signature_is_a_score_once_it_has_one(cast):
    history(cast.ann, cast.white, [92, 94, 96])
    markers.ask_for(markers.NEEDED)
    played = build.post(cast.ann, cast.white, 88, ago=0)
    assert [row_of(cast.ann)[name] for name in ("rounds", "scores", "handicap")] == ["4", "3", "18.0"]
    markers.sign(played, "Gil Ray")
    assert [row_of(cast.ann)[name] for name in ("rounds", "scores", "handicap")] == ["4", "4", "15.0"]


def test_an_import_and_its_undoing_show_at_once(cast):
    history(cast.ann, cast.white, [92, 94, 96])
    assert row_of(cast.ann)["handicap"] == "18.0"
    build.load("rounds", f"member,date,course,tee,score\nAnn Lee,{days_ago(0)},Heath,White,88\n")
    assert row_of(cast.ann)["handicap"] == "15.0"
    undoing.undo(undoing.latest(), cast.admin)
    assert row_of(cast.ann)["handicap"] == "18.0"


def test_a_record_that_changes_while_it_is_replayed_is_not_kept(cast, monkeypatch, kept_folder):
    real = kept_timelines.records_in_one_pass

    def after_a_round(members, system):
        build.post(cast.ann, cast.white, 90)
        return real(members, system)

    monkeypatch.setattr(kept_timelines, "records_in_one_pass", after_a_round)
    export("review")
    assert [(kept_folder / f"{who.pk}.json").exists() for who in (cast.ann, cast.bob)] == [False, True]


def test_the_files_of_a_system_that_is_long_out_of_use_are_cleared(cast, kept_folder):
    old, recent = (kept_folder.with_name(name) for name in ("old", "recent"))
    for folder, ago in ((old, 61), (recent, 59)):
        folder.mkdir(parents=True)
        os.utime(folder, (0, (timezone.now() - timedelta(ago)).timestamp()))
    export("review")
    assert set(kept_folder.parent.iterdir()) == {kept_folder, recent}


def test_it_is_right_where_nothing_can_be_kept(cast, kept_folder):
    history(cast.ann, cast.white, [92, 94, 96])
    kept_folder.parent.touch()
    try:
        assert row_of(cast.ann)["handicap"] == "18.0"
    finally:
        kept_folder.parent.unlink()


def test_a_long_replay_goes_to_a_job_and_the_next_page_does_not(cast, carol, monkeypatch, kept_folder):
    monkeypatch.setattr(replays, "MOST_ROUNDS_WHILE_WAITING", 2)
    history(cast.ann, cast.white, [92, 94, 96])
    assert texts(finished(carol, carol.get(REVIEW, headers=AS_A_BROWSER)), NAMES)[0] == "Ann Lee"
    assert carol.get(REVIEW, {"sort": "rise", "from": days_ago(2)}, headers=AS_A_BROWSER).status_code == 200


def test_a_live_search_that_needs_a_long_replay_goes_to_the_whole_page(cast, carol, monkeypatch):
    monkeypatch.setattr(replays, "MOST_ROUNDS_WHILE_WAITING", 2)
    history(cast.ann, cast.white, [92, 94, 96])
    address, as_htmx = f"{REVIEW}?q=ann&member={cast.bob.pk}", {"HX-Request": "true"}
    assert carol.get(address, headers=as_htmx)["HX-Redirect"] == address
    finished(carol, carol.get(address, headers=AS_A_BROWSER))
    assert texts(carol.get(address, headers=as_htmx), NAMES) == ["Ann Lee"]


@pytest.mark.parametrize(
    ("scores", "explained"),
    [([82, *[92] * 11], "All of these scores are from that time"), ([82, *[94] * 21], "The 2 scores since then")],
)
def test_a_flag_that_rests_on_a_new_record_says_so(cast, carol, scores, explained):
    history(cast.ann, cast.white, scores)
    page, ann = carol.get(REVIEW), f"#member-{cast.ann.pk}"
    assert texts(page, f"{ann} .flags li")[0].endswith("worse than expected, on a new record")
    assert explained in text(page, f"{ann} .steps")
    assert row_of(cast.ann)["flags"] == "worse_than_expected"


def test_a_flat_number_of_queries_and_no_write(cast, carol, kept_folder):
    def queries_for(address):
        with CaptureQueriesContext(connection) as queries:
            assert carol.get(address).status_code == 200
        assert not [each for each in queries if each["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        assert connection.vendor != "sqlite" or not [each for each in queries if "SAVEPOINT" in each["sql"]]
        return len(queries)

    counts = []
    # Other replays read a hundred members at a time.
    for size in (2, 230):
        members = [Member(name=f"Player {size} {n % 200}") for n in range(size)]
        save_members(members)
        add_rounds([build.draft(who, cast.white, 90) for who in members])
        build.decision(cast.carol, "penalty", 20, member=members[0])
        counts.append([])
        for address in (REVIEW, f"{REVIEW}?paper=1", "/export/review/"):
            shutil.rmtree(kept_folder, ignore_errors=True)
            counts[-1] += [queries_for(address), queries_for(address)]
    assert counts[0] == counts[1]
