"""Setting a game up, changing it and reading it, through HTTP."""

from decimal import Decimal

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from clubhouse.models import Tee
from matches.models import Card
from matches.rules.formats import Format
from matches.rules.result import play
from tests import build
from tests.matches.games import score, scores, start
from tests.pages import fields, soup, submit, text, texts

NEW = "/cards/new/"


@pytest.fixture
def ann(cast, signed_in):
    return signed_in(cast.ann)


def choose(client, url=NEW, **choices):
    """Make the choices, as HTMX or the update button would, and return the page."""
    return submit(client, url, update="", **choices)


def result_of(card):
    return play(Card.objects.with_players().get(pk=card.pk).game())


def test_members_bring_their_handicap_and_a_guest_is_scratch(ann, cast):
    build.post_daily(cast.ann, cast.white, [92, 94, 96, 80], last=0)
    players = {"player_2": cast.bob.pk, "handicap_2": "+2", "player_4": "guest", "guest_4": "Gil <b>"}
    page = choose(ann, format="stroke", starting_hole="10", **players)
    assert [line.split(":")[1].split()[:3] for line in texts(page, "#strokes summary")] == [
        ["receives", "17", "1"],
        ["gives", "back", "2"],
        ["no", "strokes"],
    ]
    form = fields(page)
    assert ann.post(NEW, form).url == ann.post(NEW, form).url
    card = Card.objects.with_players().get()
    assert [(each.name, each.handicap) for each in card.group] == [
        ("Ann Lee", 18),
        ("Bob Young", -2),
        ("Gil <b>", None),
    ]
    assert text(ann.get(card.get_absolute_url()), "#hole-title") == "Hole 10"
    assert b"<b>" not in ann.get(card.get_absolute_url()).content


def test_an_18_hole_handicap_is_not_spent_on_nine_holes(ann, cast):
    form = fields(choose(ann, part="back", handicap_1="18", allowance="100"))
    ann.post(NEW, form)
    [line] = result_of(Card.objects.get()).lines
    assert (line.allowance.strokes, form["starting_hole"]) == (9, "10")


def test_a_woman_starts_on_a_tee_rated_for_her(cast, signed_in):
    Tee.objects.filter(pk=cast.white.pk).update(gender="M")
    build.tee("Heath", "Red", "73.0", 120, gender="F")
    page = choose(signed_in(cast.bob), player_2=cast.ann.pk)
    assert texts(page, "#id_tee_1 [selected], #id_tee_2 [selected]") == ["White (men)", "Red (women)"]


def test_only_combinations_that_make_sense_are_offered(ann, cast):
    assert "Match play" not in texts(ann.get(NEW), "#id_format option")
    two = choose(ann, player_2=cast.bob.pk, format="match")
    assert texts(two, "#id_pairing option") == ["Singles"]
    four = {"player_2": cast.bob.pk, "player_3": cast.carol.pk, "player_4": cast.admin.pk}
    assert "Scramble, one team" in texts(choose(ann, **four), "#id_pairing option")
    assert not soup(choose(ann, **four)).select("#id_nassau")
    assert "does not fit the rest: Pairing." in text(submit(ann, NEW, format="match", **four))
    assert not Card.objects.exists()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"player_1": "", "player_1_name": ""}, "Choose at least one player."),
        ({"player_2": "guest"}, "Player 2 is a guest with no name."),
        ({"player_2_name": "Al & Jo"}, "a line of their own"),
        ({"player_2_name": "Bob"}, "only part of a name"),
        ({"handicap_1": "99"}, "from +20 to 54"),
        ({"allowance": "other"}, "Type the percentage."),
        ({"allowance": "other", "percent": "900"}, "from 0 to 200"),
        ({"date": "2999-01-01"}, "in the future"),
    ],
)
def test_refusals_keep_what_was_typed(ann, typed, message):
    page = submit(ann, NEW, **typed)
    assert message in text(page, "#problems")
    assert fields(page).items() >= typed.items()
    assert not Card.objects.exists()


def test_a_member_cannot_play_twice(ann, cast):
    assert "Ann Lee is on the card twice" in text(submit(ann, NEW, player_2=cast.ann.pk))


LINE = st.lists(st.none() | st.integers(0, 9), max_size=18)


@settings(max_examples=12)
@given(
    st.lists(LINE, min_size=4, max_size=4),
    st.sampled_from(Format),
    st.sampled_from(["singles", "additive"]),
    st.sampled_from(["0", "75"]),
)
def test_changing_the_format_and_back_changes_nothing(ann, cast, lines, format, pairing, allowance):
    with transaction.atomic():
        group = [cast.ann, cast.bob, "Gil", "Hal"]
        card = start(cast.white, group, "match", "betterball", ["3.4", "20", "-1", "36"], extra_holes=True, nassau=True)
        score(card, dict(zip("1234", lines, strict=True)))
        url, before = f"/cards/{card.pk}/change/", result_of(card)
        original = fields(ann.get(url))
        ann.post(url, fields(choose(ann, url, format=format, pairing=pairing, allowance=allowance)))
        assert result_of(card).game.terms.allowance == int(allowance)
        assert ann.get(card.get_absolute_url()).status_code == 200
        ann.post(url, original | {"seen": fields(ann.get(url))["seen"]})
        assert result_of(card) == before
        transaction.set_rollback(True)


def test_a_change_does_not_undo_another_unseen(ann, cast):
    card = start(cast.white, [cast.ann, "Gil"])
    url = f"/cards/{card.pk}/change/"
    stale = fields(ann.get(url)) | {"skins": "net"}
    submit(ann, url, handicap_2="20")
    warned = ann.post(url, stale)
    assert "Someone changed the game" in text(warned, "#problems")
    assert result_of(card).lines[1].allowance.strokes == 19
    ann.post(url, fields(warned))
    assert Card.objects.get().skins == "net"


def test_own_ball_to_one_ball_needs_an_empty_card(ann, cast):
    card = start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "match", "betterball")
    url = f"/cards/{card.pk}/change/"
    submit(ann, url, pairing="foursomes")
    score(card, {"1-2": [4]})
    submit(ann, url, pairing="greensomes")
    assert "does not say what each player took" in text(submit(ann, url, pairing="betterball"), "#problems")
    assert (Card.objects.get().pairing, scores(card)[0]) == ("greensomes", [4])

    own = start(cast.white, [cast.ann, cast.bob])
    score(own, {"2": [4]})
    assert "what one ball would have taken" in text(submit(ann, f"/cards/{own.pk}/change/", pairing="scramble"))


def test_a_card_keeps_its_own_tee_and_handicaps(ann, cast):
    build.post_daily(cast.ann, cast.white, [92, 94, 96], last=2)
    ann.post(NEW, fields(ann.get(NEW)))
    card = Card.objects.get()
    before = result_of(card)
    Tee.objects.update(rating=Decimal(69))
    build.post(cast.ann, cast.white, 75)
    submit(ann, f"/cards/{card.pk}/change/")
    assert result_of(card) == before


def test_the_three_views(ann, cast):
    card = start(cast.white, [cast.ann, "Ann Other"], "stableford", handicaps=["18", "0"], allowance=100, skins="gross")
    score(card, {"1": [3, 5, 0], "2": [4, 5, 3]})
    score(card, {"1": [1, 2]}, "putts")
    page = ann.get(card.get_absolute_url())
    assert text(page, "#standing") == "Ann Lee leads: 6 pts after 3"
    assert texts(page, ".leading dd") == ["Picked up", "–", "1", "0", "1", "3"]
    assert texts(page, "#skins dd") == ["1", "2"]
    assert texts(page, "[data-view=card-0] td small")[:8:3] == ["2", "6", "12"]
    assert texts(page, "[data-view=card-0] .brief")[:4] == ["4 · 2", "2 · 1", "0 · 2", ""]
    assert texts(page, "[data-view=player-2] tfoot tr > *")[:6] == ["Out", "36", "", "12", "12", "5"]
    for view in ("current", "card-0", "player-1"):
        assert soup(page).select(f"[data-view={view}] .mark.under")
        assert soup(page).select(f"[data-view={view}] .mark.over")


def test_the_working_and_the_printed_cards(ann, cast):
    card = start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "match", "greensomes", ["10", "18", "12", "20.5"])
    score(card, dict.fromkeys(["1-2", "3-4"], [5] * 18))
    working = ann.get(f"/cards/{card.pk}/strokes/")
    assert texts(working, "summary")[1] == "Gil & Hal: receives 2 1 on holes 1 and 2"
    assert texts(working, ".sum")[-2:] == ["60% × 12.0 + 40% × 20.5 = 15.4", "(15.4 − 13.2) × 100% = 2.2"]
    blank, filled = (ann.get(f"/cards/{card.pk}/print/{query}") for query in ("?blank=1", ""))
    assert (set(texts(blank, ".mark")), texts(blank, ".dots")) == ({""}, ["•", "•"])
    assert [bool(soup(page).select(".mark.over")) for page in (blank, filled)] == [False, True]
    assert text(filled, "h1") == "Gil & Hal win 2&1"


def test_conceding_and_taking_it_back(ann, cast):
    card = start(cast.white, [cast.ann, cast.bob], "match")
    url = f"/cards/{card.pk}/concede/"
    assert text(ann.post(url, {"side": "0"}, follow=True), "#standing") == "Bob wins by concession"
    assert text(ann.post(url, follow=True), "#standing") == "Not started"


def test_games_are_listed_in_play_and_only_an_empty_one_can_be_discarded(ann, cast):
    empty, begun = (start(cast.white, [cast.ann, name]) for name in ("Gil", "Hal"))
    score(begun, {"1": [4]})
    for card in (empty, begun):
        ann.post(f"/cards/{card.pk}/discard/")
    for url in ("/", "/cards/"):
        assert [link["href"] for link in soup(ann.get(url)).select(".link-list a")] == [begun.get_absolute_url()]


@pytest.mark.parametrize(("policy", "said"), [("whs", 0), ("classic h9 %80 g5 a0 s-", 1)])
def test_the_form_says_when_a_typed_handicap_is_for_nine_holes(ann, cast, policy, said):
    card = start(cast.white, [cast.ann, "Gil"])
    Card.objects.update(policy=policy)
    words = ["The club's handicaps are for 9 holes, so type one for that many."]
    assert texts(ann.get(f"/cards/{card.pk}/change/"), "#handicap-holes") == words[:said]
