from itertools import product

import pytest

from clubhouse import sample
from clubhouse.errors import Refusal
from clubhouse.models import Course, Member, Tee
from handicaps.models import Adjustment, OfficialIndex, Round
from matches.models import Card, Competition
from ratings.models import Event, Game, RatingList
from tests import build
from tests.build import export, export_text, load


def sheet(*rows):
    """Each row is Ann's round at Heath on 1 May unless it says otherwise. `card` fills the holes from `first`."""
    full = []
    for row in rows:
        row = {"member": "Ann Lee", "date": "2025-05-01", "course": "Heath", "tee": "White", **row}
        first = row.pop("first", 1)
        full.append(row | {f"h{n}": score for n, score in enumerate(row.pop("card", ()), first)})
    columns = list(dict.fromkeys(name for row in full for name in row if name != "card"))
    return "\n".join([",".join(columns), *(",".join(str(row.get(name, "")) for name in columns) for row in full)])


AWAY = {"course": "Far", "tee": "", "rating": "71.8", "slope": 135}
NINE = {"course": "orchard", "tee": ""}
SHAPES = [
    ({"score": "90.0"}, ("18", "72.0", "90", "18.0")),
    ({"card": ["x", 12] + [5] * 16}, ("18", "72.0", "94", "22.0")),
    ({"card": [5] * 18, "score": 90}, ("18", "72.0", "90", "18.0")),
    ({"score": 90, "rating": 70, "slope": 130, "pcc": "+1"}, ("18", "70.0", "90", "16.5")),
    ({"score": 94, **AWAY}, ("18", "71.8", "94", "18.6")),
    ({"card": [5] * 18, **AWAY}, ("18", "71.8", "90", "15.2")),
    ({"score": 45, "holes": 9, **AWAY, "rating": 36, "slope": ""}, ("9", "36.0", "45", "19.6")),
    ({"card": [5] * 9}, ("front", "36.0", "45", "19.6")),
    ({"card": [5] * 9, "first": 10, "holes": 9}, ("back", "36.0", "45", "19.6")),
    ({"card": [5] * 9, "holes": "Back 9"}, ("back", "36.0", "45", "19.6")),
    ({"score": 45, "holes": "front", "rating": 72, "par": 72}, ("front", "36.0", "45", "19.6")),
    ({"score": 45, "holes": 9}, ("9", "36.0", "45", "19.6")),
    ({"card": [5] * 9, **NINE}, ("9", "35.0", "45", "20.0")),
    ({"score": 90, "holes": 18, **NINE}, ("18", "70.0", "90", "18.8")),
    ({"card": [5] * 14}, ("14", "72.0", "70", "18.7")),
    ({"score": 70, "holes": 14}, ("14", "72.0", "70", "")),
    ({"card": [5] * 6}, ("6", "72.0", "30", "")),
    ({"score": 70, "course": "Links", "tee": "Blue"}, ("14", "55.0", "70", "")),
    ({"card": [5] * 8, **AWAY}, ("8", "71.8", "40", "")),
    ({"card": [5] * 16, **AWAY}, ("16", "71.8", "80", "")),
    ({"score": 52, "holes": 18}, ("18", "72.0", "52", "-20.0")),
    ({"gross": 101, "adjusted": 94}, ("18", "72.0", "94", "22.0")),
    ({"score": 45, "holes": "front", "par": 72}, ("front", "36.0", "45", "19.6")),
    ({"score": 60, "course": "Links", "tee": "Blue", "differential": 5}, ("14", "55.0", "60", "")),
    ({"score": 90, "differential": "15.6461538"}, ("18", "72.0", "90", "15.6")),
    ({"score": 90, "differential": "17.1"}, ("18", "72.0", "90", "17.1")),
    ({"score": 70, "differential": "+2.0"}, ("18", "72.0", "70", "-2.0")),
    ({"score": 45, "holes": "front", "differential": "9.0"}, ("front", "36.0", "45", "19.6")),
    ({"score": 90, "differential": "1.0", "official_differential": ""}, ("18", "72.0", "90", "18.0")),
]


@pytest.mark.parametrize(("row", "expected"), SHAPES)
def test_each_shape_of_row_and_its_round_trip(cast, row, expected):
    load("members", "name,starting_handicap\nAnn Lee,18")
    assert "1 added" in load("rounds", sheet(row))
    [out] = export("rounds")
    assert (out["holes"], out["rating"], out["adjusted"], out["differential"]) == expected

    exported = export_text("rounds")
    assert "0 added" in load("rounds", sheet(row))
    assert "0 added" in load("rounds", exported)
    Round.objects.all().delete()
    load("rounds", exported)
    assert export_text("rounds") == exported


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"score": 90, "member": "Anne Lee"}, "member: No member is called 'Anne Lee'. Did you mean Ann Lee"),
        ({"score": 90, "member": "99"}, "member: No member has the number '99'"),
        ({"score": 90, "date": "2999-01-01"}, "date: 1 January 2999 is in the future"),
        ({"score": 90, "date": "2025-02-30"}, "date: '2025-02-30' is not a date"),
        ({"score": 90, "course": "Heeth"}, "course: No course is called 'Heeth'. Did you mean Heath"),
        ({"score": 90, "tee": "Gold"}, "tee: No tee is called 'Gold'. Heath has White"),
        ({}, "score: The round needs hole scores or a total"),
        ({"score": 52}, "score: 52 looks like a score for nine holes"),
        ({"score": 999, "card": ["x"] + [5] * 17}, "score: The score is 999"),
        ({"score": 900}, "score: A score of 900 is impossible"),
        ({"score": 99, "card": [5] * 18}, "score: The score is 99, but the holes add up to 90"),
        ({"card": [5] * 17 + [0]}, "h18: '0' is not a score"),
        ({"card": [5] * 18, "holes": "front"}, "h10: This hole has a score"),
        ({"card": [5] * 14, "holes": 12}, "holes: This says 12 holes, but 14 have scores"),
        ({"score": 90, "holes": 18, "course": "Links", "tee": ""}, "holes: 18 holes is more than the 14"),
        ({"card": ["x"] + [5] * 17, **AWAY}, "h1: Hole 1 was picked up, which needs the course on file"),
        ({"score": 45, "holes": 9, **AWAY}, "rating: The rating of 71.8 is impossible for 9 holes"),
        ({"score": 90, "pcc": 4}, "pcc: PCC must be from -1 to"),
        ({"score": 90, "slope": 0}, "slope: The slope must be"),
        ({"score": 90, "pars": "4 4"}, "pars: pars and stroke_indexes each need"),
    ],
)
def test_one_bad_row_stores_nothing(cast, row, message):
    with pytest.raises(Refusal, match=f"file.csv, row 3, column {message}"):
        load("rounds", sheet({"score": 85}, row))
    assert not Round.objects.exists()


def test_identical_rows_are_counted_one_for_one(cast):
    row = {"score": 90}
    assert "2 added" in load("rounds", sheet(row, row))
    assert "0 added, 2 already there" in load("rounds", sheet(row, row))
    assert "1 added, 2 already there" in load("rounds", sheet(row, row, row))


def test_a_file_is_still_recognised_after_its_tee_is_re_rated(cast):
    load("rounds", sheet({"score": 90}))
    Tee.objects.filter(name="White").update(rating=70)
    assert "0 added" in load("rounds", sheet({"score": 90}))


@pytest.mark.parametrize("tee", ["", "Blue"])
def test_a_file_is_still_recognised_after_its_course_is_added(cast, tee):
    rows = sheet({"score": 90, **AWAY, "tee": tee}, {"card": [5] * 9, "holes": 9, **AWAY, "tee": tee, "rating": "35.9"})
    load("rounds", rows)
    build.tee("Far", "Blue", "71.8", 135)
    assert "0 added" in load("rounds", rows)


def test_a_mistyped_tee_with_a_rating_is_not_passed_over_in_silence(cast):
    assert "No tee is called 'Whte'" in load("rounds", sheet({"score": 90, "tee": "Whte", "rating": 72}))


def test_a_very_high_total_on_a_nine_is_kept_and_pointed_out(cast):
    assert "90 looks like a score for 18 holes" in load("rounds", sheet({"score": 90, **NINE}))
    assert Round.objects.get().holes == 9


def test_rounds_of_one_day_keep_the_files_order(cast):
    load("rounds", sheet({"score": 95, "date": "2025-05-02"}, {"score": 99}, {"score": 85}, {"score": 92}))
    assert [(row["score"], row["handicap_before"], row["handicap_after"]) for row in export("rounds")] == [
        ("99", "", "11.0"),
        ("85", "", "11.0"),
        ("92", "", "11.0"),
        ("95", "11.0", "12.0"),
    ]


def test_create_adds_each_member_once_and_only_if_all_is_well(cast):
    rows = {"score": 90, "member": "Zoë Ray"}, {"score": 91, "member": '"RAY, Zoe"'}
    with pytest.raises(Refusal):
        load("rounds", sheet(*rows, {"score": 1}), create=True)
    assert Member.objects.count() == 4
    assert "New members: 1" in load("rounds", sheet(*rows), create=True)
    assert Round.objects.filter(member__name="Zoë Ray").count() == 2


def test_two_of_one_name_are_never_guessed_between(cast):
    other = build.member("Ann Lee")
    with pytest.raises(Refusal, match=r"Say which: '7' or 'Ann Lee \(ann.lee2\)'"):
        load("rounds", sheet({"score": 90}))
    load("rounds", sheet({"score": 90, "member": "007"}, {"score": 91, "member": "Ann Lee (ann.lee2)"}))
    assert [each.member for each in Round.objects.all()] == [cast.ann, other]


def test_a_tee_rated_for_both_goes_by_the_column_then_the_member(cast):
    build.tee("Heath", "Red", "68.0", 113, gender="M")
    build.tee("Heath", "Red", "73.0", 113, gender="F")
    load("rounds", sheet({"score": 90, "tee": "Red"}, {"score": 91, "tee": "Red", "gender": "M"}))
    assert [row["rating"] for row in export("rounds")] == ["73.0", "68.0"]
    with pytest.raises(Refusal, match="column gender"):
        load("rounds", sheet({"score": 90, "tee": "Red", "member": "Carol Diaz"}))


def test_the_sample_club_survives_export_and_import_even_after_a_re_rating(db):
    sample.build()
    Tee.objects.filter(name="White").update(rating=73, front_rating=37)
    lists = dict(RatingList.objects.values_list("name", "system"))

    def everything():
        golf = ("members", "courses", "rounds", "adjustments", "official-indexes", "handicaps", "cards", "results")
        chess = product(("chess-players", "games", "ratings"), lists)
        return {kind: export_text(kind) for kind in golf} | {
            (kind, name): export_text(kind, "--list", name) for kind, name in chess
        }

    files = everything()
    for model in (Game, Event, RatingList, Card, Competition, Adjustment, OfficialIndex, Round, Course, Member):
        model._default_manager.all().delete()
    for kind in ("members", "courses", "adjustments", "official-indexes", "rounds", "cards"):
        load(kind, files[kind])
    for kind, name in product(("chess-players", "games"), lists):
        load(kind, files[kind, name], flags={"list": name, "system": lists[name]})
    assert everything() == files
    assert files["rounds"].count("\n") > 500
    assert all(files["games", name].count("\n") > 5 for name in lists)


def test_a_tees_course_handicap_table_exports(cast):
    rows = export("course-handicaps", "--tee", str(cast.white.pk))
    [ten] = [row for row in rows if (row["holes"], row["course_handicap"]) == ("whole", "10")]
    assert (ten["tee"], ten["lowest"], ten["highest"]) == ("White", "9.5", "10.4")
    assert {row["holes"] for row in rows} == {"whole", "front", "back"}
