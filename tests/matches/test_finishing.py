import pytest

from handicaps.models import Round
from handicaps.rules.layout import CoursePart
from handicaps.services.rounds import delete_round
from tests import build
from tests.matches.games import edit, guest, score, send, start
from tests.pages import fields, soup, submit, text, texts


@pytest.fixture
def card(cast):
    card = start(cast.white, [cast.ann, cast.bob, "Gil"], handicaps=["40", "5", "5"], allowance=50)
    score(card, {"1": [12] + [5] * 17, "2": [4] * 18, "3": [4] * 18})
    return card


def finish(client, card, store=(1, 2)):
    return client.post(f"/cards/{card.pk}/finish/", {"store": store}, follow=True)


def correct(client, card, value, scorer="guest"):
    client.post(f"/cards/{card.pk}/reopen/")
    send(client, card, edit(slot=1, value=value), scorer=scorer)


def answer(client, card, **button):
    page = client.get(card.get_absolute_url())
    return client.post(
        soup(page).select_one("#rounds form")["action"], fields(page, "#rounds form") | button, follow=True
    )


def test_a_round_is_stored_once_on_the_records_own_handicap(card, cast, signed_in):
    build.post_daily(cast.ann, cast.white, [92, 94, 96])
    for _ in range(2):
        finish(signed_in(cast.carol), card)
    assert Round.objects.filter(source="card").count() == 2
    stored = build.export("rounds")[3]
    assert (stored["score"], stored["course_handicap"], stored["adjusted"]) == ("97", "18", "92")


def test_a_guest_link_cannot_write_to_a_record(card, cast, signed_in):
    phone, ann = guest(card), signed_in(cast.ann)
    assert "waiting for them or the committee" in text(finish(phone, card), "#rounds")
    assert not Round.objects.exists()
    assert ann.post(f"/cards/{card.pk}/confirm/2/").status_code == 403
    assert "Confirm your round" in text(ann.get("/"), "#waiting")
    assert len(texts(signed_in(cast.carol).get("/cards/"), "#to-confirm li")) == 2
    answer(ann, card)
    answer(signed_in(cast.bob), card, decline="")
    assert [each.member for each in Round.objects.all()] == [cast.ann]
    assert not texts(signed_in(cast.carol).get("/cards/"), "#to-confirm")

    correct(phone, card, 8)
    finish(phone, card, [1])
    assert Round.objects.get().gross == 97
    answer(ann, card)
    assert Round.objects.get().gross == 100


def test_a_member_stores_their_own_round_and_offers_the_others(card, cast, signed_in):
    finish(signed_in(cast.ann), card)
    assert [each.member for each in Round.objects.all()] == [cast.ann]
    assert "Confirm your round" in text(signed_in(cast.bob).get("/"), "#waiting")


def test_what_is_confirmed_is_what_was_seen(card, cast, signed_in):
    phone, ann = guest(card), signed_in(cast.ann)
    finish(phone, card)
    seen = fields(ann.get(card.get_absolute_url()), "#rounds form")
    correct(phone, card, 1)
    finish(phone, card)
    assert "has changed since you opened it" in text(ann.post(f"/cards/{card.pk}/confirm/1/", seen, follow=True))
    assert not Round.objects.exists()


def test_reopening_and_correcting_corrects_the_round(card, cast, signed_in):
    ann = signed_in(cast.ann)
    finish(ann, card, [1])
    correct(ann, card, 3, cast.ann.pk)
    finish(ann, card, [1])
    assert (Round.with_deleted.get().gross, Round.objects.get().changes.count()) == (95, 1)
    for store, rounds in (([], 0), ([1], 1)):
        ann.post(f"/cards/{card.pk}/reopen/")
        finish(ann, card, store)
        assert (Round.objects.count(), Round.with_deleted.count()) == (rounds, 1)


def test_a_round_that_the_golfer_deleted_stays_deleted(card, cast, signed_in):
    ann = signed_in(cast.ann)
    finish(ann, card, [1])
    delete_round(round_id=Round.objects.get().pk, by=cast.ann)
    correct(ann, card, 3, cast.ann.pk)
    assert "has since been deleted" in text(finish(ann, card, [1]), "#rounds")
    assert not Round.objects.exists()


@pytest.mark.parametrize(
    ("tee", "part", "line", "extent"),
    [
        ("white", CoursePart.WHOLE, [None] * 9 + [5] * 9, "Back nine"),
        ("white", CoursePart.WHOLE, [5] * 15, "15 of 18 holes"),
        ("white", CoursePart.BACK, [5] * 9, "Back nine"),
        ("nine", CoursePart.TWICE, [5] * 9, "9 holes"),
        ("fourteen", CoursePart.WHOLE, [5] * 14, "14 holes"),
    ],
)
def test_each_shape_of_round(cast, signed_in, tee, part, line, extent):
    card = start(getattr(cast, tee), [cast.ann], part=part)
    score(card, {"1": line})
    score(card, {"1": [9] * 18}, "putts")
    finish(signed_in(cast.ann), card)
    assert (Round.objects.get().extent, Round.objects.get().gross) == (extent, sum(filter(None, line)))


@pytest.mark.parametrize(
    ("terms", "lines", "why"),
    [
        (("stroke", "foursomes"), {"1-2": [4] * 18}, "only when you play your own ball"),
        (("stroke", "singles"), {"1": [4] * 8}, "A round needs 9 holes, and this has 8"),
        (("match", "singles"), {"1": [4] * 18}, "This club does not count match play"),
    ],
)
def test_it_says_why_a_round_cannot_count(cast, signed_in, terms, lines, why):
    submit(signed_in(cast.admin), "/cards/rules/", match_play_counts=None)
    card, ann = start(cast.white, [cast.ann, "Gil"], *terms), signed_in(cast.ann)
    score(card, lines)
    asked = text(ann.get(f"/cards/{card.pk}/finish/"))
    assert why in asked
    assert "A guest has no handicap record" in asked
    finish(ann, card)
    assert not Round.objects.exists()
