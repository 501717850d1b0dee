"""Competitions' rows of the table in tests/routes.py. The guest has followed the board's public link."""

from django.test import Client

from tests.matches import days

ONE = "/competitions/{competition}/"
ORGANISING = (
    *("organise", "progress", "close", "change", "share", "delete", "entries", "entries/add", "entries/1"),
    *("entries/1/take-out", "write", "scores-to-post"),
    *("rounds/new", "rounds/1", "rounds/1/draw", "rounds/1/groups", "rounds/1/groups/1", "rounds/1/cards"),
)
ROUTES = [
    ("/b/{board_key}/", "stranger"),
    ("/competitions/", "other"),
    ("/competitions/new/", "committee"),
    *((ONE + page, "guest") for page in ("", "live/", "tv/", "players/1/", "players/1/live/")),
    *((ONE + page, "other") for page in ("start-sheet/", "prizes/", "my-entry/", "messages/")),
    (ONE + "my-entry/back/", "other", "post"),
    (ONE + "enter/", "other", "post"),
    *((f"{ONE}{page}/", "committee") for page in ORGANISING),
    *((f"{ONE}{page}/", "committee", "post") for page in ("start", "reopen", "rounds/1/groups/move")),
    ("/competitions/{private}/", "other"),
    ("/competitions/{private}/live/", "other"),
    ("/cards/{group}/", "other"),
]


def things(cast):
    shared, private = (days.create(cast.carol, cast.white, [cast.ann, "Gil"]) for _ in range(2))
    [group] = days.draw(shared, cast.carol)
    days.share(shared, cast.carol)
    guest = Client()
    guest.get(f"/b/{shared.key}/")
    return {"competition": shared.pk, "private": private.pk, "board_key": shared.key, "group": group.pk, "guest": guest}
