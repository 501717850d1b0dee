"""Every route of the site against every role. A new route fails here until it has a row."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from tests import build

ROLES = ["stranger", "other", "owner", "committee", "admin"]
# The address, the first of ROLES that may open it, and the method if not GET. The owner is Ann.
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
    ("/admin/", "admin"),
    ("/admin/clubhouse/club/", "admin"),
    ("/admin/clubhouse/member/", "admin"),
    ("/admin/clubhouse/course/{course}/change/", "admin"),
    ("/admin/clubhouse/tee/{tee}/change/", "admin"),
]
NAMES = ["member", "course", "tee", "round", "decision"]


def patterns(resolver, prefix=""):
    for each in resolver.url_patterns:
        if not isinstance(each, URLResolver):
            yield prefix + str(each.pattern)
        elif each.namespace != "admin":
            yield from patterns(each, prefix + str(each.pattern))


def test_every_route_has_a_row():
    covered = {resolve(row[0].split("?")[0].format(**dict.fromkeys(NAMES, 1))).route for row in ROUTES}
    assert set(patterns(get_resolver())) - covered == set()


@pytest.mark.parametrize("row", ROUTES, ids=lambda row: row[0])
def test_who_may_open_it(cast, signed_in, row):
    address, lowest, method = (*row, "get")[:3]
    played = build.post(cast.ann, cast.white, 90)
    decision = build.decision(cast.carol, "penalty", 20, member=cast.ann)
    url = address.format(
        member=cast.ann.pk, course=cast.white.course_id, tee=cast.white.pk, round=played.pk, decision=decision.pk
    )
    clients = [Client(), *map(signed_in, (cast.bob, cast.ann, cast.carol, cast.admin))]
    admitted = []
    for role, client in zip(ROLES, clients, strict=True):
        response = getattr(client, method)(url, follow=True)
        assert response.status_code in (200, 403, 404)
        if response.status_code == 200 and not any("/sign-in/?next=" in hop for hop, _ in response.redirect_chain):
            admitted.append(role)
    assert admitted == (ROLES[ROLES.index(lowest) :] if lowest else [])
