from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from clubhouse.live import feeds
from clubhouse.services.members import save_members
from matches.models import Card, Competition, Edit, Entry, Player, Stage
from tests import build, pages
from tests.build import PARS
from tests.matches import days, games
from tests.matches.days import IN_TWOS, give_handicap


@pytest.fixture
def day(cast):
    give_handicap(cast.ann, "17.3")
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "<b>Gil</b>", "Hal"])
    days.draw(competition, cast.carol, IN_TWOS)
    competition.url = competition.get_absolute_url()
    return competition


@pytest.fixture
def organiser(signed_in, cast):
    return signed_in(cast.carol)


@pytest.mark.parametrize("typed", ["12.4, 20.4", "12,4 20,4", "12.4 and 20.4", "12.4,20.4", "12,4; 20,4"])
def test_creating_one_and_sending_the_form_twice(organiser, cast, typed):
    red = build.tee("Heath", "Red", "72.0", 113, gender="F")
    form = pages.fields(organiser.get("/competitions/new/")) | {"name": "Cup", "divisions": typed, "tee": cast.white.pk}
    for _ in range(2):
        assert organiser.post("/competitions/new/", form | {"pairing": "scramble-3"}).status_code == 302
    made = Competition.objects.get()
    assert (made.division_tops, made.side_size, Stage.objects.get().womens_tee) == (["12.4", "20.4"], 3, red)
    before = made.terms, made.division_tops
    pages.submit(organiser, f"/competitions/{made.pk}/change/")
    made.refresh_from_db()
    assert (made.terms, made.division_tops) == before


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"divisions": "20 12"}, "from the lowest"),
        ({"part": "twice"}, "does not fit"),
        ({"date": "9999-12-31"}, "The year must be"),
        ({"format": "match", "away": "Greens"}, "a name of its own"),
    ],
)
def test_a_bad_competition_says_why_and_keeps_what_was_typed(organiser, cast, change, why):
    response = pages.submit(organiser, "/competitions/new/", name="Cup", tee=cast.white.pk, **change)
    assert why in pages.text(response, "#problems")
    assert (pages.fields(response)["name"], Competition.objects.count()) == ("Cup", 0)


def test_adding_guests_by_the_line(organiser, day, cast):
    guests = "Jo Visitor 14.2\n\n Pat O'Neil, +1,5\nNo Handicap\nhal"
    response = pages.submit(organiser, f"{day.url}entries/add/", guests=guests, members=[cast.admin.pk])
    assert "4 players added. 1 already had an entry" in pages.text(response)
    added = [(entry.name, str(entry.handicap)) for entry in Entry.objects.filter(number__gt=5)]
    assert added == [("Jo Visitor", "14.2"), ("Pat O'Neil", "-1.5"), ("No Handicap", "None")]
    assert "Al:" in pages.text(pages.submit(organiser, f"{day.url}entries/add/", guests="Al 99"), "#problems")


def test_changing_groups_by_hand_notices_another_organiser(organiser, day, cast):
    url = f"{day.url}rounds/1/groups/"
    stale = pages.fields(organiser.get(url))
    pages.submit(organiser, url, seat_2="3", time_3="09:30", hole_3="10")
    assert [(len(card.group), card.starting_hole) for card in days.cards(day)] == [(1, 1), (2, 1), (1, 10)]
    assert "Someone changed the groups" in pages.text(organiser.post(url, stale | {"seat_1": "2"}), "#problems")


def test_a_broken_up_groups_link_says_what_happened(day, cast):
    card = days.cards(day)[0]
    days.move(day, cast.carol, {1: 2, 2: 2})
    assert "moved everyone in it" in pages.text(games.guest(card).get(card.get_absolute_url()))
    assert len(build.export("standings")) == 4


def test_printed_cards_have_dots_a_code_and_a_warning_once_out_of_date(organiser, signed_in, day, cast):
    printed = organiser.post(f"{day.url}rounds/1/cards/", follow=True)
    assert len(pages.texts(printed, ".printed-card .qr svg")) == 2
    assert len(pages.texts(printed, ".dots")) == 16
    give_handicap(cast.ann, "12.0")
    assert "Ann Lee's own handicap: 17.3 on the card, now 12.0" in pages.text(
        organiser.get(f"{day.url}organise/"), "#changed"
    )
    days.score(day, cast.carol, {1: [4]})
    card_page = signed_in(cast.bob).get(days.cards(day)[0].get_absolute_url())
    assert pages.text(card_page, ".reprinted") == "Ann Lee's own handicap is 12.0, not the 17.3 on the printed card."
    assert len(pages.texts(organiser.post(f"{day.url}rounds/1/cards/?group=1", follow=True), ".printed-card")) == 1
    assert not pages.texts(organiser.get(f"{day.url}organise/"), "#changed")


def test_the_organiser_sees_who_is_silent_or_in_dispute(organiser, day, cast):
    first, second = days.cards(day)
    games.send(games.guest(first), first, games.edit("1"))
    games.send(games.guest(second), second, games.edit("3"), games.edit("3", value=5, phone="b"))
    Edit.objects.update(at=timezone.now() - timedelta(hours=1))
    Card.objects.update(tee_time=None, version=F("version") + 1)
    states = pages.texts(organiser.get(f"{day.url}progress/"), ".needs-help td > strong")
    assert states == ["Silent", "Scores in dispute"]


def test_a_paper_card_corrects_a_finished_one_and_respects_a_phone(organiser, day, cast):
    url, card = f"{day.url}rounds/1/groups/1/", days.cards(day)[0]
    typed = {f"{ball}_{slot}": par for ball in "12" for slot, par in enumerate(PARS)}
    assert pages.text(pages.submit(organiser, url, next="", **typed), "h1") == "Type in card 2"
    pages.submit(organiser, url, **{"2_0": "x"})
    assert (games.scores(card)[1][:2], bool(days.cards(day)[0].finished_at)) == ([0, 4], True)
    assert "Ann Lee, hole 2: '44'" in pages.text(pages.submit(organiser, url, **{"1_1": "44"}), "#problems")

    url, card = f"{day.url}rounds/1/groups/2/", days.cards(day)[1]
    form = pages.fields(organiser.get(url))
    games.send(games.guest(card), card, games.edit("3", 0, 7))
    assert "two phones disagree" in pages.text(organiser.post(url, form | {"3_0": "4"}, follow=True))


def test_the_entry_page_sets_a_status_and_a_handicap(organiser, day):
    pages.submit(organiser, f"{day.url}entries/1/", status_1="withdrawn", handicap="9")
    assert Player.objects.values_list("status", "handicap").get(position=1) == ("withdrawn", 9)
    pages.submit(organiser, f"{day.url}entries/1/", status_1="", handicap="")
    assert str(Player.objects.get(position=1).handicap) == "17.3"


def test_the_public_link_shows_names_and_scores_until_it_is_revoked(day, cast):
    days.share(day, cast.carol)
    days.score(day, cast.carol, {1: [4]})
    public = Client()
    board = public.get(f"/b/{day.key}/", follow=True)
    assert pages.texts(board, "#board tbody th a") == ["Ann Lee", "Bob Young", "<b>Gil</b>", "Hal"]
    others = [f"{day.url}{page}" for page in ("players/1/", "players/1/live/", "live/?wide=1")] + [f"/b/{day.key}/?tv"]
    for response in (board, *(public.get(address, follow=True) for address in others)):
        page = response.content.decode()
        assert "Ann Lee" in page or "opened-card" in page
        assert not any(secret in page for secret in ("17.3", "strokes", "/members/", "/cards/", day.key))
    days.share(day, cast.carol, public=False)
    for feed in ("live/", "live/?wide=1", "players/1/live/"):
        assert public.get(day.url + feed, headers={"HX-Request": "true"}).status_code == 403


def test_a_board_is_drawn_once_for_each_change(signed_in, day, cast, caplog, django_capture_on_commit_callbacks):
    caplog.set_level("INFO", feeds.log.name)
    viewers, url = [signed_in(each) for each in (cast.ann, cast.bob, cast.admin)], f"{day.url}live/"
    version = viewers[0].get(url)["Live-Version"]
    assert [each.get(url, {"version": version}).status_code for each in viewers] == [204] * 3
    days.score(day, cast.carol, {2: [3]})
    assert {pages.texts(each.get(url, {"version": version}), "tbody th")[0] for each in viewers} == {"Bob Young"}
    assert len(caplog.records) == 2
    cast.bob.name = "Robert Young"
    with django_capture_on_commit_callbacks(execute=True):
        save_members([cast.bob])
    assert pages.texts(viewers[0].get(url), "tbody th")[0] == "Robert Young"


def test_removing_a_round_never_takes_the_version_back(organiser, day, cast):
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    before = int(organiser.get(f"{day.url}live/")["Live-Version"])
    organiser.post(f"{day.url}rounds/2/", {"remove": ""})
    assert (Stage.objects.count(), int(organiser.get(f"{day.url}live/")["Live-Version"]) > before) == (1, True)


def test_the_prize_list_has_each_division_and_everyone_who_shares_a_place(organiser, cast):
    players = [("A", "0"), ("B", "0"), ("C", "19"), ("D", "30")]
    day = days.create(cast.carol, cast.white, players, "stableford", division_tops=["12.4"], prizes=1)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: PARS, 2: PARS, 3: [par + 2 for par in PARS], 4: [9] * 18})
    response = organiser.post(f"/competitions/{day.pk}/close/", follow=True)
    lists = [[row.th.a.text for row in each.select("tbody tr")] for each in pages.soup(response).select("main table")]
    assert lists == [["A", "B"], ["A", "B"], ["C"], ["A", "B"]]


@pytest.mark.parametrize(
    ("page", "theirs", "ours"),
    [
        ("entries/1/", {"status_1": "disqualified"}, {"handicap": "9"}),
        ("change/", {"format": "bogey"}, {"name": "Vase"}),
    ],
)
def test_a_stale_page_does_not_undo_another_organisers_change(organiser, day, page, theirs, ours):
    stale = pages.fields(organiser.get(day.url + page))
    pages.submit(organiser, day.url + page, **theirs)
    refused = organiser.post(day.url + page, stale | ours)
    assert "Someone changed this" in pages.text(refused, "#problems")
    assert theirs.items() <= pages.fields(organiser.get(day.url + page)).items()
    assert organiser.post(day.url + page, pages.fields(refused)).status_code == 302


def test_an_abandoned_round_is_left_out(organiser, day, cast):
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    days.score(day, cast.carol, {2: PARS})
    days.score(day, cast.carol, {2: [9]}, number=2)
    pages.submit(organiser, f"{day.url}rounds/2/", abandoned="on")
    days.close(day, cast.carol)
    assert days.board(day)[0] == ("1", "Bob Young", "Level")


def test_namesakes_are_told_apart_wherever_scores_go(organiser, cast):
    day = days.create(cast.carol, cast.white, [cast.ann, build.member("Ann Lee")])
    days.draw(day, cast.carol)
    names = ["Ann Lee (1)", "Ann Lee (2)"]
    assert pages.texts(organiser.get(f"/competitions/{day.pk}/rounds/1/groups/1/"), "#paper h2") == names
    assert pages.texts(organiser.get(f"/competitions/{day.pk}/"), "tbody th a") == names


def test_a_guest_on_a_card_is_offered_the_board_only_once_it_is_public(day, cast):
    card = days.cards(day)[1]
    guest = games.guest(card)
    assert "Board" not in pages.texts(guest.get(card.get_absolute_url()), ".tabs a")
    days.share(day, cast.carol)
    link = pages.soup(guest.get(card.get_absolute_url())).find("a", string="Board")["href"]
    assert pages.text(guest.get(link, follow=True), "h1") == "Spring Cup"
