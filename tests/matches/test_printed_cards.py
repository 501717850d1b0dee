"""What is on a printed card, and the warning once that is out of date."""

from datetime import time

import pytest

from clubhouse.models import Tee
from matches.models import Card
from matches.rules.game import Status
from matches.services.competition import groups
from tests import build, pages
from tests.build import PARS
from tests.matches import days


@pytest.fixture
def organiser(signed_in, cast):
    return signed_in(cast.carol)


@pytest.fixture
def printed(cast, organiser):
    days.give_handicap(cast.ann, "17.3")
    day = days.create(cast.carol, cast.white, [cast.ann, ("Fay", "30"), "Gil", "Hal"])
    days.draw(day, cast.carol, days.IN_TWOS)
    day.url = day.get_absolute_url()
    organiser.post(f"{day.url}rounds/1/cards/")
    return day


def warnings(organiser, day):
    return pages.texts(organiser.get(f"{day.url}organise/"), "#changed li")


def print_again(organiser, day):
    form = pages.soup(organiser.get(f"{day.url}organise/")).select_one("#changed form")
    return len(pages.texts(organiser.post(form["action"], follow=True), ".printed-card"))


def test_each_player_has_the_par_and_stroke_index_of_their_own_tee(organiser, cast):
    red = build.tee("Heath", "Red", "74.0", 113, pars=(5, *PARS[1:]), gender="F")
    first, second, *_ = red.holes.all()
    red.holes.filter(number__lte=2).delete()
    red.holes.create(number=1, par=5, stroke_index=second.stroke_index)
    red.holes.create(number=2, par=4, stroke_index=first.stroke_index)
    day = days.create(cast.carol, cast.white, [cast.bob, cast.ann], womens_tee=red)
    [card] = days.draw(day, cast.carol)
    for url in (f"{day.get_absolute_url()}rounds/1/cards/", f"{card.get_absolute_url()}print/"):
        page = organiser.get(url)
        assert pages.texts(page, "tbody th")[0] == f"1 Par 4 SI {first.stroke_index}"
        own = [f"Par 5 SI {second.stroke_index}", f"Par 4 SI {first.stroke_index}"]
        assert pages.texts(page, "td:nth-of-type(2) .own-tee") == pages.texts(page, ".own-tee") == own
        assert "are those of the White tee" in pages.text(page, ".printed-card .key")


@pytest.mark.parametrize(
    ("page", "change", "expected", "cards"),
    [
        ("change/", {"allowance": "50"}, ["card 1: the strokes and the format or allowance", "card 2: the format"], 2),
        ("change/", {"format": "stableford"}, ["cards 1 and 2: the format or allowance"], 2),
        ("change/", {"name": "Vase"}, ["cards 1 and 2: the heading"], 2),
        (
            "change/",
            {"handicap_limit": "18"},
            ["Fay's own handicap: 30.0 on the card, now 18.0", "card 1: a handicap"],
            1,
        ),
        ("rounds/1/", {"part": "front"}, ["cards 1 and 2: the strokes and the tees"], 2),
        ("rounds/1/groups/", {"time_2": "09:00"}, ["card 2: the day, time or starting hole"], 1),
        ("rounds/1/groups/", {"hole_1": "10"}, ["card 1: the day, time or starting hole"], 1),
        ("rounds/1/groups/", {"seat_2": "2"}, ["cards 1 and 2: the players"], 2),
        ("rounds/1/groups/", {"seat_4": "3"}, ["card 2: the players", "Card 3 has not been printed"], 2),
        ("entries/3/", {"status_1": "withdrawn"}, ["card 2: who is playing"], 1),
        ("entries/3/", {"guest_name": "Ivy"}, ["card 2: the players"], 1),
    ],
)
def test_a_change_to_a_printed_card_asks_for_it_again(organiser, printed, page, change, expected, cards):
    response = pages.submit(organiser, printed.url + page, **change)
    assert "printing again" in pages.text(response, "p.notice.success")
    for part, warning in zip(expected, warnings(organiser, printed), strict=True):
        assert part in warning
    assert (print_again(organiser, printed), warnings(organiser, printed)) == (cards, [])


def test_no_warning_for_what_the_card_does_not_show_or_once_a_change_is_undone(organiser, printed, cast):
    pages.submit(organiser, f"{printed.url}change/", allowance="50")
    pages.submit(organiser, f"{printed.url}change/", allowance="95", prizes="5", divisions="12")
    days.draw(printed, cast.carol, days.IN_TWOS)
    days.add(printed, cast.carol, "Late")
    days.score(printed, cast.carol, {1: [4]})
    days.mark(printed, cast.carol, 2, Status.WITHDRAWN)
    assert warnings(organiser, printed) == []


def test_a_tee_that_is_rated_again_shows_before_play_starts(organiser, printed, cast):
    Tee.objects.filter(pk=cast.white.pk).update(slope=140)
    assert warnings(organiser, printed) == ["Changed on card 1: the strokes."]


def test_the_group_is_told_too(organiser, signed_in, printed, cast):
    pages.submit(organiser, f"{printed.url}change/", allowance="50")
    page = signed_in(cast.ann).get(days.cards(printed)[0].get_absolute_url())
    words = "Changed since this card was printed: the strokes and the format or allowance."
    assert pages.text(page, ".reprinted") == words


def test_each_round_is_printed_again_by_itself(organiser, printed, cast):
    days.add_round(printed, cast.carol, cast.white)
    days.draw(printed, cast.carol, groups.Draw(time(14)), number=2)
    for number in (1, 2):
        organiser.post(f"{printed.url}rounds/{number}/cards/")
    days.give_handicap(cast.ann, "12.0")
    print_again(organiser, printed)
    assert warnings(organiser, printed) == ["Changed on card 1: a handicap."]
    assert pages.text(organiser.get(f"{printed.url}organise/"), "#changed p") == "Round 2"


def test_a_card_printed_without_digests_still_warns_of_a_new_handicap(organiser, printed, cast):
    Card.objects.update(as_printed={})
    days.give_handicap(cast.ann, "12.0")
    assert warnings(organiser, printed) == [
        "Ann Lee's own handicap: 17.3 on the card, now 12.0",
        "Changed on card 1: a handicap.",
    ]
    assert (print_again(organiser, printed), warnings(organiser, printed)) == (1, [])
