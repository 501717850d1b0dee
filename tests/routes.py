"""Every route of the site, with who may open it. The access, junk, markup and look tests all walk this table."""

from PIL import Image

from clubhouse.services.pictures import store_pictures
from tests import build
from tests.clubhouse import routes as data_routes
from tests.handicaps import marker_routes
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
    ("/setup/used/restore/", None),
    ("/", "other"),
    ("/jobs/00000000-0000-0000-0000-000000000000/", "other"),
    ("/account/", "other"),
    ("/account/password/", "other"),
    ("/members/", "other"),
    ("/members/find/?q=a&sport=golf&also={member}&without=1", "other"),
    ("/members/{member}/", "other"),
    ("/members/{member}/handicap/", "other"),
    ("/members/{member}/handicap/table/", "other"),
    ("/members/{member}/rounds/", "other"),
    ("/members/{member}/analysis/", "other"),
    ("/members/{member}/what-do-i-need/", "other"),
    ("/members/{member}/course-handicap/", "other"),
    ("/members/{member}/compare/", "other"),
    ("/members/{member}/decide/", "committee"),
    ("/members/{member}/official-index/", "other"),
    ("/members/{member}/official-index/{official_index}/", "committee"),
    ("/handicaps/official/", "committee"),
    ("/handicaps/official/settings/", "admin"),
    ("/handicaps/", "other"),
    ("/handicaps/system/", "admin"),
    ("/handicaps/review/", "committee"),
    ("/handicaps/review/?paper=1&from=2020-01-01&q=a&sort=rise", "committee"),
    ("/handicaps/review/decide/?member={member}", "committee"),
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
    *((f"/help/{page}", "stranger") for page in ("", "rounds/", "pictures/board.png")),
    ("/manifest.webmanifest", "stranger"),
    ("/script-catalogue/old.js", "stranger"),
    ("/service-worker.js", "stranger"),
    ("/courses/{course}/pictures/1/", "other"),
    ("/c/{key}/", "stranger"),
    ("/cards/", "other"),
    ("/cards/new/", "other"),
    ("/cards/help/", "stranger"),
    ("/cards/rules/", "admin"),
    ("/handicaps/region/", "admin"),
    ("/handicaps/region/change/", "admin"),
    ("/handicaps/region/take-back/", "admin"),
    *((f"/cards/{{card}}/{page}", "guest") for page in ("", "live/", "pictures/1/", "strokes/", "print/", "history/")),
    *((f"/cards/{{card}}/{page}/", WRITERS) for page in ("change", "partners", "share", "concede", "finish")),
    *((f"/cards/{{card}}/{page}/", WRITERS, "post") for page in ("scores", "pick", "reopen")),
    *((f"/cards/{{card}}/{page}/", "owner", "post") for page in ("discard", "confirm/1")),
    ("/cards/{other_card}/", "other"),
    ("/admin/", "admin"),
    ("/admin/clubhouse/member/{member}/change/", "admin"),
    ("/admin/clubhouse/club/1/change/", "admin"),
    ("/admin/clubhouse/member/links/", "admin"),
    ("/admin/clubhouse/course/{course}/pictures/", "admin"),
    ("/admin/clubhouse/club/", "admin"),
    ("/admin/clubhouse/member/", "admin"),
    ("/admin/clubhouse/member/?role__exact=member&q=lee", "admin"),
    ("/admin/clubhouse/member/{member}/delete/", "admin"),
    ("/admin/clubhouse/member/{member}/history/", "admin"),
    ("/admin/clubhouse/course/", "admin"),
    ("/admin/clubhouse/course/{course}/change/", "admin"),
    ("/admin/clubhouse/tee/{tee}/change/", "admin"),
]
OTHER_TABLES = [competition_routes, chess_routes, data_routes, marker_routes]
ROUTES += [row for table in OTHER_TABLES for row in table.ROUTES]


def things(cast, rows=ROUTES):
    """What these rows' addresses name, and the `guest`, who has followed a link."""
    played = build.post(cast.ann, cast.white, 90)
    decision = build.decision(cast.carol, "penalty", 20, member=cast.ann)
    store_pictures(cast.white.course, {1: Image.new("RGB", (4, 4))})
    card, other_card = (games.start(cast.white, [who, "Guest"]) for who in (cast.ann, cast.admin))
    games.score(card, {"1": [4]})
    named = {"member": cast.ann.pk, "course": cast.white.course_id, "tee": cast.white.pk, "round": played.pk}
    named |= {"decision": decision.pk, "card": card.pk, "other_card": other_card.pk, "key": card.key}
    named["official_index"] = build.official(cast.ann, "19.3", ago=20).pk
    named["guest"] = games.guest(card)
    for table in OTHER_TABLES:
        if any(row in table.ROUTES for row in rows):
            named |= table.things(cast)
    return named
