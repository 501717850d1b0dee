"""Every route of the site against every role. A new route fails here until it has a row."""

from collections import defaultdict

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from PIL import Image

from clubhouse.services.pictures import store_pictures
from tests import build
from tests.clubhouse import routes as data_routes
from tests.matches import games
from tests.matches import routes as competition_routes
from tests.ratings import routes as chess_routes

ROLES = ["stranger", "guest", "other", "owner", "committee", "admin"]
# The address, who may open it, and the method if not GET. A role means that role and those after it. The owner is
# Ann, who plays on the card, and the guest has followed its link.
WRITERS = ("guest", "owner", "committee", "admin")
ROUTES = [
    ("/healthz", "stranger"),
    ("/sign-in/", "stranger"),
    ("/sign-out/", "other", "post"),
    ("/password/forgotten/", "stranger"),
    ("/password/MQ/expired/", "stranger"),
    ("/setup/used/", None),
    ("/", "other"),
    ("/account/", "other"),
    ("/account/password/", "other"),
    ("/members/", "other"),
    ("/members/{member}/", "other"),
    ("/members/{member}/handicap/", "other"),
    ("/members/{member}/handicap/table/", "other"),
    ("/members/{member}/rounds/", "other"),
    ("/members/{member}/analysis/", "other"),
    ("/members/{member}/what-do-i-need/", "other"),
    ("/members/{member}/course-handicap/", "other"),
    ("/members/{member}/compare/", "other"),
    ("/members/{member}/decide/", "committee"),
    ("/handicaps/", "other"),
    ("/handicaps/system/", "admin"),
    ("/decisions/", "committee"),
    ("/decisions/pcc/", "committee"),
    ("/decisions/{decision}/reverse/", "committee"),
    ("/courses/tees/{tee}/table/", "other"),
    ("/courses/tees/{tee}/correct/", "committee"),
    ("/courses/", "other"),
    ("/courses/{course}/", "other"),
    ("/rounds/new/?member={member}", "owner"),
    ("/rounds/new/card/", "other", "post"),
    ("/rounds/new/totals/", "other", "post"),
    ("/rounds/{round}/", "other"),
    ("/rounds/{round}/edit/", "owner", "post"),
    ("/rounds/{round}/edit/card/", "owner", "post"),
    ("/rounds/{round}/edit/totals/", "owner", "post"),
    ("/rounds/{round}/delete/", "owner", "post"),
    ("/rounds/{round}/restore/", "owner", "post"),
    ("/manifest.webmanifest", "stranger"),
    ("/service-worker.js", "stranger"),
    ("/courses/{course}/pictures/1/", "other"),
    ("/c/{key}/", "stranger"),
    ("/cards/", "other"),
    ("/cards/new/", "other"),
    ("/cards/help/", "stranger"),
    ("/cards/rules/", "admin"),
    *((f"/cards/{{card}}/{page}", "guest") for page in ("", "live/", "pictures/1/", "strokes/", "print/", "history/")),
    *((f"/cards/{{card}}/{page}/", WRITERS) for page in ("change", "share", "concede", "finish")),
    *((f"/cards/{{card}}/{page}/", WRITERS, "post") for page in ("scores", "pick", "reopen")),
    *((f"/cards/{{card}}/{page}/", "owner", "post") for page in ("discard", "confirm/1")),
    ("/cards/{other_card}/", "other"),
    ("/admin/", "admin"),
    ("/admin/clubhouse/member/links/", "admin"),
    ("/admin/clubhouse/course/{course}/pictures/", "admin"),
    ("/admin/clubhouse/club/", "admin"),
    ("/admin/clubhouse/member/", "admin"),
    ("/admin/clubhouse/course/{course}/change/", "admin"),
    ("/admin/clubhouse/tee/{tee}/change/", "admin"),
]
OTHER_TABLES = [competition_routes, chess_routes, data_routes]
ROUTES += [row for table in OTHER_TABLES for row in table.ROUTES]
NAMES = ["member", "course", "tee", "round", "decision", "card", "other_card", "key"]


def patterns(resolver, prefix=""):
    for each in resolver.url_patterns:
        if not isinstance(each, URLResolver):
            yield prefix + str(each.pattern)
        elif each.namespace != "admin":
            yield from patterns(each, prefix + str(each.pattern))


def test_every_route_has_a_row():
    covered = {resolve(row[0].split("?")[0].format_map(defaultdict(lambda: 1))).route for row in ROUTES}
    assert set(patterns(get_resolver())) - covered == set()


@pytest.mark.parametrize("row", ROUTES, ids=lambda row: row[0])
def test_who_may_open_it(cast, signed_in, row):
    address, lowest, method = (*row, "get")[:3]
    played = build.post(cast.ann, cast.white, 90)
    decision = build.decision(cast.carol, "penalty", 20, member=cast.ann)
    store_pictures(cast.white.course, {1: Image.new("RGB", (4, 4))})
    card, other_card = (games.start(cast.white, [who, "Guest"]) for who in (cast.ann, cast.admin))
    games.score(card, {"1": [4]})
    ids = [cast.ann.pk, cast.white.course_id, cast.white.pk, played.pk, decision.pk, card.pk, other_card.pk, card.key]
    things = dict(zip(NAMES, ids, strict=True))
    for table in OTHER_TABLES:
        things |= table.things(cast) if row in table.ROUTES else {}
    url = address.format_map(things)
    members = [None, None, cast.bob, cast.ann, cast.carol, cast.admin]
    admitted = []
    for role, member in zip(ROLES, members, strict=True):
        client = (
            signed_in(member) if member else things.get("guest") or games.guest(card) if role == "guest" else Client()
        )
        outbox = {
            "data": {"scorer": str(member.pk if member else "guest"), "edits": []},
            "content_type": "application/json",
        }
        response = getattr(client, method)(url, follow=True, **outbox if url.endswith("/scores/") else {})
        assert response.status_code in (200, 403, 404)
        if response.status_code == 200 and not any("/sign-in/?next=" in hop for hop, _ in response.redirect_chain):
            admitted.append(role)
    assert admitted == (ROLES[ROLES.index(lowest) :] if lowest in ROLES else list(lowest or ()))
