"""Chess's rows of the table in tests/test_access.py."""

from tests import build
from tests.ratings import club

# Ann, the owner, runs the event. Somebody else has reported a game against her.
ROUTES = [
    ("/chess/help/", "stranger"),
    ("/chess/calculator/", "stranger"),
    ("/chess/calculator/keep/", "other", "post"),
    ("/chess/calculator/kept/1/remove/", "other", "post"),
    *((f"/chess/{page}", "other") for page in ("", "players/{member}/", "games/new/", "games/waiting/")),
    ("/chess/games/new/?others=1", "committee"),
    ("/chess/lists/new/", "committee"),
    *((f"/chess/lists/{{chess_list}}/{page}", "other") for page in ("", "games/", "events/")),
    *((f"/chess/lists/{{chess_list}}/{page}/", "committee") for page in ("settings", "start", "events/new")),
    ("/chess/lists/{chess_list}/delete/", "committee", "post"),
    ("/chess/games/{chess_game}/", "other"),
    *((f"/chess/games/{{chess_game}}/{page}/", "owner", "post") for page in ("confirm", "dispute", "correct")),
    *((f"/chess/games/{{chess_game}}/{page}/", "committee", "post") for page in ("delete", "restore")),
    *((f"/chess/events/{{chess_event}}/{page}", "other") for page in ("", "live/", "rounds/1/")),
    *(
        (f"/chess/events/{{chess_event}}/{page}/", "owner", "post")
        for page in ("change", "rounds/2", "pair", "withdraw", "finish")
    ),
    ("/chess/events/{chess_event}/delete/", "committee"),
]


def things(cast):
    """What the rows' addresses name."""
    standard, reporter = club.rating_list(), build.member("Erin Fox")
    return {
        "chess_list": standard.pk,
        "chess_game": club.play(standard, reporter, cast.ann, by=reporter).pk,
        "chess_event": club.event(standard, [cast.ann, cast.bob], organiser=cast.ann).pk,
    }
