"""Running an event, through HTTP and with no JavaScript."""

from collections import Counter
from datetime import timedelta

import pytest
from django.db.models import F

from clubhouse.tables.kinds import ExportOptions
from ratings.files import trf
from ratings.models import Event, Game, Revision
from ratings.rules.round_robin import late_fixtures, round_robin
from tests.pages import fields, offered, soup, submit, text, texts
from tests.ratings import club
from tests.ratings.pages import NEW, act, table


def test_an_event_round_by_round(cast, signed_in, standard):
    carol, (a, b, c) = signed_in(cast.carol), (cast.ann.pk, cast.bob.pk, cast.carol.pk)
    submit(carol, f"/chess/lists/{standard.pk}/events/new/", name="Cup", players=[a, b, c], weight="half")
    url = Event.objects.get().get_absolute_url()
    boards = {"white_1": a, "black_1": b, "new_1": "1-0", "white_2": c, "new_2": "bye"}
    first = fields(carol.get(f"{url}rounds/1/")) | boards
    for _ in range(2):
        assert carol.post(f"{url}rounds/1/", first).status_code == 302
    twice = submit(carol, f"{url}rounds/2/", white_1=c, black_1=a, white_2=a, black_2=b)
    assert "Ann Lee is already in round 2" in text(twice, "#problems")
    assert Game.objects.count() == 2

    version = carol.get(f"{url}live/")["Live-Version"]
    assert carol.get(f"{url}live/?version={version}").status_code == 204
    submit(carol, f"{url}rounds/2/", white_1=c, black_1=a, new_1="-/+", white_2=b, new_2="half bye")
    assert table(carol.get(f"{url}live/?version={version}"), "tbody tr") == [
        ["1", "Ann Lee 1600", "2", "W3", "+2", "2½", "2½", "2000", "+7"],
        ["2", "Carol Diaz 1600", "1", "1 bye", "−1", "2", "1", "–", "–"],
        ["3", "Bob Young 1600", "½", "L1", "½ bye", "2½", "¼", "1200", "−7"],
    ]
    assert "Bob Young has results" in text(submit(carol, f"{url}change/", players=[a, c]), "#problems")
    submit(carol, f"{url}change/", players=[a, b, c], weight="")
    assert club.rating(cast.ann) == 1614
    submit(carol, f"{url}delete/")
    assert (club.rating(cast.ann), Game.objects.count()) == (1600, 0)


def test_a_round_robin_with_two_organisers_and_a_players_own_report(cast, signed_in, standard):
    event = club.event(standard, [cast.ann, cast.bob, cast.carol, cast.admin], organiser=cast.bob)
    url, bob = event.get_absolute_url(), signed_in(cast.bob)
    for _ in range(2):
        bob.post(f"{url}pair/")
    top, second, _, third, *_ = games = list(Game.objects.all())
    assert len(games) == 6
    his, hers = (fields(bob.get(f"{url}rounds/1/")) for _ in range(2))
    bob.post(f"{url}rounds/1/", his | {f"result_{top.pk}": "1-0"})
    assert "Someone changed" in text(bob.post(f"{url}rounds/1/", hers | {f"result_{top.pk}": "0-1"}), "#problems")
    bob.post(f"{url}rounds/1/", hers | {f"result_{second.pk}": "0-1"})
    assert [game.result for game in event.games.filter(round=1)] == ["1-0", "0-1"]

    submit(bob, f"{url}rounds/1/", date=club.day(7), redate="on")
    assert {game.played_on for game in event.games.filter(round=1)} == {club.day(7)}

    ann = signed_in(cast.ann)
    submit(ann, soup(ann.get(NEW)).select_one("#pairings a")["href"], result="1-0")
    assert table(bob.get(url), ".crosstable tbody tr")[0][1:3] == ["Ann Lee 1600 · T1", "1"]
    act(bob, third, "confirm")
    assert table(bob.get(url), ".crosstable tbody tr")[0][2:7] == ["2", "", "·", "1", "1"]


def all_play_all(standard, client, *players):
    event = club.event(standard, players)
    client.post(f"{event.get_absolute_url()}pair/")
    return event, event.get_absolute_url()


def first_result(event, client):
    game = event.games.first()
    submit(client, f"{event.get_absolute_url()}rounds/1/", **{f"result_{game.pk}": "1-0"})


@pytest.mark.parametrize(("pairings", "left"), [("forfeit", ["1-0", "+/-", "+/-"]), ("remove", ["1-0"])])
def test_a_withdrawal_keeps_results_and_settles_pairings(cast, signed_in, standard, pairings, left):
    carol = signed_in(cast.carol)
    event, url = all_play_all(standard, carol, cast.ann, cast.bob, cast.carol, cast.admin)
    first_result(event, carol)
    form = fields(carol.get(f"{url}withdraw/")) | {"player": cast.ann.pk, "pairings": pairings}
    for _ in range(2):
        assert carol.post(f"{url}withdraw/", form).status_code == 302
    hers = event.games.of(cast.ann).order_by("round")
    assert ["+/-" if (each.result, each.white) == ("-/+", cast.ann) else each.result for each in hers] == left
    assert (club.rating(cast.ann), event.games.to_play().count()) == (1614, 3)
    assert "Ann Lee 1600 · Withdrawn" in [row[1] for row in table(carol.get(url), ".crosstable tbody tr")]
    assert "Ann Lee" not in offered(carol, f"{url}rounds/4/", "white_1")
    # The forfeits are dated today, and must not date the rounds that they are in.
    assert fields(carol.get(f"{url}rounds/2/"))["date"] == str(event.starts_on)
    carol.post(f"{url}withdraw/", {"back": cast.ann.pk})
    assert "Ann Lee" in offered(carol, f"{url}rounds/4/", "white_1")


def test_a_round_robin_can_be_changed_until_its_first_result(cast, signed_in, standard):
    carol, ids = signed_in(cast.carol), [each.pk for each in (cast.ann, cast.bob, cast.carol, cast.admin)]
    event, url = all_play_all(standard, carol, cast.ann, cast.bob, cast.carol)
    assert text(signed_in(cast.ann).get(f"{url}rounds/1/"), "#unpaired") == "Not paired in this round: Ann Lee."
    submit(carol, f"{url}change/", players=ids[1:])
    assert event.games.count() == 1
    assert "Dave Abbot" in text(carol.get(url), "#late")
    carol.post(f"{url}pair/", {"double": "on"})
    assert event.games.count() == 6
    assert soup(carol.get(url)).select("[name=double][checked]")
    carol.post(f"{url}pair/", {"clear": ""})
    assert (event.games.count(), texts(carol.get(url), "#next .btn")) == (0, ["Enter round 1"])
    club.enter(event, 1, (cast.bob, cast.carol, ""))
    for asked in ({}, {"clear": ""}):
        carol.post(f"{url}pair/", asked)
        assert event.games.count() == 1


def test_a_late_entry_takes_the_rounds_that_were_sat_out(cast, signed_in, standard):
    carol, ids = signed_in(cast.carol), [each.pk for each in (cast.ann, cast.bob, cast.carol, cast.admin)]
    event, url = all_play_all(standard, carol, cast.ann, cast.bob, cast.carol)
    first_result(event, carol)
    submit(carol, f"{url}change/", players=ids)
    for asked in ("late", "late", "clear"):
        carol.post(f"{url}pair/", {asked: ""})
    assert Counter(event.games.values_list("round", flat=True)) == {1: 2, 2: 2, 3: 2}
    assert texts(carol.get(url), "#next .btn") == ["Enter round 1's results"]
    assert "no confirmed result for 5 games" in text(carol.post(f"{url}finish/", follow=True))


@pytest.mark.parametrize("double", [False, True])
@pytest.mark.parametrize(("players", "late"), [(2, 1), (5, 1), (6, 1), (7, 3), (12, 2)])
def test_late_entries_meet_everyone_and_nobody_plays_twice_in_a_round(players, late, double):
    paired = enumerate(round_robin(players, double=double), 1)
    fixtures = [(number, white, black) for number, pairs in paired for white, black in pairs if black]
    everyone = range(1, players + late + 1)
    fixtures += list(late_fixtures(fixtures, everyone[:players], everyone[players:]))
    met = Counter(frozenset(each[1:]) for each in fixtures)
    assert list(met.values()) == [1 + double] * (len(everyone) * (len(everyone) - 1) // 2)
    assert len({(each[0], player) for each in fixtures for player in each[1:]}) == 2 * len(fixtures)
    whites, blacks = (Counter(each[side] for each in fixtures) for side in (1, 2))
    assert max(abs(whites[each] - blacks[each]) for each in everyone) <= (0 if double else 2)


def test_an_old_event_is_offered_its_own_dates(cast, signed_in, standard):
    carol, event = signed_in(cast.carol), club.event(standard, [cast.ann, cast.bob, cast.carol])

    def offered(number):
        return fields(carol.get(f"{event.get_absolute_url()}rounds/{number}/"))["date"]

    assert offered(1) == str(event.starts_on)
    club.enter(event, 1, (cast.ann, cast.bob, "1-0"), when=28)
    club.enter(event, 1, (cast.carol, None, "bye"), when=0)
    assert (offered(1), offered(2)) == (str(club.day(28)),) * 2
    Revision.objects.update(at=F("at") - timedelta(days=7))
    assert offered(2) == str(club.day(0))


def test_a_forfeit_entered_later_does_not_date_its_round_in_a_trf(cast, signed_in, standard):
    event = club.event(standard, [cast.ann, cast.bob, cast.carol, cast.admin])
    club.enter(event, 1, (cast.ann, cast.bob, "1-0"), when=20)
    club.enter(event, 1, (cast.carol, cast.admin, "+/-"), when=0)
    assert f"052 {club.day(20):%Y/%m/%d}" in trf.write(event, ExportOptions())
    assert (
        table(signed_in(cast.ann).get(f"/chess/players/{cast.carol.pk}/"), "#games tbody tr")[0][1] == "Win by forfeit"
    )
