"""What the board says, to a player and to everyone."""

from datetime import time

import pytest
from django.test import Client

from clubhouse.live import feeds
from matches.services.competition import entries, groups
from tests import build, pages
from tests.build import PARS
from tests.matches import days, games
from tests.matches.days import IN_TWOS, give_handicap


def drawn(cast, players, format="stableford", how=IN_TWOS, **terms):
    competition = days.create(cast.carol, cast.white, players, format, **{"allowance": 100, **terms})
    days.draw(competition, cast.carol, how)
    competition.url = competition.get_absolute_url()
    return competition


def add_second_round(day, cast):
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, groups.Draw(time(14), groups.Order.ENTRY), number=2)


def pars_with(changes):
    """`changes` has strokes over par, by the hole's number."""
    return [par + changes.get(number, 0) for number, par in enumerate(PARS, 1)]


def send(day, ball, hole, score):
    card = next(card for card in days.cards(day) if str(ball) in card.balls)
    days.send(card, games.edit(str(ball), hole - 1, score))


def news(client, day, query=""):
    return pages.texts(client.get(f"{day.url}live/{query}"), "#news span")


@pytest.fixture
def ann(signed_in, cast):
    give_handicap(cast.ann, "0")
    return signed_in(cast.ann)


@pytest.mark.parametrize(
    ("format", "query", "said"),
    [
        ("stableford", "", "Net par in for 35 points, now 2nd. You need 39 points to lead."),
        ("stableford", "?score=gross", "Par in for 35 points, now 2nd. You need 39 points to lead."),
        ("stroke", "", "Net par in for 73, now 2nd. You need 69 to lead."),
        ("bogey", "", "Net par in for 1 down, now 2nd. You need 3 up to lead."),
    ],
)
def test_a_player_still_out_is_told_what_pars_would_give_and_what_would_lead(ann, cast, format, query, said):
    day = drawn(cast, [cast.ann, "Gil"], format)
    days.score(day, cast.carol, {1: pars_with({1: 1})[:13], 2: pars_with({1: -1, 2: -1})})
    board = ann.get(day.url + query)
    assert pages.text(board, "#own-line") == said
    assert [row.get("data-outlook") for row in pages.soup(board).select("#board tbody tr")] == [None, said]


def test_a_leader_needs_nothing_unless_the_lead_is_shared(ann, cast):
    day = drawn(cast, [cast.ann, "Gil"], allowance=0)
    days.score(day, cast.carol, {1: [4]})
    assert pages.text(ann.get(day.url), "#own-line") == "Par in for 36 points, now 1st."
    days.score(day, cast.carol, {2: [4]})
    assert (
        pages.text(ann.get(day.url), "#own-line") == "Par in for 36 points, now tied 1st. You need 37 points to lead."
    )


def test_the_points_to_lead_allow_for_the_holes_that_the_others_have_left(ann, cast):
    day = drawn(cast, [cast.ann, "Gil", "Hal"], allowance=0)
    days.score(day, cast.carol, {1: [4], 2: pars_with({1: 1})[:9], 3: pars_with({1: -1})[:2]})
    assert pages.text(ann.get(day.url), "#own-line") == "Par in for 36 points, now 3rd. You need 38 points to lead."
    days.score(day, cast.carol, {1: PARS, 2: pars_with({1: 1}), 3: pars_with({1: -1})})
    add_second_round(day, cast)
    days.score(day, cast.carol, {2: [4, 4]}, number=2)
    assert pages.text(ann.get(day.url), "#own-line") == ""
    days.score(day, cast.carol, {1: [4]}, number=2)
    assert pages.text(ann.get(day.url), "#own-line") == "Par in for 72 points, now 2nd. You need 74 points to lead."


def test_a_round_not_begun_adds_no_handicap_and_only_the_last_splits_a_tie(ann, cast):
    day = drawn(cast, [("Gil", "10"), ("Hal", "18")], "stroke")
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    card = ann.get(f"{day.url}players/1/live/")
    assert ("For a tie" in card.text, len(pages.soup(card).select("[data-finished]"))) == (True, 1)
    add_second_round(day, cast)
    days.score(day, cast.carol, {2: [4]}, number=2)
    assert pages.texts(ann.get(f"{day.url}?wide=1"), "#r1 td")[-4:-1] == ["72", "10", "62"]
    card = ann.get(f"{day.url}players/2/live/")
    assert ("For a tie" in card.text, len(pages.soup(card).select("[data-finished]"))) == (False, 0)
    assert pages.texts(card, "dt") == ["Gross", "Handicap", "Net so far", "Gross", "Handicap", "Net"]


def test_an_abandoned_round_gives_no_tee_time_and_its_card_says_so(ann, signed_in, cast):
    day = drawn(cast, ["Gil", "Hal"], "stroke")
    days.score(day, cast.carol, {1: [3]})
    add_second_round(day, cast)
    pages.submit(signed_in(cast.carol), f"{day.url}rounds/1/", abandoned="on")
    assert pages.texts(ann.get(day.url), "#r1 small") == ["Tees off at 14:00"]
    assert "This round was abandoned" in pages.text(ann.get(f"{day.url}players/1/"))
    days.score(day, cast.carol, {1: pars_with({18: -1}), 2: pars_with({1: -1})}, number=2)
    working = ann.get(f"{day.url}players/1/")
    assert pages.texts(working, ".opened-card h2") == ["Round 2", "Round 1"]
    assert pages.texts(working, "#countback thead th") == ["Place", "Name", "Last nine"]


def test_a_total_of_strokes_is_for_every_round_begun(ann, cast):
    day = drawn(cast, [cast.ann], "stroke", allowance=0)
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    days.score(day, cast.carol, {1: pars_with({1: 3})})
    days.score(day, cast.carol, {1: [5]}, number=2)
    assert pages.text(ann.get(day.url), "#own-line") == "Par in for 148, now 1st."


def test_after_the_close_the_top_says_where_a_player_came(ann, signed_in, cast):
    day = drawn(cast, [("Hal", "30"), cast.ann, "Gil", cast.bob, "Ivy"], division_tops=["12.4"])
    days.score(day, cast.carol, {1: PARS, 2: pars_with({1: 1, 2: 1, 3: 1}), 3: pars_with({1: -1, 2: -1}), 4: [4]})
    days.mark(day, cast.carol, 4, "withdrawn")
    days.close(day, cast.carol)
    # Ivy never came, so she is not one of the four.
    for query in ("", "?division=2"):
        assert pages.text(ann.get(day.url + query), "#own-line") == "You came 3rd of 4, 2nd in Division 1."
    assert pages.text(ann.get(f"{day.url}?score=gross"), "#own-line").startswith("On gross scores you came 3rd of 4")
    assert pages.text(signed_in(cast.bob).get(day.url), "#own-line") == "You were not placed: withdrawn."
    assert not pages.texts(signed_in(cast.admin).get(day.url), "#own-line")


def test_the_news_is_newest_first_and_follows_a_correction(ann, cast):
    day = drawn(cast, ["Gil", "<b>Hal</b>", ("Ivy", "20")], "stroke", division_tops=["12.4"])
    assert news(ann, day) == ["Not started"]
    send(day, 1, 1, 3)
    assert news(ann, day) == ["In play Gil: into the lead", "Gil: birdie at the 1st"]
    send(day, 3, 3, 3)
    send(day, 2, 3, 2)
    send(day, 2, 4, 3)
    told = ["In play <b>Hal</b>: into the lead", "<b>Hal</b>: eagle at the 4th", "<b>Hal</b>: a two at the 3rd"]
    assert news(ann, day) == told
    assert news(ann, day, "?division=2") == ["In play Ivy: into the lead"]
    send(day, 2, 4, 8)
    assert news(ann, day, "?score=gross") == [
        "In play Gil: into the lead",
        "<b>Hal</b>: a two at the 3rd",
        "Gil: birdie at the 1st",
    ]
    days.mark(day, cast.carol, 2, "disqualified")
    assert "Hal" not in " ".join(news(ann, day))


def test_a_lead_on_countback_is_news_and_so_is_a_birdie_in_a_match(ann, cast):
    day = drawn(cast, ["Gil", "Hal", "Ivy"], "stroke")
    days.score(day, cast.carol, {1: pars_with({18: 1}), 2: pars_with({1: 1})})
    assert news(ann, day) == ["In play Hal: in the lead on countback"]
    teams = drawn(cast, ["Gil", "Hal"], "match")
    send(teams, 1, 3, 1)
    assert news(ann, teams) == ["In play Gil: hole in one at the 3rd"]
    assert "hole in one" in pages.text(ann.get(f"{teams.url}tv/"), "#news")


def test_a_board_is_finished_once_every_score_is_in(ann, cast):
    day = drawn(cast, ["Gil", "Hal", "Ivy"])

    def finished():
        return pages.texts(ann.get(f"{day.url}live/"), "[data-finished] b")

    days.score(day, cast.carol, {1: PARS, 2: PARS, 3: PARS[:17]})
    assert finished() == []
    send(day, 3, 18, 4)
    assert finished() == news(ann, day) == ["All scores are in"]
    days.close(day, cast.carol)
    assert (finished(), news(ann, day)) == (["Final result"], ["Final result"])


def test_a_round_still_to_play_keeps_the_board_live(ann, cast):
    day = drawn(cast, ["Gil"])
    days.add_round(day, cast.carol, cast.white)
    days.score(day, cast.carol, {1: PARS})
    assert pages.text(ann.get(day.url), "#news b") == "In play"


def test_a_tie_says_how_it_was_won_and_the_working_has_the_figures(ann, cast):
    day = drawn(cast, [("Gil", "9"), ("Hal", "9"), ("Ivy", "9")], "stroke")
    days.score(day, cast.carol, {1: pars_with({13: 1}), 2: pars_with({10: 1}), 3: pars_with({1: 1})})
    rows = pages.texts(ann.get(day.url), "#board tbody th")
    assert rows == ["Ivy better last nine", "Hal better last six", "Gil"]
    working = ann.get(f"{day.url}players/2/")
    assert pages.texts(working, "#countback tr") == [
        "Place Name Last nine Last six",
        "1 Ivy 31.5 22",
        "2 Hal 32.5 22",
        "3 Gil 32.5 23",
    ]
    assert "Last nine: 37 − 1/2 of 9 = 32.5" in pages.text(working, "#countback")
    assert "Last nine 32.5 Last six 22" in pages.text(working, ".opened-card")
    assert build.export("standings")[0]["note"] == "Countback: 31.5 on holes 10 to 18"


def test_a_tie_over_two_rounds_goes_to_the_last(ann, cast):
    day = drawn(cast, ["Gil", "Hal"], "stroke", allowance=0)
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    days.score(day, cast.carol, {1: PARS, 2: pars_with({1: 1})})
    days.score(day, cast.carol, {1: pars_with({1: 1}), 2: PARS}, number=2)
    assert pages.texts(ann.get(day.url), "#board tbody th") == ["Hal +1, Level · better last round", "Gil Level, +1"]
    assert pages.texts(ann.get(f"{day.url}players/1/"), "#countback tbody tr") == ["1 Hal Level", "2 Gil +1"]
    assert pages.texts(ann.get(f"{day.url}players/1/live/"), "h2") == ["Round 2", "Round 1"]
    assert pages.texts(ann.get(f"{day.url}players/1/live/?round=1"), "h2") == ["Round 1"]


def test_the_opened_card_has_marks_strokes_and_totals(ann, cast):
    day = drawn(cast, [("Gil", "20"), "Hal"])
    days.score(day, cast.carol, {1: [3, 6, 3], 2: [4, 0]})
    card = ann.get(f"{day.url}players/1/live/")
    assert " ".join(pages.texts(card, "dt, dd")) == "Gross 12 Handicap 20 Net so far 7 Points 10"
    assert [each["class"] for each in pages.soup(card).select(".mark")][:3] == [
        ["mark", name] for name in ("under", "over-2", "par")
    ]
    assert len("".join(pages.texts(card, ".dots"))) == 20
    assert pages.texts(ann.get(f"{day.url}players/2/live/"), ".figures dd") == ["4+", "0", "–", "2"]


def test_an_opened_card_is_drawn_again_only_when_its_own_card_changes(ann, signed_in, cast, caplog):
    day = drawn(cast, ["Gil", "Hal", "Ivy", "Jo"])
    days.score(day, cast.carol, {1: [4], 2: [4], 3: [4]})
    caplog.set_level("INFO", feeds.log.name)
    url = f"{day.url}players/1/live/"
    versions = [int(ann.get(url)["Live-Version"])]
    send(day, 3, 2, 4)
    assert signed_in(cast.bob).get(url, {"version": versions[0]}).status_code == 204
    assert len(caplog.records) == 1
    for hole in range(2, 9):
        send(day, 1, hole, 4)
    versions.append(int(ann.get(url)["Live-Version"]))
    # The group that Gil joins has a card with a lower version.
    days.move(day, cast.carol, {1: 2})
    versions.append(int(ann.get(url)["Live-Version"]))
    assert versions[0] < versions[1] < versions[2]


def test_the_card_of_an_entry_that_is_taken_out_goes_off_the_page(ann, cast):
    day = drawn(cast, ["Gil", "Hal"])
    entries.remove_entry(competition_id=day.pk, number=2, by=cast.carol)
    gone = ann.get(f"{day.url}players/2/live/")
    assert (gone.status_code, gone["Live-Withdrawn"]) == (404, "1")
    assert Client().get(f"{day.url}players/1/live/").status_code in (302, 403)


@pytest.mark.parametrize(
    ("pairing", "players", "lines", "holes", "totals"),
    [
        ("singles", [("Gil", "18")], {1: pars_with({1: 2})}, "6 4 3 5", ["18", "74", "18", "56", "52 pts"]),
        ("singles", [("Gil", "-2")], {1: [4, 0]}, "4 x", ["2", "4+", "+2", "–", "2 pts"]),
        ("betterball", ["Gil", ("Hal", "18")], {1: [3, 6], 2: [6, 5]}, "3 5", ["2", "8", "0/18", "7", "5 pts"]),
        ("additive", ["Gil", ("Hal", "18")], {1: [3, 6], 2: [6, 5]}, "9 11", ["2", "20", "0/18", "18", "6 pts"]),
    ],
)
def test_the_wide_board_has_holes_gross_handicap_and_net(ann, cast, pairing, players, lines, holes, totals):
    day = drawn(cast, players, pairing=pairing)
    days.score(day, cast.carol, lines)
    for address in ("live/?wide=1", "?wide=1", "tv/"):
        board = ann.get(day.url + address)
        assert " ".join(pages.texts(board, "#board tbody .by-hole")).startswith(holes)
        assert pages.texts(board, "#board tbody td")[-5:] == totals
        assert len(pages.texts(board, "#board thead th")) == len(pages.texts(board, "#board tbody tr > *")) == 25
    assert not pages.texts(ann.get(f"{day.url}live/"), ".by-hole")


def test_the_wide_board_has_a_whole_row_for_a_player_with_no_group(ann, cast):
    day = drawn(cast, ["Gil"])
    days.add(day, cast.carol, "Hal")
    assert [len(row.contents) for row in pages.soup(ann.get(f"{day.url}live/?wide=1")).select("tr")] == [25] * 3
