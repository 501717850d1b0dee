"""Score histories from other services, and what an import does around other people's work."""

import pytest

from clubhouse import registry
from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services import upkeep
from clubhouse.tables.kinds import ImportOptions, open_file
from handicaps.models import Adjustment, Round, Standing
from handicaps.services import adjustments, policies, rounds, standings
from handicaps.systems.policies import parse_policy
from tests import build
from tests.build import days_ago, export, export_text, load

PAGE = """Score History
20 most recent scores

Total Score\tDate\tC.R./Slope\tPCC\tDifferential\tCourse
76 A\t06/03/2020\t74.7/133\t-\t1.1\tFar Links\tView
88 H\t06/03/2020\t72.0/113\t+1\t15.0\tHeath\tView
44 NH\t05/04/2020\t35.5/120\t-\t8.0\tFar Links\tView
91 N\t04/05/2020\t71.0/120\t-\t18.8\tFar Links\tView
70 AE\t03/06/2020\t72.0/113\t-1\t+1.0\tFar Links\tView
Showing 5 of 5
"""


def columns(*names):
    return [tuple(row[name] for name in names) for row in export("rounds")]


@pytest.mark.parametrize("page", [PAGE, PAGE.replace("Total Score", "Score").replace("Differential", "Diff.")])
def test_a_pasted_ghin_page(cast, page):
    assert "read with the month first" in load("rounds", page, member="Ann Lee")
    assert columns("date", "tee", "holes", "rating", "slope", "pcc", "score", "official_differential") == [
        ("2020-03-06", "", "18", "72.0", "113", "-1", "70", "-1.0"),
        ("2020-04-05", "", "18", "71.0", "120", "0", "91", "18.8"),
        ("2020-05-04", "", "9", "35.5", "120", "0", "44", ""),
        ("2020-06-03", "White", "18", "72.0", "113", "1", "88", "15.0"),
        ("2020-06-03", "", "18", "74.7", "133", "0", "76", "1.1"),
    ]
    assert "0 added, 5 already there" in load("rounds", page, member="Ann Lee")


def test_only_ghins_own_page_is_known_to_put_the_month_first(cast):
    with pytest.raises(Refusal, match="--date-order"):
        load("rounds", "Score,Date,CR/Slope\n90,06/03/2020,72.0/113", member="Ann Lee")
    load("rounds", PAGE, member="Ann Lee", date_order="dmy")
    assert columns("date", "score")[-1] == ("2020-06-03", "70")


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        *((cell, ("Heath", "White")) for cell in ("Heath/White", "Heath - White", "Heath White", "heath (white)")),
        ("Far Links / Blue", ("Far Links", "Blue")),
        ("Far Links", ("Far Links", "")),
    ],
)
def test_a_course_and_tee_in_one_cell(cast, cell, names):
    load("rounds", f"Score\tDate\tC.R./Slope\tCourse/Tee\n90 H\t2020-06-03\t71.0/120\t{cell}", member="Ann Lee")
    assert columns("course", "tee") == [names]


@pytest.mark.parametrize("heading", ["Hole {} - Strokes", "hole{}_score"])
def test_a_tracker_app_and_a_british_no_return(cast, heading):
    holes = ",".join(heading.format(n) for n in range(1, 19))
    load("rounds", f'Date,Course,{holes}\n"Oct 24, 2025",Heath,NR{",5" * 17}', member="Ann Lee")
    assert columns("date", "h1", "adjusted") == [("2025-10-24", "x", "94")]


@pytest.mark.parametrize(("official", "noted"), [("18.0", False), ("15.0", False), ("1.8", True), ("28", True)])
def test_an_official_differential_far_from_the_score_is_pointed_out(cast, official, noted):
    report = load("rounds", f"member,date,rating,score,differential\nAnn Lee,2025-05-01,72,90,{official}")
    assert ("but the score gives 18.0" in report) is noted


@pytest.mark.parametrize("order", [("rounds", "adjustments"), ("adjustments", "rounds")])
def test_a_pcc_decision_can_still_be_reversed_after_a_move(cast, order):
    build.post(cast.ann, cast.white, 90, pcc=-1)
    build.decision(cast.carol, "pcc", 2, course=cast.white.course)
    files = {kind: export_text(kind) for kind in order}
    assert "other putts, PCC" not in load("rounds", files["rounds"])
    Round.objects.all().delete()
    Adjustment.objects.all().delete()
    for kind in order:
        load(kind, files[kind])
    assert {kind: export_text(kind) for kind in order} == files
    adjustments.reverse(adjustment_id=Adjustment.objects.get().pk, by=cast.carol, reason="Wrong day")
    assert columns("pcc", "differential") == [("-1", "19.0")]


def stored_standings():
    return list(Standing.objects.order_by("pk").values())


HISTORY = "member,date,course,tee,score\n" + "".join(
    f"{name},{{day{n}}},Heath,White,{85 + n * 7 % 11}\n" for n in range(25) for name in ("Ann Lee", "Zoe Ray")
)
DECISIONS = (
    "member,date,action,amount,reason,course\n"
    "Ann Lee,{day24},penalty,9,Late,\nZoe Ray,{day24},penalty,9,Late,\n,{day3},pcc,2,Wind,Heath"
)
MEANWHILE = {
    "nothing": lambda cast, first: None,
    "a post": lambda cast, first: build.post(cast.ann, cast.white, 75, ago=0),
    "a deletion": lambda cast, first: rounds.delete_round(round_id=first.pk, by=cast.ann),
    "a decision": lambda cast, first: build.decision(cast.carol, "penalty", 3, member=cast.ann),
    "a pcc": lambda cast, first: build.decision(cast.carol, "pcc", 3, ago=2, course=cast.white.course),
    "a first round there": lambda cast, first: build.post_daily(cast.bob, cast.white, [80, 90, 91], last=2),
    "another system": lambda cast, first: policies.choose_system(system=parse_policy("usga")),
    "a starting handicap": lambda cast, first: load("members", "name,starting_handicap\nAnn Lee,30"),
}


@pytest.mark.parametrize("meanwhile", MEANWHILE)
@pytest.mark.parametrize(
    ("name", "file"), [("rounds", HISTORY), ("adjustments", DECISIONS)], ids=["rounds", "decisions"]
)
def test_handicaps_worked_out_before_the_lock_are_those_of_a_full_replay(cast, name, file, meanwhile):
    first, *_ = build.post_daily(cast.ann, cast.white, [79, 92, 93, 94, 80])
    kind, options = registry.kinds[name], ImportOptions(create=True)
    data = file.format_map({f"day{n}": days_ago(n + 1) for n in range(25)}).encode()
    plan = kind.plan(open_file(kind, data, "file.csv", options), options)
    plan.prepare()
    MEANWHILE[meanwhile](cast, first)
    plan.store()
    after_import = stored_standings()
    standings.rebuild(list(Member.objects.all()))
    assert after_import == stored_standings()
    assert len(after_import) == 5


def test_a_round_posted_during_a_recalculation_is_not_overwritten(cast, monkeypatch):
    build.post_daily(cast.ann, cast.white, [92, 94, 96], last=2)
    replayed, posted = standings._replayed, []

    def replay_then_post(*args):
        worked_out = replayed(*args)
        if not posted:
            posted.append(True)
            build.post(cast.ann, cast.white, 80)
        return worked_out

    monkeypatch.setattr(standings, "_replayed", replay_then_post)
    upkeep.recalculate()
    assert Standing.objects.get(member=cast.ann).rounds == 4
