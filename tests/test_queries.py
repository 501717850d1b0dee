"""A page makes the same number of queries in a small club and a large one."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.live.feeds import forget_frames
from clubhouse.models import Member, Notice
from clubhouse.services.members import save_members
from handicaps.services.rounds import add_rounds, correct_round
from matches.services.competition.boards import _remembered
from tests import build
from tests.matches import days, games

# Three of each are the session, the member and the club.
PAGES = {
    # One is for the site's health, and is made only for an admin.
    "/": 26,
    "/notices/": 9,
    "/account/emails/": 4,
    "/competitions/": 5,
    "/competitions/{competition}/": 16,
    "/competitions/{competition}/live/": 12,
    "/competitions/{competition}/live/?wide=1": 12,
    "/competitions/{competition}/players/1/": 15,
    "/competitions/{competition}/players/1/live/": 9,
    "/competitions/{competition}/start-sheet/": 11,
    "/competitions/{competition}/prizes/": 9,
    "/competitions/{competition}/organise/": 15,
    "/competitions/{competition}/entries/": 9,
    "/competitions/{competition}/rounds/1/groups/": 10,
    "/competitions/{competition}/rounds/1/cards/": 8,
    "/cards/": 7,
    "/cards/{card}/": 7,
    "/cards/{card}/live/?version=1": 7,
    "/cards/{card}/history/": 8,
    "/members/?sort=handicap": 7,
    "/members/{member}/handicap/": 10,
    "/members/{member}/handicap/table/": 8,
    "/members/{member}/rounds/": 12,
    "/members/{member}/analysis/": 9,
    "/members/{member}/what-do-i-need/": 12,
    "/members/{member}/course-handicap/": 13,
    "/members/{member}/compare/": 12,
    "/handicaps/": 7,
    "/decisions/": 6,
    "/rounds/{round}/": 10,
    "/rounds/new/": 11,
    "/courses/": 7,
    "/courses/tees/{tee}/table/": 7,
    "/courses/{course}/": 6,
    "/admin/clubhouse/member/": 6,
    "/admin/clubhouse/course/": 7,
}


def grow(cast, played, competition, size):
    members = [Member(name=f"Player {n % 20}") for n in range(size)]
    save_members(members)
    tees = [
        build.tee(course, f"Tee {size}-{n}", "70.0", 120) for n in range(size // 3) for course in ("Heath", f"C{n}")
    ]
    golfers = [cast.ann, cast.admin] * size + members
    add_rounds([build.draft(who, tees[n % len(tees)], [5] * 18, n + 2) for n, who in enumerate(golfers)])
    days.add(competition, cast.carol, *members)
    days.move(competition, cast.carol, {entry.number: entry.number // 4 + 1 for entry in competition.entries.all()})
    days.score(competition, cast.carol, {1: [4] * (size // 6)})
    for n in range(size // 3):
        build.decision(cast.carol, "pcc", 1, n + 1, course=cast.white.course)
        games.score(games.start(cast.white, [cast.admin, members[n], "Guest"]), {"1": [4] * n})
        correct_round(round_id=played.pk, draft=build.draft(cast.ann, cast.white, 80 + n), by=cast.carol)


def queries_for(client, url):
    """With nothing remembered from the page before."""
    Notice.objects.update(read_at=None)
    forget_frames()
    _remembered.cache_clear()
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200, url
    return len(queries)


def test_a_fixed_number_of_queries(cast, signed_in):
    client, played = signed_in(cast.admin), build.post(cast.ann, cast.white, 90)
    card = games.start(cast.white, [cast.ann, cast.bob])
    games.score(card, {"1": [4] * 18})
    competition = days.create(cast.carol, cast.white, [cast.admin])
    named = {"competition": competition.pk, "member": cast.ann.pk, "course": cast.white.course_id}
    named |= {"tee": cast.white.pk, "round": played.pk, "card": card.pk}
    for size in (6, 36):
        grow(cast, played, competition, size)
        assert {address: queries_for(client, address.format_map(named)) for address in PAGES} == PAGES
