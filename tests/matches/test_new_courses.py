"""Adding a course that is not on file, from the game form."""

from decimal import Decimal

import pytest
from django.contrib.admin.models import LogEntry

from clubhouse.models import Course, Tee
from matches.models import Card
from tests import build
from tests.clubhouse.test_scorecards import BRITISH, INDEXES, PARS, WHITE, summed, unsummed
from tests.clubhouse.test_scorecards import text as rows_as_text
from tests.pages import fields, soup, submit, text, texts
from tests.races import after, race

NEW = "/cards/new/"
PAR_ROW, INDEX_ROW = "".join(map(str, PARS)), ".".join(map(str, INDEXES))


@pytest.fixture
def ann(cast, signed_in):
    return signed_in(cast.ann)


def typed(name="Gorse Hill", pars=PAR_ROW, stroke_indexes=INDEX_ROW, **more):
    values = {"name": name, "pars": pars, "stroke_indexes": stroke_indexes, **more}
    return {f"new-{field}": value for field, value in values.items()}


def add(client, **values):
    return submit(client, NEW, add_course="", **typed(**values))


def card_of(name="Gorse Hill"):
    holes = Tee.objects.get(course__name=name).card
    return [hole.par for hole in holes], [hole.stroke_index for hole in holes]


def test_the_game_so_far_is_kept_and_starts_on_the_new_course(ann, cast):
    game = {"player_2": str(cast.bob.pk), "player_3_name": "Gil Ames", "handicap_3": "20", "format": "bogey"}
    page = submit(ann, NEW, add_course="", **game, **typed())
    assert text(page, ".notice.success") == "Gorse Hill is added: 18 holes, par 72."
    assert text(page, "#unrated") == "No rating, so it does not count for handicaps."
    assert fields(page).items() >= (game | {"new-name": ""}).items()
    assert not Card.objects.exists()
    ann.post(NEW, fields(page))
    card = Card.objects.with_players().get()
    assert (card.course.name, card.format) == ("Gorse Hill", "bogey")
    assert [(each.name, each.rating) for each in card.group] == [
        (name, None) for name in ("Ann Lee", "Bob Young", "Gil Ames")
    ]
    assert LogEntry.objects.get().user == cast.ann


def test_pressing_start_adds_the_course_and_does_not_start_on_the_old_one(ann):
    page = submit(ann, NEW, **typed(rating="70,4", slope="125", tee="Blue"))
    assert text(page, "#course-fold .chosen") == "Gorse Hill, Blue"
    tee = Tee.objects.get(course__name="Gorse Hill")
    assert (tee.rating, tee.slope, Card.objects.count()) == (Decimal("70.4"), 125, 0)


def test_a_course_that_is_half_typed_survives_a_redraw_and_can_be_given_up(ann):
    half = typed(stroke_indexes="7.1")
    page = ann.post(NEW, fields(ann.get(NEW)) | half, headers={"HX-Request": "true"})
    assert fields(page, ".new-course").items() >= half.items()
    assert fields(submit(ann, NEW, use_course="", **half))["new-name"] == ""
    assert (Course.objects.count(), Card.objects.count()) == (3, 0)


@pytest.mark.parametrize(
    ("pars", "indexes", "holes"),
    [
        (PAR_ROW, INDEX_ROW, 18),
        (" ".join(map(str, PARS)), ", ".join(map(str, INDEXES)), 18),
        ("/".join(map(str, PARS)), "\n".join(map(str, INDEXES)), 18),
        (rows_as_text([summed("Par", PARS)], "\t"), rows_as_text([unsummed("S.I.", INDEXES)], "\t"), 18),
        (rows_as_text([summed("Yards", WHITE), summed("Par", PARS), unsummed("Handicap", INDEXES)], " "), "", 18),
        (f"{PAR_ROW[:9]} Out 36\n{PAR_ROW[9:]} In 36 Total 72", INDEX_ROW, 18),
        (f"Men's par 5{PAR_ROW[1:]}\nLadies' par {PAR_ROW}", INDEX_ROW, 18),
        (f"5/4 {' '.join(PAR_ROW[1:])}", INDEX_ROW, 18),
        (rows_as_text([["Hole", *range(1, 19)], ["Par", *PARS]], "\t"), INDEX_ROW, 18),
        (PAR_ROW, f"Schlagindex {INDEX_ROW}", 18),
        (PAR_ROW[:9], " ".join(map(str, INDEXES[:9])), 9),
    ],
)
def test_the_ways_to_type_and_paste_the_rows(ann, pars, indexes, holes):
    add(ann, pars=pars, stroke_indexes=indexes)
    assert card_of() == (PARS[:holes], INDEXES[:holes])


def test_nine_indexes_need_nothing_between_them(ann):
    add(ann, pars=PAR_ROW[:9], stroke_indexes="519372846")
    assert card_of()[1] == [5, 1, 9, 3, 7, 2, 8, 4, 6]


@pytest.mark.parametrize("between", ["\t", ",", " "])
def test_a_whole_scorecard_gives_the_tee_that_is_named(cast, signed_in, between):
    bob, pasted = signed_in(cast.bob), rows_as_text(BRITISH, between)
    assert "Type the one that you are playing" in text(add(bob, pars=pasted, stroke_indexes=""), "#problems")
    add(bob, pars=pasted, stroke_indexes="", tee="White")
    tee = Tee.objects.get(course__name="Gorse Hill")
    assert (tee.name, tee.rating, tee.slope, tee.length) == ("White", Decimal("71.3"), 128, sum(WHITE))
    assert card_of() == (PARS, INDEXES)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"name": ""}, "Type the course's name."),
        ({"pars": ""}, "Type the par of each hole."),
        ({"pars": PAR_ROW[1:]}, "That is 17 pars."),
        ({"pars": f"7{PAR_ROW[1:]}"}, "Hole 1's par must be from 3 to 6, not 7."),
        (
            {"pars": f"{PAR_ROW[:9]} 35 {PAR_ROW[9:]}"},
            "35 is taken for a sum, but the nine pars before it add up to 36.",
        ),
        ({"pars": "4" * 6000}, "at most 5000"),
        ({"pars": '"4 4 3'}, "quotation mark"),
        ({"stroke_indexes": ""}, "Type the stroke index of each hole."),
        ({"stroke_indexes": INDEX_ROW[2:]}, "There are 18 pars, but 17 stroke indexes."),
        ({"stroke_indexes": INDEX_ROW.replace(".", "")}, "between the stroke indexes"),
        ({"stroke_indexes": f"1{INDEX_ROW[1:]}"}, "Stroke index 1 is on holes 1 and 2. No hole has 7."),
        ({"rating": "35.1"}, "The rating of 35.1 is impossible for 18 holes"),
        ({"slope": "12"}, "The slope must be from 55 to 155"),
    ],
)
def test_a_slip_is_named_and_nothing_is_lost_or_added(ann, cast, values, message):
    sent = typed(**values) | {"player_2": str(cast.bob.pk)}
    page = submit(ann, NEW, add_course="", **sent)
    assert message in text(page, "#problems")
    assert fields(page).items() >= sent.items()
    assert soup(page).select("#course-fold[open] #new-course-fold[open]")
    assert (Course.objects.count(), Card.objects.count()) == (3, 0)


def test_sent_twice_or_by_two_members_it_is_one_course(ann, cast, signed_in):
    form = fields(ann.get(NEW)) | typed() | {"add_course": ""}
    ann.post(NEW, form)
    for page in (ann.post(NEW, form), add(signed_in(cast.bob), name="gorse  hill")):
        assert text(page, ".notice.info") == "Gorse Hill is on file already, so it is chosen and nothing was added."
        assert text(page, "#course-fold .chosen") == "Gorse Hill, Main"
    assert "Only an admin can change its rating" in text(add(ann, rating="70.1"))
    assert [tee.rating for tee in Tee.objects.filter(course__name_key="gorse hill")] == [None]


@pytest.mark.parametrize("values", [{"name": "The Gorse Hill G.C.", "pars": f"5{PAR_ROW[1:]}"}, {"name": "Furze"}])
def test_a_course_that_is_probably_on_file_is_offered(ann, cast, values):
    on_file = build.tee("Gorse Hill", "White", "71.0", 120, PARS, INDEXES).course
    asked = add(ann, **values)
    play, another = soup(asked).select("#on-file button")
    assert Course.objects.count() == 4
    played = ann.post(NEW, fields(asked) | {play["name"]: play["value"]})
    assert (fields(played)["course"], fields(played)["new-name"]) == (str(on_file.pk), "")
    ann.post(NEW, fields(asked) | {another["name"]: another["value"]})
    assert Course.objects.last().name == values["name"]


def test_a_course_on_file_is_never_changed(ann, cast):
    assert texts(add(ann, name="Heath"), "#on-file button") == ["Play Heath"]
    Course.objects.filter(name="Heath").update(retired=True)
    assert "Heath is on file, but retired." in text(add(ann, name="Heath"), "#problems")
    assert Tee.objects.count() == 3


def test_the_first_course_of_a_club_can_be_added_so(ann):
    Tee.objects.all().delete()
    assert text(add(ann, name="Heath"), "#course-fold .chosen") == "Heath, Main"


@pytest.mark.django_db(transaction=True)
def test_two_members_at_the_same_moment_make_one_course(ann, cast, signed_in):
    def adding(client, name):
        form = fields(client.get(NEW)) | typed(name) | {"add_course": ""}
        return lambda: client.post(NEW, form)

    moment = after('^INSERT INTO "clubhouse_course"')
    first, second = race(adding(ann, "Gorse Hill"), moment, adding(signed_in(cast.bob), "Gorse Hill GC"))
    assert "is added" in text(first.result(), ".notice.success")
    assert texts(second.result(), "#on-file button")[0] == "Play Gorse Hill"
    assert Course.objects.count() == 4
