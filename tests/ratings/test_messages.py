"""The message after each action says what it did, or why it did nothing."""

import pytest

from ratings.models import Event, Game, Player
from ratings.rules.system import StartingFigures
from ratings.services import events, games, lists
from ratings.systems.registry import SYSTEMS
from tests import build
from tests.pages import fields, submit, text, texts
from tests.ratings import club
from tests.ratings.pages import NEW, act, said, table

ANN_WINS = "Ann Lee goes from 1600 to 1614. Bob Young goes from 1600 to 1586."
UNDONE = "Ann Lee goes from 1614 to 1600. Bob Young goes from 1586 to 1600."


def test_recording_a_game(cast, signed_in, standard):
    page = submit(signed_in(cast.ann), NEW, opponent=cast.bob.pk, colour="white", outcome="won")
    assert said(page) == "The game is recorded. It does not count until it is confirmed."
    page = submit(signed_in(cast.bob), NEW, opponent=cast.ann.pk, colour="black", outcome="lost")
    assert said(page) == f"This game was already reported, so that report is confirmed. {ANN_WINS}"
    page = submit(signed_in(cast.carol), f"{NEW}?others=1", white=cast.carol.pk, black=cast.admin.pk, result="1/2-1/2")
    assert said(page) == "The game is recorded. No rating moved."


def test_each_button_on_a_game_pressed_twice(cast, signed_in, standard):
    game, bob, carol = club.play(standard, cast.ann, cast.bob, by=cast.ann), signed_in(cast.bob), signed_in(cast.carol)
    for client, action, first, reason in [
        (bob, "dispute", "The game is marked as wrong. If you know what is right, correct it.", "was already marked"),
        (bob, "confirm", f"The game is confirmed. {ANN_WINS}", "was already confirmed"),
        (carol, "delete", f"The game is deleted. The committee can restore it. {UNDONE}", "was already deleted"),
        (carol, "restore", f"The game is restored. {ANN_WINS}", "is not deleted"),
    ]:
        assert said(act(client, game, action)) == first
        assert said(act(client, game, action)).startswith(f"Nothing changed, because the game {reason}")
    assert said(act(bob, game, "dispute")) == "Nothing changed, because the game was already confirmed."


def test_a_correction_names_its_players_and_counts_the_others_whom_it_moves(cast, signed_in, standard):
    url, carol = f"{club.play(standard, cast.ann, cast.bob, when=9).get_absolute_url()}correct/", signed_in(cast.carol)
    club.play(standard, cast.ann, cast.carol, when=8)
    club.play(standard, cast.bob, cast.admin, when=8)
    assert said(submit(carol, url)) == "Nothing changed, because the game was already like that."
    assert said(submit(carol, url, result="0-1")) == (
        "The game is saved. Ann Lee goes from 1627 to 1601. Bob Young goes from 1601 to 1627. "
        "Carol Diaz goes from 1587 to 1585. 1 other rating moved."
    )


def test_the_committee_saving_a_reported_game_as_it_is_confirms_it(cast, signed_in, standard):
    url = f"{club.play(standard, cast.ann, cast.bob, by=cast.ann).get_absolute_url()}correct/"
    assert said(submit(signed_in(cast.ann), url)).startswith("Nothing changed")
    assert said(submit(signed_in(cast.carol), url)) == f"The game is confirmed. {ANN_WINS}"


@pytest.fixture
def cup(cast, standard):
    """Erin runs it, and is not on the committee. Round 2 is paired."""
    players = [cast.ann, cast.bob, cast.carol, cast.admin]
    event = club.event(standard, players, organiser=build.member("Erin Fox"))
    club.enter(event, 2, (cast.ann, cast.bob, ""), (cast.carol, cast.admin, ""))
    return event


def report(game, by, result="1-0"):
    draft = Game(white=game.white, black=game.black, result=result, round=game.round, played_on=club.day(1))
    return games.correct_game(game_id=game.pk, draft=draft, seen=game.facts, by=by)


def test_saving_a_round_confirms_a_report_that_it_showed(cast, signed_in, cup):
    erin, url = signed_in(cup.organiser), cup.get_absolute_url()
    report(cup.games.first(), cast.ann)
    for address, place in (("/", "#waiting"), ("/chess/games/waiting/", "main"), (url, "#to-confirm")):
        assert "Ann Lee v Bob Young" in text(erin.get(address), place)
    assert "Round 2 2 boards, 1 to play, 1 to confirm" in texts(erin.get(url), ".link-list a")
    assert "Saving the round confirms it" in text(erin.get(f"{url}rounds/2/"), "#reports")
    assert said(submit(erin, f"{url}rounds/2/")) == f"Round 2 is saved. 1 reported result is confirmed. {ANN_WINS}"
    assert said(submit(erin, f"{url}rounds/2/")).startswith("Nothing changed in round 2")
    club.assert_equals_a_replay()


def test_an_organiser_is_not_asked_about_other_games(cast, signed_in, standard, cup):
    club.play(standard, cast.ann, cast.bob, by=cast.ann)
    assert texts(signed_in(cup.organiser).get("/"), "#waiting") == []


@pytest.mark.parametrize("unseen", ["reported", "changed", "disputed", "paired and reported"])
def test_a_report_that_the_organiser_did_not_see_is_pointed_out(cast, signed_in, cup, unseen):
    erin, url = signed_in(cup.organiser), f"{cup.get_absolute_url()}rounds/2/"
    game, other = cup.games.all()
    if unseen in ("changed", "disputed"):
        game = report(game, cast.ann)
    form = fields(erin.get(url)) | {f"result_{other.pk}": "1/2-1/2"}
    if unseen == "paired and reported":
        del form[f"result_{game.pk}"], form[f"seen_{game.pk}"]
    if unseen == "disputed":
        games.dispute_game(game_id=game.pk, seen=game.facts, by=cast.bob)
    else:
        report(game, cast.bob, "0-1")
    page = erin.post(url, form, follow=True)
    assert said(page) == (
        "Round 2 is saved. 1 result is entered. No rating moved. "
        "1 reported result in this round does not count yet. Open it below to settle it."
    )
    assert "Ann Lee v Bob Young" in text(page, "#to-confirm")


def test_entering_what_a_player_has_just_reported_confirms_it(cast, signed_in, cup):
    erin, url, game = signed_in(cup.organiser), f"{cup.get_absolute_url()}rounds/2/", cup.games.first()
    form = fields(erin.get(url)) | {f"result_{game.pk}": "1-0"}
    report(game, cast.ann)
    assert said(erin.post(url, form, follow=True)).endswith(f"1 reported result is confirmed. {ANN_WINS}")


def test_starting_pairing_changing_and_finishing_an_event(cast, signed_in, standard):
    carol, ids = signed_in(cast.carol), [cast.ann.pk, cast.bob.pk, cast.carol.pk]
    page = submit(carol, f"{standard.get_absolute_url()}events/new/", name="Cup", players=ids)
    assert said(page) == "Cup is started, with 3 players."
    url = Event.objects.get().get_absolute_url()
    for action, data, message in [
        ("pair", {"clear": ""}, "Nothing changed, because there were no pairings to clear."),
        ("pair", {}, "Every round is paired, with 3 games."),
        ("pair", {}, "Nothing changed, because the pairings came out the same."),
        ("pair", {"late": ""}, "Nothing changed, because nobody was waiting to be paired."),
        ("pair", {"double": "on"}, "Every round is paired, with 6 games. The earlier pairings are replaced."),
        ("finish", {"reopen": ""}, "Nothing changed, because Cup was already open."),
        ("finish", {}, "Cup is finished, with no confirmed result for 6 games."),
        ("finish", {}, "Nothing changed, because Cup was already finished."),
    ]:
        assert said(carol.post(f"{url}{action}/", data, follow=True)) == message
    assert said(submit(carol, f"{url}change/", players=ids)) == "Nothing changed, because Cup was already like that."
    assert said(submit(carol, f"{url}change/", players=[*ids[:2], cast.admin.pk])) == (
        "Cup is saved. 1 player is added. 1 player is taken out. 4 pairings are taken off."
    )


@pytest.mark.parametrize("system", SYSTEMS)
def test_deleting_an_event_shows_first_whom_it_moves(cast, signed_in, system):
    standard = club.rating_list(system, starts={cast.ann: 1600, cast.bob: 1700, cast.carol: 1800})
    event, carol = club.event(standard, [cast.ann, cast.bob, cast.carol, cast.admin]), signed_in(cast.carol)
    club.enter(event, 1, (cast.ann, cast.bob, "1-0"), (cast.admin, cast.carol, "1-0"), when=60)
    club.play(standard, cast.ann, cast.carol)

    def ratings():
        return {player.member.name: str(player.rating) for player in Player.objects.filter(rating__gt=0)}

    url, before = f"{event.get_absolute_url()}delete/", ratings()
    shown = table(carol.get(url), "#moves tbody tr")
    assert said(submit(carol, url)).startswith("Cup is deleted, with 2 results. ")
    after = dict.fromkeys(before, "Unrated") | ratings()
    assert len(shown) >= 2
    assert sorted(shown) == sorted([name, before[name], after[name]] for name in before if before[name] != after[name])


def test_a_lists_settings(cast, signed_in, standard):
    club.play(standard, cast.ann, cast.bob)
    carol, url = signed_in(cast.carol), f"{standard.get_absolute_url()}settings/"
    assert said(submit(carol, url)) == "Nothing changed, because Standard already had those settings."
    assert said(submit(carol, url, bands="on")) == (
        "Standard is saved, on USCF 1996. Ann Lee goes from 1614 to 1616. Bob Young goes from 1586 to 1584."
    )


def test_saving_only_a_floor_keeps_the_other_figures(cast, signed_in):
    standard = club.rating_list("uscf1996", starts={cast.ann: (1620, 85, None, 1700, 60)})
    carol, url = signed_in(cast.carol), f"{standard.get_absolute_url()}start/"
    page = submit(carol, url, member=cast.ann.pk, floor="1,400")
    assert said(page) == "Saved for Ann Lee. Floor: 1400. No rating moved."
    assert Player.objects.get().start == StartingFigures(1620, 85, 1400, 1700, 60)
    assert said(submit(carol, url, member=cast.ann.pk)) == "Nothing changed, because no figure was new for Ann Lee."
    assert "Games that it rests on: 85 to 9." in said(submit(carol, url, member=cast.ann.pk, games=9))


def test_a_figure_that_was_on_show_can_be_cleared(cast, signed_in):
    standard = club.rating_list(starts={cast.ann: (1620, 85, 1400)})
    url = f"{standard.get_absolute_url()}start/?member={cast.ann.pk}"
    assert said(submit(signed_in(cast.carol), url, rating="1,650", floor="")) == (
        "Saved for Ann Lee. Starting rating: 1620 to 1650. Floor: 1400 is cleared. Ann Lee goes from 1620 to 1650."
    )


def test_an_import_says_which_figures_its_blank_cells_clear(cast):
    club.rating_list(starts={cast.ann: (1620, 85, None, 1700)})
    report = club.load("member,rating,games,floor\nAnn Lee,1620,,1400\n", "chess-players", dry_run=True)
    assert "The games cell is blank, which clears the stored 85." in report
    assert report.count("clears") == 1


def test_keeping_and_removing_a_calculation(cast, signed_in):
    ann, query = signed_in(cast.ann), "rating=1500&o1=1600&r1=win"
    for name, message in [("", "Kept."), ("", "already. It is listed"), ("Easter", "so it is renamed")]:
        assert message in said(ann.post("/chess/calculator/keep/", {"query": query, "name": name}, follow=True))
    url = f"/chess/calculator/kept/{cast.ann.chess_calculations.get().pk}/remove/"
    assert said(ann.post(url, follow=True)) == "The calculation is removed."
    assert said(ann.post(url, follow=True)).startswith("Nothing changed")


def test_forms_for_an_event_or_its_games_that_was_deleted_meanwhile(cast, signed_in, cup):
    carol, url, game = signed_in(cast.carol), cup.get_absolute_url(), cup.games.first().get_absolute_url()
    events.delete_event(event_id=cup.pk, by=cast.admin)
    for action in ("rounds/2", "change", "pair", "withdraw", "finish", "delete"):
        assert said(carol.post(f"{url}{action}/", follow=True)).startswith("That event has been deleted")
    for action in ("correct", "confirm", "dispute", "delete", "restore"):
        assert said(carol.post(f"{game}{action}/", follow=True)).startswith("That game has been taken out")
    assert [carol.get(address).status_code for address in (url, f"{url}rounds/2/", game)] == [404] * 3


def test_forms_for_a_list_that_was_deleted_meanwhile(cast, signed_in, standard):
    carol, url = signed_in(cast.carol), standard.get_absolute_url()
    game = fields(carol.get(NEW)) | {"opponent": cast.bob.pk, "colour": "white", "outcome": "won"}
    lists.delete_list(list_id=standard.pk, by=cast.admin)
    for action in ("settings", "start", "events/new", "delete"):
        assert said(carol.post(f"{url}{action}/", follow=True)).startswith("That rating list has been deleted")
    assert "the game was not recorded" in said(carol.post(NEW, game, follow=True))

    club.rating_list(name="Rapid")
    page = carol.post(NEW, game)
    assert "That rating list has been deleted" in text(page, "#problems")
    assert (fields(page)["opponent"], texts(page, "#id_list label")) == (str(cast.bob.pk), ["Rapid"])


def test_a_result_for_a_board_that_was_deleted_meanwhile_is_not_dropped_in_silence(cast, signed_in, cup):
    erin, url = signed_in(cup.organiser), f"{cup.get_absolute_url()}rounds/2/"
    gone, other = cup.games.all()
    form = fields(erin.get(url)) | {f"result_{gone.pk}": "1-0", f"result_{other.pk}": "0-1"}
    games.delete_game(game_id=gone.pk, by=cast.admin)
    page = erin.post(url, form)
    assert "was deleted or moved while you had this round open" in text(page, "#problems")
    assert not Game.objects.decided().exists()
    assert said(erin.post(url, fields(page), follow=True)).startswith("Round 2 is saved. 1 result is entered.")
