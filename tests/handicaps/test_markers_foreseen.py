"""While a round is typed, the form does not promise a handicap that its hold would keep back."""

import pytest

from tests import build, pages
from tests.handicaps import markers
from tests.handicaps.markers import LISTED, NEEDED, OFF

COUNTS, ONCE_SIGNED = "Handicap index with this round: 16.0", "Handicap once this round is signed: 16.0"


@pytest.fixture
def totals(cast, signed_in):
    build.post_daily(cast.ann, cast.white, [95, 95], last=5)

    def typing(address, by=cast.ann, **values):
        client = signed_in(by)
        page = client.get(address)
        return pages.text(
            client.post(page.context["totals_url"], pages.fields(page) | {"method": "total"} | values), "#totals"
        )

    return typing


@pytest.mark.parametrize(
    ("rules", "is_registered", "by", "words"),
    [
        ((LISTED, LISTED), False, "ann", COUNTS),
        ((NEEDED, OFF), False, "ann", ONCE_SIGNED),
        ((NEEDED, NEEDED), False, "ann", "was not registered before play"),
        ((OFF, NEEDED), True, "ann", COUNTS),
        ((NEEDED, NEEDED), False, "carol", COUNTS),
    ],
)
def test_a_new_round(cast, totals, rules, is_registered, by, words):
    markers.ask_for(*rules)
    if is_registered:
        markers.register(cast.ann, cast.white)
    assert words in totals(f"/rounds/new/?member={cast.ann.pk}", getattr(cast, by), score=90)


def test_a_correction(cast, totals):
    markers.ask_for(NEEDED)
    signed = build.post(cast.ann, cast.white, 91)
    markers.sign(signed, cast.bob)
    address = f"/rounds/{signed.pk}/edit/"
    assert "with this round: 17.0" in totals(address)
    assert ONCE_SIGNED in totals(address, score=90)
    assert markers.hold(signed) is None


def test_a_dismissed_round_after_the_club_has_stopped_asking(cast, totals):
    markers.ask_for(NEEDED)
    markers.decide(cast.carol, "dismissed", played := build.post(cast.ann, cast.white, 91))
    markers.ask_for(OFF)
    assert "The committee dismissed the round" in totals(f"/rounds/{played.pk}/edit/", score=90)
