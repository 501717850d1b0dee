"""A tee with no rating scores a game, and reaches no handicap until somebody says so."""

from decimal import Decimal

import pytest
from django.urls import reverse

from clubhouse.errors import Refusal
from clubhouse.models import Course, Import, Tee
from handicaps.forms.questions import WHICH_CARD
from handicaps.models import Round
from handicaps.rules.layout import CoursePart
from matches.models import Card, Player
from tests import build, told
from tests.matches import days, games
from tests.pages import fields, soup, submit, text, texts


@pytest.fixture
def gorse(cast):
    return build.tee("Gorse", "Main", None, None)


def finished(client, tee, *players, part=CoursePart.WHOLE):
    card = games.start(tee, players, handicaps=["18"] * len(players), part=part)
    games.score(card, dict.fromkeys(card.balls, [5] * card.group[0].holes))
    client.post(f"/cards/{card.pk}/finish/", {"store": [1, 2]})
    return card


def rate(admin, tee, **figures):
    return submit(admin, f"/admin/clubhouse/tee/{tee.pk}/change/", "#tee_form", **{"rating": "70.0"} | figures)


def correct(client, tee):
    return submit(client, reverse("correct-tee", args=[tee.pk]), "main form[method=post]")


@pytest.mark.parametrize(
    ("policy", "holes", "slope", "part", "strokes"),
    [
        ("whs", 18, None, "whole", 18),
        ("whs", 18, 126, "whole", 20),
        ("whs", 18, None, "back", 9),
        ("whs", 9, None, "whole", 9),
        ("whs", 9, None, "twice", 18),
        ("usga", 18, None, "whole", 18),
        ("classic h18 %96 g20 a3 s+", 18, None, "front", 9),
    ],
)
def test_the_strokes_and_their_working(cast, signed_in, policy, holes, slope, part, strokes):
    tee = build.tee("Gorse", "Main", None, slope, build.PARS[:holes], range(1, holes + 1))
    card = games.start(tee, [cast.ann], handicaps=["18"], part=CoursePart(part), allowance=100)
    Card.objects.update(policy=policy)
    page = signed_in(cast.ann).get(f"/cards/{card.pk}/strokes/")
    assert text(page, ".strokes summary").startswith(f"Ann Lee: receives {strokes} ")
    assert "This tee has no rating, so" in text(page, ".strokes")
    assert "estimate" not in text(page, ".strokes")
    player = Player.objects.get()
    assert player.rating is None
    assert not any(player.nines)


def test_finishing_says_why_it_does_not_count(cast, signed_in, gorse):
    ann, why = signed_in(cast.ann), "This tee has no rating, so the round does not count for a handicap."
    open_card = games.start(gorse, [cast.ann])
    page = ann.get(f"/cards/{open_card.pk}/finish/")
    assert why in text(page)
    assert not soup(page).select("[name=store]")
    card = finished(ann, gorse, cast.ann)
    assert why in text(ann.get(card.get_absolute_url()), "#rounds")
    ann.post(f"/cards/{card.pk}/confirm/1/", {"version": Card.objects.get(pk=card.pk).version})
    assert not Round.objects.exists()


@pytest.mark.parametrize(("part", "rating"), [(CoursePart.WHOLE, 70), (CoursePart.BACK, 35)])
def test_a_first_rating_moves_no_handicap_until_the_golfer_confirms(cast, signed_in, gorse, part, rating):
    ann, bob, admin = (signed_in(each) for each in (cast.ann, cast.bob, cast.admin))
    card = games.start(gorse, [cast.ann, cast.bob, "Gil"], handicaps=["18"] * 3, part=part)
    games.score(card, dict.fromkeys("123", [5] * card.group[0].holes))
    submit(ann, f"/cards/{card.pk}/finish/")
    strokes = texts(ann.get(f"/cards/{card.pk}/strokes/"), ".strokes")
    assert "Earlier ones wait for “Correct past rounds”" in text(rate(admin, gorse, slope="130"))
    assert "had no rating when the game began" in text(ann.get(card.get_absolute_url()), "#rounds")

    preview = text(admin.get(reverse("correct-tee", args=[gorse.pk])), ".copies")
    assert "Rating: none → " in preview
    assert "will be asked whether to count their rounds: Ann Lee and Bob Young." in preview
    correct(admin, gorse)
    assert not Round.objects.exists()
    assert texts(ann.get(f"/cards/{card.pk}/strokes/"), ".strokes") == strokes
    assert "Your round" in text(bob.get("/cards/"), "#to-confirm")

    version = fields(bob.get(card.get_absolute_url()), "#rounds form")["version"]
    bob.post(f"/cards/{card.pk}/confirm/2/", {"version": version})
    submit(admin, f"/cards/{card.pk}/change/", format="stableford")
    assert list(Round.objects.values_list("member", "rating", "slope")) == [(cast.bob.pk, rating, 130)]


def test_a_card_in_play_takes_the_rating_only_by_a_correction(cast, signed_in, gorse):
    admin = signed_in(cast.admin)
    games.start(gorse, [cast.ann], handicaps=["18"], allowance=100)
    rate(admin, gorse)
    assert Player.objects.get().rating is None
    assert "Ann Lee: 16 strokes in place of 18 strokes." in text(admin.get(reverse("correct-tee", args=[gorse.pk])))
    correct(admin, gorse)
    assert Player.objects.get().rating == 70


def test_a_player_is_told_of_a_round_that_can_now_count(cast, signed_in, gorse):
    admin = signed_in(cast.admin)
    finished(signed_in(cast.ann), gorse, cast.ann)
    rate(admin, gorse)
    correct(admin, gorse)
    assert told.only(cast.ann).title.startswith("Confirm your round")


def test_a_mistyped_par_can_be_corrected_with_still_no_rating(cast, signed_in, gorse):
    admin = signed_in(cast.admin)
    finished(signed_in(cast.ann), gorse, cast.ann)
    rate(admin, gorse, rating="", par_1="6")
    correct(admin, gorse)
    player = Player.objects.get()
    assert (player.layout_for_record.pars[0], player.corrected_figures["rating"]) == (6, None)
    assert not player.awaiting_confirmation


def test_admins_see_what_wants_completing(cast, signed_in, gorse):
    admin, ann = signed_in(cast.admin), signed_in(cast.ann)
    assert "Gorse needs a rating" in text(admin.get("/"))
    assert "needs a rating" not in text(ann.get("/"))
    listed = admin.get("/admin/clubhouse/course/?rating=none")
    assert texts(listed, "#result_list tbody .field-tee_names") == ["Main (needs a rating)"]
    assert texts(ann.get("/courses/"), "tbody .tag") == ["No rating"]
    assert "do not count for handicaps" in text(ann.get(gorse.get_absolute_url()), ".sheet .notice")
    assert "the whole tee needs one too" in text(rate(admin, gorse, rating="", front_rating="35"))
    rate(admin, gorse)
    assert "needs a rating" not in text(admin.get("/"))
    rate(admin, gorse, rating="")
    assert Tee.objects.get(pk=gorse.pk).rating == 70


def test_its_handicap_table_shows_no_rating(cast, signed_in, gorse):
    page = signed_in(cast.ann).get(reverse("tee-table", args=[gorse.pk]))
    assert text(page, "#results h2") == "18 holes: par 72, no rating"
    assert "17.5 to 18.4 18" in texts(page, "#results tbody tr")
    assert {row["holes"] for row in build.export("course-handicaps", f"--tee={gorse.pk}")} == {"whole", "front", "back"}


def test_no_round_can_be_logged_or_imported_on_it(cast, signed_in, gorse):
    ann = signed_in(cast.ann)
    for page in (reverse("log-round"), reverse("course-handicap", args=[cast.ann.pk])):
        assert "Gorse, Main" not in texts(ann.get(page), "option")
    with pytest.raises(Refusal, match="This tee has no rating"):
        build.post(cast.ann, gorse, 90)
    heading = "member,date,course,tee,rating,holes,score\n"
    with pytest.raises(Refusal, match="Gorse, Main has no rating, so give the round its own"):
        build.load("rounds", f"{heading}Ann Lee,2024-05-01,Gorse,Main,,18,90")
    assert "taken as an away round" in build.load("rounds", f"{heading}Ann Lee,2024-05-01,Gorse,Main,70.5,18,90")
    assert list(Round.objects.values_list("tee", "rating")) == [(None, Decimal("70.5"))]
    build.load("rounds", build.export_text("rounds"))
    assert Round.objects.count() == 1


def test_a_competition_is_scored_and_posts_only_when_closed_again(cast, signed_in, gorse):
    carol = signed_in(cast.carol)
    offered = texts(carol.get("/competitions/new/"), "#id_tee option")
    assert "Gorse, Main (no rating: does not count for handicaps)" in offered
    cup = days.create(cast.carol, gorse, [cast.ann, cast.bob, "Gil"])
    days.draw(cup, cast.carol)
    days.score(cup, cast.carol, dict.fromkeys("123", [5] * 18))
    close = f"/competitions/{cup.pk}/close/"
    assert "2 rounds cannot count, because they were played with no course rating." in text(carol.get(close))
    assert "2 rounds were not posted, because they were played with no course rating." in text(submit(carol, close))
    rate(signed_in(cast.admin), gorse)
    assert "reopen the competition and close it again" in text(carol.get(reverse("correct-tee", args=[gorse.pk])))
    correct(carol, gorse)
    assert not Round.objects.exists()
    carol.post(f"/competitions/{cup.pk}/reopen/")
    assert "2 rounds went on the handicap records." in text(submit(carol, close))


@pytest.mark.parametrize(
    ("is_rated", "pairing", "promised"),
    [(True, "singles", True), (False, "singles", False), (True, "foursomes", False)],
)
def test_organise_promises_only_rounds_that_can_count(cast, signed_in, gorse, is_rated, pairing, promised):
    cup = days.create(cast.carol, cast.white if is_rated else gorse, pairing=pairing)
    steps = text(signed_in(cast.carol).get(reverse("desk", args=[cup.pk])), "#steps")
    assert ("puts the rounds on" in steps, "goes on no handicap record" in steps) == (promised, not promised)


def test_a_total_logged_for_such_a_competition_leads_to_its_card(cast, signed_in, gorse):
    [card] = days.draw(days.create(cast.carol, gorse, [cast.ann]), cast.carol)
    away = {"tee": "away", "course": "Gorse", "rating": "70.1", "holes": "18", "score": "90"}
    ann, log = signed_in(cast.ann), reverse("log-round")
    form = fields(submit(ann, log, tee="away", update="")) | away
    assert "Spring Cup" in text(ann.post(log, form))
    page = ann.post(log, form | {WHICH_CARD: card.group[0].pk}, follow=True)
    assert page.request["PATH_INFO"] == card.get_absolute_url()
    assert "Enter the holes that make up your 90" in text(page)
    assert not Round.objects.exists()


def test_no_form_starts_on_it_for_want_of_another(cast, signed_in):
    build.tee("Abbey", "Main", None, None)
    carol = signed_in(cast.carol)
    assert fields(carol.get("/competitions/new/"))["tee"] == str(cast.white.pk)
    assert fields(carol.get("/cards/new/"))["course"] == str(cast.white.course_id)


def test_its_course_and_cards_export_and_import_again(cast, signed_in, gorse):
    finished(signed_in(cast.ann), gorse, cast.ann, "Gil")
    before = {kind: build.export_text(kind) for kind in ("courses", "cards", "results")}
    assert {row["rating"] for row in build.export("courses") if row["course"] == "Gorse"} == {"none"}
    Card.objects.all().delete()
    Course.objects.all().delete()
    for kind in ("courses", "cards"):
        build.load(kind, before[kind])
    assert {kind: build.export_text(kind) for kind in before} == before
    assert [player.rating for player in Player.objects.all()] == [None, None]


def test_an_import_can_give_the_rating_and_be_undone_but_takes_none_away(cast, signed_in, gorse):
    admin, unrated = signed_in(cast.admin), build.export_text("courses")
    assert "gets its first rating" in build.load("courses", unrated.replace(",none,", ",70.0,"))
    giving = Import.objects.latest("pk")
    assert "keeps the one that it has here" in build.load("courses", unrated)
    gorse.refresh_from_db()
    build.post(cast.ann, gorse, 90)
    finished(signed_in(cast.bob), gorse, cast.bob)
    submit(admin, reverse("undo-import", args=[giving.pk]))
    assert Tee.objects.get(pk=gorse.pk).rating is None
    assert not soup(admin.get(reverse("correct-tee", args=[gorse.pk]))).select("main form[method=post]")
    assert {each.rating for each in [*Round.objects.all(), *Player.objects.all()]} == {70}
