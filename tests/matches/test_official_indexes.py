"""Cards, competitions and a member's pages play off the official index in force, and say so."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from clubhouse.member_data.changes import merge_members
from clubhouse.models import Club, Notice
from clubhouse.registry.digest import Week
from clubhouse.services.notices.digest import gather_digests, tell_digests
from clubhouse.wording.dates import day_name
from handicaps.models import OfficialIndex
from handicaps.rules.layout import TeeRating
from handicaps.rules.official import DatedIndex, HandicapToPlayOff
from handicaps.services.playing_off import HandicapsOnManyDays, handicap_to_play_off, handicaps_to_play_off
from handicaps.services.policies import choose_system
from handicaps.services.records import club_system
from handicaps.systems.policies import parse_policy
from matches.models import Card
from tests import build, told
from tests.build import days_ago, official
from tests.matches import days, games
from tests.pages import fields, soup, submit, text, texts
from tests.undoing import latest, undo

SETTINGS = "/handicaps/official/settings/"


@pytest.fixture
def club(cast):
    """The club's own figures are 16.0 for Ann and 6.0 for Bob. Only Ann has an official index."""
    build.post_daily(cast.ann, cast.white, [90, 91, 92], last=20)
    build.post_daily(cast.bob, cast.white, [80, 81, 82], last=20)
    official(cast.ann, "19.1", ago=10)
    official(cast.ann, "19.3", ago=3)
    return cast


def start_game(club, client, **answers):
    players = {"player_1": club.ann.pk, "player_2": club.bob.pk, "course": club.white.course_id}
    client.post("/cards/new/", {"submission": "0" * 32, "date": days_ago(0), **players, **answers})
    return Card.objects.with_players().latest("id")


def handicaps_on(card):
    return [str(each.handicap) for each in Card.objects.with_players().get(pk=card.pk).group]


def short(ago, shape="no-year"):
    return day_name(days_ago(ago), shape)


def test_what_is_played_off_on_each_day(club):
    official(club.ann, None, ago=1)
    expected = {11: ("16.0", None), 10: ("19.1", 10), 4: ("19.1", 10), 3: ("19.3", 3), 1: ("16.0", None)}
    for ago, (handicap, dated) in expected.items():
        day = days_ago(ago)
        wanted = HandicapToPlayOff(Decimal(handicap), dated and DatedIndex(Decimal(handicap), days_ago(dated)))
        assert handicap_to_play_off(club.ann, day, club_system()) == wanted
        assert handicaps_to_play_off([club.bob, club.ann], day)[club.ann.pk] == wanted
        assert HandicapsOnManyDays(club_system()).to_play_off(club.ann, day) == wanted


@pytest.mark.parametrize(
    ("policy", "limit", "handicap", "strokes"),
    [
        # 19.3 * 130 / 113 + 71.0 - 72 = 21.2, whatever the club's own system.
        ("whs", None, "19.3", 21),
        ("usga", None, "19.3", 21),
        ("classic", None, "19.3", 21),
        ("classic h9", None, "9.7", 21),
        # 18.0 * 130 / 113 + 71.0 - 72 = 19.7.
        ("whs", "18.0", "18.0", 20),
        ("classic h9", "9.0", "9.0", 20),
    ],
)
def test_an_official_index_keeps_its_own_formula(policy, limit, handicap, strokes):
    system, index = parse_policy(policy), DatedIndex(Decimal("19.3"), date(2025, 6, 1))
    found = HandicapToPlayOff(Decimal(limit), index) if limit else HandicapToPlayOff.from_official(index, system)
    assert str(found.handicap) == handicap
    assert found.course_handicap(system, TeeRating(18, Decimal("71.0"), 130, 72)).strokes == strokes


@pytest.mark.parametrize("policy", ["whs", "classic"])
def test_a_card_says_which_it_plays_off(club, signed_in, policy):
    choose_system(system=parse_policy(policy))
    client = signed_in(club.ann)
    card = start_game(club, client)
    assert handicaps_on(card)[0] == "19.3"
    ann, bob = texts(client.get(f"/cards/{card.pk}/strokes/"), ".strokes")
    assert f"plays off the official index of 19.3, dated {short(3, 'short')}, 3 days before this card." in ann
    assert "An index of 19.3 gives a course handicap of 19 here." in ann
    assert ("World Handicap System's formula" in ann) == (policy == "classic")
    assert "from the club's own figure." in bob
    printed = text(client.get(f"/cards/{card.pk}/print/"))
    assert f"19.3 (official, {short(3)})" in printed
    assert "(club's own)" in printed


def test_a_club_with_another_system_has_a_table_for_each(club, signed_in):
    whs = build.export_text("course-handicaps")
    choose_system(system=parse_policy("classic"))
    assert build.export_text("course-handicaps") != whs == build.export_text("course-handicaps", "--for", "official")
    client, address = signed_in(club.ann), f"/courses/tees/{club.white.pk}/table/"
    assert "World Handicap System." in text(client.get(address), "#results")
    assert "Classic club handicap" in text(client.get(f"{address}?for=own"), "#results")


def test_a_late_index_rewrites_no_card_and_says_so(club, signed_in):
    client = signed_in(club.carol)
    card = start_game(club, client)
    started, waiting = (days.create(club.carol, club.white, [club.ann]) for _ in range(2))
    for competition in (started, waiting):
        days.draw(competition, club.carol)
    days.score(started, club.carol, {1: [4]})

    report = build.load("official-indexes", f"member,index,date\nAnn Lee,17.0,{days_ago(1)}")
    assert "2 cards have already started or finished, and keep the handicaps that they have." in report
    submit(client, f"/cards/{card.pk}/change/", format="stableford")
    days.add(started, club.carol, club.bob)
    days.score(waiting, club.carol, {1: [4]})
    assert [handicaps_on(each)[0] for each in (card, *days.cards(started), *days.cards(waiting))] == [
        "19.3",
        "19.3",
        "17.0",
    ]
    assert "already started" not in build.load("official-indexes", "member,index\nAnn Lee,17.0")


def test_a_start_sheet_follows_a_new_list_and_its_undoing(club, signed_in, django_capture_on_commit_callbacks):
    competition = days.create(club.carol, club.white, [club.ann], ago=-2, allowance=100)
    days.draw(competition, club.carol)
    told.all_read()
    client, address = signed_in(club.ann), f"{competition.get_absolute_url()}start-sheet/"
    assert short(3, "short") in text(client.get(competition.get_absolute_url()), "#handicap-sources")
    with django_capture_on_commit_callbacks(execute=True):
        build.load("official-indexes", "member,index\nAnn Lee,17.0")
    assert (texts(client.get(address), ".starters b"), told.unread()) == (["17"], 0)
    assert short(0, "short") in text(client.get(competition.get_absolute_url()), "#handicap-sources")
    with django_capture_on_commit_callbacks(execute=True):
        undo(latest(), club.carol)
    assert texts(client.get(address), ".starters b") == ["19"]


def test_a_start_sheet_follows_the_indexes_that_a_merge_brings(club, signed_in, django_capture_on_commit_callbacks):
    competition = days.create(club.carol, club.white, [club.ann], ago=-2, allowance=100)
    [card] = days.draw(competition, club.carol)
    twin = build.member("Annie Lee")
    official(twin, "17.0", ago=0)
    with django_capture_on_commit_callbacks(execute=True):
        merge_members(kept=club.ann, gone=twin, by=club.admin)
    assert handicaps_on(card) == ["17.0"]


def test_limits_divisions_and_stale_indexes_in_a_competition(club, signed_in):
    official(club.bob, "30.0", ago=15)
    competition = days.create(
        club.carol, club.white, [club.ann, club.bob], handicap_limit=Decimal(28), division_tops=["18.0"]
    )
    [card] = days.draw(competition, club.carol)
    assert handicaps_on(card) == ["19.3", "28.0"]
    assert days.board(competition, "name", division=1) == []
    client, address = signed_in(club.carol), competition.get_absolute_url()
    warning = f"1 official index is stale: Bob Young ({short(15)}, 15 days old)."
    assert warning in text(client.get(f"{address}organise/"), "#stale-indexes")
    assert texts(client.get("/handicaps/official/"), "#stale tbody th") == ["Bob Young"]
    assert f"official, {short(3)}" in text(client.get(f"{address}entries/"))
    assert "2 players have official indexes dated from" in text(client.get(f"{address}start-sheet/"))
    assert "2 players have official indexes dated from" in text(client.get(address), "#handicap-sources")
    source = f"The handicap of Ann Lee comes from the official index of 19.3, dated {short(3, 'short')}."
    assert text(client.get(f"{address}players/1/"), "#played-off") == source
    assert "The competition's limit lowers it." in text(client.get(f"/cards/{card.pk}/strokes/"))
    submit(signed_in(club.admin), SETTINGS, stale_after="15")
    assert not texts(client.get(f"{address}organise/"), "#stale-indexes")


def test_an_imported_card_with_no_handicap_takes_that_days(club):
    rows = "".join(f"Game {ago},{days_ago(ago)},Heath,White,stroke,Ann Lee,4\n" for ago in (11, 5, 2))
    build.load("cards", f"match,date,course,tee,format,player,h1\n{rows}")
    assert [row["handicap"] for row in build.export("cards")] == ["16", "19.1", "19.3"]


def test_a_club_can_always_use_its_own(club, signed_in):
    admin = signed_in(club.admin)
    card = start_game(club, admin)
    assert texts(admin.get(SETTINGS), "#moves tbody tr") == ["Ann Lee 19.3 16.0 club's own down 3.3"]
    assert "1 member now plays off another figure." in text(submit(admin, SETTINGS, plays_off="own"))
    [ann] = [row for row in build.export("handicaps") if row["member"] == "Ann Lee"]
    assert (ann["handicap"], ann["official"], ann["plays_off"]) == ("16.0", "19.3", "16.0")
    assert handicaps_on(card)[0] == "19.3"
    assert handicaps_on(start_game(club, admin, submission="1" * 32))[0] == "16.0"
    record = admin.get(f"/members/{club.ann.pk}/handicap/")
    assert text(record, "#index") == "16.0"
    assert "but the club always plays off its own." in text(record)


def test_a_members_pages_say_which_and_how_old(club, signed_in):
    client, dated = signed_in(club.ann), f"{short(3)}, 3 days old"
    for address in ("/", f"/members/{club.ann.pk}/handicap/"):
        page = client.get(address)
        assert (text(page, "#index"), text(page, "#dated")) == ("19.3", f"Dated {dated}.")
    assert texts(page, ".chart figcaption span") == ["Official index", "Club's own", "Differential"]
    assert text(client.get("/"), "#shots").startswith("19 shots")
    page = client.get(f"/members/{club.ann.pk}/course-handicap/?tee={club.white.pk}")
    assert text(page, "#course-handicap") == "19"
    assert text(page, "#source") == f"From a handicap of 19.3 (official, {short(3)})."
    official(club.bob, "20.0", ago=0)
    for address in ("/members/?sort=handicap", "/handicaps/?sort=handicap"):
        ann, bob = texts(client.get(address), "tbody tr")[:2]
        assert f"19.3 official, {short(3)}" in ann
        assert "20.0 official" in bob


def test_the_official_line_stops_while_there_is_none(club, signed_in):
    official(club.ann, None, ago=6)
    line = soup(signed_in(club.ann).get(f"/members/{club.ann.pk}/handicap/")).select_one(".chart path.official")
    assert line["d"].count("M") == 2


def test_the_clubs_own_figure_is_the_forecast(club, signed_in):
    client = signed_in(club.ann)
    assert not texts(client.get("/"), "#own-figure")
    card = start_game(club, client, format="stroke")
    games.score(card, {"1": [5] * 17 + [4]})
    forecast = (
        "After today, the club's own figure is 16.0. "
        "It comes from only 4 scores, so it is no forecast of the official index."
    )
    assert forecast in text(client.post(f"/cards/{card.pk}/finish/", {"store": [1]}, follow=True))
    assert text(client.get("/"), "#own-figure") == forecast
    official(club.ann, "18.0", ago=1)
    assert text(client.get("/"), "#own-figure") == (
        "After today, about 16.0. "
        "That is a rough guide: the club has only 4 scores, and an official index uses up to 20."
    )
    official(club.ann, "19.3", ago=0)
    build.post_daily(club.ann, club.white, [89] * 16, last=30)
    assert text(client.get("/"), "#own-figure") == "After today, about 17.0."
    choose_system(system=parse_policy("classic"))
    assert "It follows other rules, so it is no forecast." in text(client.get(f"/members/{club.ann.pk}/handicap/"))


def test_posting_a_round_gives_the_forecast(club, signed_in):
    client = signed_in(club.ann)
    form = fields(submit(client, "/rounds/new/", method="total", update=""))
    typing = client.post("/rounds/new/totals/", form | {"score": "86"})
    assert "The club's own figure with this round: 13.0" in text(typing, "#totals")
    posted = client.post("/rounds/new/", form | {"score": "86"}, follow=True)
    assert "The official index stays at 19.3. After today, the club's own figure is 13.0. It comes" in text(posted)
    assert "“Hcp” is the club's own figure" in text(client.get(f"/members/{club.ann.pk}/rounds/"))
    assert "The official index that day was 19.3" in text(posted, "#official")


def test_a_competition_card_gives_the_forecast_before_its_round_is_stored(club, signed_in):
    official(club.ann, "15.5", ago=1)
    competition = days.create(club.carol, club.white, [club.ann])
    [card] = days.draw(competition, club.carol)
    days.score(competition, club.carol, {1: [5] * 15 + [4] * 3})
    assert "After today, about 14.0." in text(signed_in(club.ann).post(f"/cards/{card.pk}/finish/", follow=True))


def test_messages_notices_and_the_digest_stay_true(club, signed_in):
    told.all_read()
    decide = f"/members/{club.ann.pk}/decide/"
    done = submit(signed_in(club.carol), decide, action="adjust", amount="-2", reason="Review")
    assert "The official index stays at 19.3. The club's own figure goes from 16.0 to 14.0." in text(done)
    notice = told.only(club.ann)
    assert notice.title == "The club's own figure for you moved from 16.0 to 14.0"
    assert notice.detail.endswith("You play off your official index, 19.3, which this does not change.")

    official(club.carol, "9.0", ago=0)
    week = Week(days_ago(0) + timedelta(weeks=1))
    digests = gather_digests(week, Club.current())
    assert club.carol.pk not in digests
    tell_digests(week, digests)
    digest = text(
        signed_in(club.ann).get(
            f"/notices/digest/{Notice.objects.filter(member=club.ann).latest('id').pk}/", follow=True
        )
    )
    assert "The club's own figure for you ended the week at 14.0" in digest


def test_typing_correcting_and_removing_one(club, signed_in):
    client, address = signed_in(club.carol), f"/members/{club.bob.pk}/official-index/"
    for answers, problem in (
        ({"index": ""}, "Type the index"),
        ({"index": "55"}, "must be from +20 to 54"),
        ({"index": "5", "date": days_ago(-2)}, "is in the future"),
    ):
        assert problem in text(submit(client, address, **answers))
    assert f"Today Bob Young plays off +1.2 (official, {short(0)})." in text(submit(client, address, index="+1.2"))
    assert "That day already has one" in text(submit(client, address, index="1.2"))
    assert "still plays off +1.2" in text(submit(client, address, index="3.0", date=days_ago(9)))
    correct = f"{address}{OfficialIndex.objects.get(member=club.bob, day=days_ago(0)).pk}/"
    assert "plays off 6.0 (club's own)." in text(submit(client, correct, index="NH"))
    assert "plays off 1.2" in text(submit(client, correct, index="1.2"))
    assert "plays off 3.0" in text(submit(client, correct, remove=""))


def test_a_member_types_only_their_own_and_only_if_the_club_allows(club, signed_in):
    ann, address, answers = signed_in(club.ann), f"/members/{club.ann.pk}/official-index/", {"index": "18.0"}
    answers["date"] = days_ago(0)
    assert ann.post(address, answers).status_code == 403
    submit(signed_in(club.admin), SETTINGS, members_type="on")
    assert signed_in(club.bob).post(address, answers).status_code == 403
    assert "given by Ann Lee" in text(ann.post(address, answers, follow=True), "#official-indexes")
    assert "Only the committee can correct it." in text(submit(ann, address, index="25", date=days_ago(3)))
    statuses = [ann.get(f"{address}{each.pk}/").status_code for each in OfficialIndex.objects.all()]
    assert statuses == [403, 403, 200]
