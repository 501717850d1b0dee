"""Games, lists and players, through HTTP and with no JavaScript."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.models import Club, Member
from ratings.models import Event, Game, RatingList
from ratings.systems.registry import SYSTEMS
from tests import build
from tests.pages import fields, offered, soup, submit, text, texts
from tests.ratings import club
from tests.ratings.pages import NEW, act, table


def test_a_game_sent_twice_is_rated_once_when_the_opponent_confirms(cast, signed_in, standard):
    ann, bob = signed_in(cast.ann), signed_in(cast.bob)
    form = fields(ann.get(NEW)) | {"opponent": cast.bob.pk, "colour": "black", "outcome": "won"}
    for _ in range(2):
        page = ann.post(NEW, form, follow=True)
    [game] = Game.objects.all()
    assert (game.white, game.black, game.result) == (cast.bob, cast.ann, "0-1")
    assert "once the opponent or the committee confirms" in text(page, "#reason")
    assert act(ann, game, "confirm").status_code == 403
    assert "Bob Young v Ann Lee" in text(bob.get("/"), "#waiting")
    for _ in range(2):
        page = act(bob, game, "confirm")
    assert texts(page, ".side .after") == ["1586", "1614"]
    assert "28 × (1 − 0.5) = +14" in texts(page, ".side")[1]
    assert bob.get(f"{game.get_absolute_url()}correct/").status_code == 403
    assert "already recorded a game" in text(ann.post(NEW, form | {"outcome": "drew"}), "#problems")


def test_both_players_recording_it_confirms_it(cast, signed_in, standard):
    submit(signed_in(cast.ann), NEW, opponent=cast.bob.pk, colour="white", outcome="won")
    bob, his = signed_in(cast.bob), {"opponent": cast.ann.pk, "colour": "black", "outcome": "lost"}
    submit(bob, NEW, **his)
    assert (Game.objects.count(), club.rating(cast.ann)) == (1, 1614)
    assert "If you played it twice" in text(submit(bob, NEW, **his), "#problems")
    submit(bob, NEW, **his, another="on")
    assert Game.objects.count() == 2


def test_two_players_who_both_claim_a_game_do_not_make_two(cast, signed_in, standard):
    submit(signed_in(cast.ann), NEW, opponent=cast.bob.pk, colour="white", outcome="won")
    bob, his = signed_in(cast.bob), {"opponent": cast.ann.pk, "colour": "black", "outcome": "won"}
    assert "already recorded for that day as 1–0" in text(submit(bob, NEW, **his), "#problems")
    assert Game.objects.count() == 1
    submit(bob, NEW, **his, another="on")
    assert Game.objects.count() == 2


def test_namesakes_are_told_apart_even_when_one_has_left(cast, signed_in, standard):
    Member.objects.filter(pk=build.member("Bob Young").pk).update(is_active=False)
    names = offered(signed_in(cast.ann), NEW, "opponent")
    assert names == ["Dave Abbot", "Carol Diaz", f"Bob Young ({cast.bob.number or cast.bob.username})"]


def test_a_disputed_game_is_corrected_and_goes_back_to_be_confirmed(cast, signed_in, standard):
    ann, bob, game = signed_in(cast.ann), signed_in(cast.bob), club.play(standard, cast.ann, cast.bob, by=cast.ann)
    url = game.get_absolute_url()
    stale = fields(signed_in(cast.carol).get(url))
    assert "says that this is wrong" in text(act(bob, game, "dispute"), "#reason")
    assert "A chess result is disputed" in text(ann.get("/"), "#waiting")
    submit(bob, f"{url}correct/", result="0-1")
    assert "while you had it open" in text(signed_in(cast.carol).post(f"{url}confirm/", stale, follow=True))
    assert act(bob, game, "confirm").status_code == 403
    page = act(ann, game, "confirm")
    assert club.rating(cast.bob) == 1614
    assert [each.split(" on ")[0] for each in texts(page, ".history li")] == [
        "Recorded by Ann Lee",
        "Disputed by Bob Young",
        "Corrected by Bob Young",
        "Confirmed by Ann Lee",
    ]


def test_the_committee_corrects_deletes_and_restores(cast, signed_in, standard):
    carol = signed_in(cast.carol)
    submit(carol, f"{NEW}?others=1", white=cast.ann.pk, black=cast.bob.pk, result="1-0")
    game = Game.objects.get()
    submit(carol, f"{game.get_absolute_url()}correct/", black=cast.admin.pk, date=club.day(9))
    assert [club.rating(each) for each in (cast.ann, cast.bob, cast.admin)] == [1614, 1600, 1586]
    assert "deleted" in text(act(carol, game, "delete"), "#reason")
    assert club.rating(cast.ann) == 1600
    assert "Ann Lee v Dave Abbot" in text(carol.get(f"/chess/lists/{standard.pk}/games/?deleted=1"))
    act(carol, game, "restore")
    assert club.rating(cast.ann) == 1614


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda cast: {"black": cast.ann.pk}, "Nobody can play themselves."),
        (lambda cast: {"date": "9999-01-01"}, "is in the future"),
        (lambda cast: {"date": "0001-01-01"}, "must be in 1800 or later"),
        (lambda cast: {"black": "9" * 30}, "Choose one of the players offered."),
        (lambda cast: {"result": None}, "Say who won."),
    ],
)
def test_a_game_that_cannot_be(cast, signed_in, standard, change, problem):
    typed = {"white": cast.ann.pk, "black": cast.bob.pk, "result": "1-0"} | change(cast)
    page = submit(signed_in(cast.carol), f"{NEW}?others=1", **typed)
    assert problem in text(page, "#problems")
    assert (fields(page)["white"], Game.objects.count()) == (str(cast.ann.pk), 0)


def test_starting_a_list_and_reading_it(cast, signed_in):
    carol = signed_in(cast.carol)
    assert "no rating list yet" in text(carol.get("/chess/"))
    submit(carol, "/chess/lists/new/", name="Juniors", system="uscf1996", minimum="junk")
    assert "already a list called juniors" in text(submit(carol, "/chess/lists/new/", name="juniors"), "#problems")
    juniors = RatingList.objects.get()
    for member, rating, games in (
        (cast.ann, 1600, ""),
        (cast.bob, 1600, ""),
        (cast.carol, 1614, 4),
        (cast.admin, 900, ""),
    ):
        submit(carol, f"/chess/lists/{juniors.pk}/start/", member=member.pk, rating=rating, games=games)
    club.enter(club.event(juniors, [cast.ann, cast.bob]), 1, (cast.ann, cast.bob, "1-0"))
    cast.admin.is_active = False
    cast.admin.save()
    assert table(carol.get("/chess/"), ".ranking tbody tr") == [
        ["1", "Ann Lee", "1614 live", "51", "▲ +14"],
        ["1", "Carol Diaz You", "1614 ?", "4", "–"],
        ["3", "Bob Young", "1586 live", "51", "▼ −14"],
    ]
    carol.post(f"{Event.objects.get().get_absolute_url()}finish/")
    assert table(carol.get("/chess/?q=bob"), ".ranking tbody tr") == [["3", "Bob Young", "1586", "51", "▼ −14"]]
    assert "cannot be deleted" in text(carol.post(f"/chess/lists/{juniors.pk}/delete/", follow=True))


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_players_page(cast, signed_in, system):
    standard = club.rating_list(system, starts={cast.ann: 1800, cast.bob: 1800})
    club.play(standard, cast.ann, cast.bob, when=70)
    club.play(standard, cast.bob, cast.ann, "1/2-1/2", when=35)
    last = club.play(standard, cast.carol, cast.ann, when=1)
    client = signed_in(cast.bob)
    page = client.get(f"/chess/players/{cast.ann.pk}/")
    assert text(page, "#rating") == str(standard.players.get(member=cast.ann).rating)
    assert table(page, "#opponents tbody tr") == [["Bob Young", "1", "1", "0"], ["Carol Diaz", "0", "0", "1"]]
    assert [row[1] for row in table(page, "#games tbody tr")] == ["Loss Black", "Draw Black", "Win White"]
    assert "Carol Diaz" in text(page, "#working")
    assert "going from 1800" in soup(page).select_one(".chart svg")["aria-label"]
    assert len(texts(client.get(f"/chess/players/{cast.ann.pk}/?against={cast.bob.pk}"), "#games tbody tr")) == 2
    assert ("Not counted: the opponent was unrated." in text(client.get(last.get_absolute_url()))) == (system == "fide")


def test_switched_off_it_has_no_pages(cast, signed_in, standard):
    Club.objects.update(plays_chess=False)
    ann = signed_in(cast.ann)
    assert [ann.get(url).status_code for url in ("/chess/", "/chess/calculator/")] == [404, 404]
    assert "hess" not in text(ann.get("/"))


def test_junk_in_addresses_and_forms(cast, signed_in, standard):
    event, client = club.event(standard, [cast.ann, cast.bob, cast.carol]), signed_in(cast.admin)
    club.enter(event, 1, (cast.ann, cast.bob, "1-0"))
    game, cup, at = Game.objects.get().get_absolute_url(), event.get_absolute_url(), standard.get_absolute_url()
    forms = [
        NEW,
        f"{game}correct/",
        f"{cup}change/",
        f"{cup}rounds/1/",
        f"{cup}withdraw/",
        f"{at}settings/",
        f"{at}start/",
    ]
    for junk in ("9" * 30, "\0", "nan", "0001-01-01", "9999-12-31"):
        query = dict.fromkeys(("q", "page", "list", "against", "member"), junk)
        for url in (at, f"{at}games/", f"{at}start/", f"/chess/players/{cast.ann.pk}/", NEW):
            assert client.get(url, query).status_code == 200
        for url in forms:
            form = fields(client.get(url))
            for name in form.keys() - {"csrfmiddlewaretoken"}:
                assert client.post(url, form | {name: junk}).status_code in (200, 302), (url, name)
    for url in ("lists/{}/", "lists/{}/settings/", "games/{}/", "events/{}/live/", f"events/{event.pk}/rounds/{{}}/"):
        assert [client.get(f"/chess/{url.format(n)}").status_code for n in (0, "9" * 30)] == [404, 404]


@pytest.mark.parametrize("system", ["uschess", "glicko2"])
def test_pages_make_the_same_queries_in_a_larger_club(cast, signed_in, system):
    standard, client, counts = club.rating_list(system), signed_in(cast.ann), []
    game, at = club.play(standard, cast.ann, cast.bob, when=0), standard.get_absolute_url()
    for first, size in ((0, 4), (4, 70)):
        lines = (f"{club.day(n)},Ann Lee,Player x{n},=,Cup,{n + 1}\n" for n in range(first, size))
        club.load("date,white,black,result,event,round\n" + "".join(lines))
        reporter = build.member(f"Reporter {size}")
        club.play(standard, reporter, cast.ann, by=reporter)
        cup = Event.objects.get().get_absolute_url()
        urls = ("/", at, f"{at}games/", f"{at}events/", f"/chess/players/{cast.ann.pk}/", game.get_absolute_url(), cup)
        counts.append({})
        for url in (*urls, f"{cup}rounds/1/", NEW, "/chess/games/waiting/"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            counts[-1][url] = len(queries)
    assert counts[0] == counts[1]
    assert [row[0] for row in table(client.get(f"{at}?page=2"), ".ranking tbody tr")][-1] == "72"


def test_the_games_tab_is_paged_without_counting_them(cast, signed_in, standard):
    club.load("date,white,black,result\n" + "".join(f"{club.day(n)},Ann Lee,Bob Young,=\n" for n in range(51)))
    ann, url = signed_in(cast.ann), f"{standard.get_absolute_url()}games/"
    with CaptureQueriesContext(connection) as queries:
        pages = [ann.get(url, {"page": number}) for number in (1, 2, 3)]
    seen = [(len(texts(page, "tbody tr")), text(page, ".pager")) for page in pages]
    assert seen == [(50, "Page 1 Next"), (1, "Previous Page 2"), (50, "Page 1 Next")]
    assert not [each for each in queries if each["sql"].startswith("SELECT COUNT") and "ratings_game" in each["sql"]]


def test_starting_ratings_are_given_one_after_another(cast, signed_in, standard):
    url = f"{standard.get_absolute_url()}start/"
    carol = signed_in(cast.carol)
    assert carol.post(url, {"member": cast.ann.pk, "rating": 1700, "another": ""}).url == url
    assert club.rating(cast.ann) == 1700


def test_a_new_chess_club_is_shown_its_first_step(cast, signed_in):
    Club.objects.update(plays_golf=False)
    assert texts(signed_in(cast.carol).get("/"), "#chess .main-actions a") == ["Start a rating list"]
