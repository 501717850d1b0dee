"""The pages that the tests of the site's look walk through."""

from matches.models import Card
from tests import build
from tests.matches import days, games
from tests.ratings import club as chess
from tests.routes import ROLES, ROUTES, things

# Besides those that an admin is kept out of, these show a player something that they do not show an admin.
PLAYERS_PAGES = (
    "/",
    "/members/{member}/",
    "/notices/",
    "/account/emails/",
    "/cards/",
    "/cards/new/",
    "/cards/{card}/",
    "/competitions/",
    *(f"/competitions/{{competition}}/{page}" for page in ("", "start-sheet/", "my-entry/")),
    "/chess/",
    "/chess/games/waiting/",
    "/chess/games/{chess_game}/",
)


def addresses_by_viewer(cast):
    """Every address in the table of routes, and some fuller pages, each for somebody who may open it."""
    named = things(cast)
    tour = {"admin": [], "player": list(PLAYERS_PAGES), "stranger": []}
    for address, allowed, *_method in ROUTES:
        if allowed == "stranger":
            tour["stranger"].append(address)
        else:
            tour["admin" if allowed in ROLES or "admin" in (allowed or ["admin"]) else "player"].append(address)
    tour = {viewer: [each.format_map(named) for each in addresses] for viewer, addresses in tour.items()}
    tour["admin"] += fuller_pages(cast)
    tour["player"] += _results(cast)
    return tour


def is_a_page(answer):
    return not answer.streaming and b"<html" in answer.content[:99].lower()


def _results(cast):
    """A competition and a chess event that have been played."""
    medal = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "Gil"], "stableford", ago=1)
    days.draw(medal, cast.carol)
    days.score(medal, cast.carol, {1: [5] * 18, 2: [5] * 18, 3: [4] * 18})
    days.close(medal, cast.carol)
    event = chess.event(chess.rating_list(name="Rapid"), [cast.ann, cast.bob, cast.carol, cast.admin])
    chess.enter(event, 1, (cast.ann, cast.bob, "1-0"), (cast.carol, cast.admin, "0-1"))
    return [
        *(f"/competitions/{medal.pk}/{page}" for page in ("", "prizes/", "players/1/", "tv/")),
        f"/chess/events/{event.pk}/",
        f"/chess/lists/{event.rating_list_id}/",
    ]


def whole_pages(cast, client):
    """The HTML of every page in the table of routes, and of some fuller ones, by address."""
    named = things(cast)
    addresses = [*(row[0].format_map(named) for row in ROUTES), *fuller_pages(cast)]
    answers = {address: client.get(address) for address in addresses}
    return {address: answer.content.decode() for address, answer in answers.items() if is_a_page(answer)}


def fuller_pages(cast):
    """Pages whose look depends on there being something to show."""
    build.post_daily(cast.ann, cast.white, [92, 94, 96, 82], last=2)
    played = build.post(cast.ann, cast.white, [0, 12, 2] + [5] * 15, ago=0, hole_putts=[1] * 18)
    four = [cast.ann, cast.bob, cast.admin, "A Guest"]
    card = games.start(cast.white, four, "match", "betterball", skins="net", nassau=True)
    games.score(card, {"1": [3, 0, 12], "2": [4, 5, 6], "3": [5, 5, 5]})
    day = days.create(cast.carol, cast.white, four[1:], pairing="betterball", division_tops=["9", "18"])
    teams = days.create(cast.carol, cast.white, four[1:3], "match")
    for each in (day, teams):
        days.draw(each, cast.carol)
        days.score(each, cast.carol, {1: [4], 2: [5]})
    return [
        *(f"/rounds/{played.pk}/{page}" for page in ("", "edit/")),
        *(f"/cards/{card.pk}/{view}" for view in ("", "?show=current", "?show=card-0", "?show=player-1", "print/")),
        *(f"/competitions/{day.pk}/{page}" for page in ("", "organise/", "entries/", "close/")),
        f"/competitions/{teams.pk}/",
        *_with_most_likely_scores(cast),
        "/nowhere/",
    ]


def _with_most_likely_scores(cast):
    """The games have the option to themselves, so that every other page is still that of a club without it."""
    card = games.start(cast.white, [cast.bob, cast.admin])
    day = days.create(cast.carol, cast.white, [cast.bob], "stableford")
    [group] = days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: [4]})
    for each in (card, group):
        Card.objects.filter(pk=each.pk).update(options_text="unfinished_hole=most-likely")
        games.score(each, {"1": [4, 0, 0]}, by=cast.carol)
        games.score(each, {"1": [None, 6]}, field="likely", by=cast.carol)
    played = build.post(cast.bob, cast.white, [0, 0] + [5] * 16, ago=3, likely_scores=[6] + [None] * 17)
    return [
        *(f"/cards/{card.pk}/{view}" for view in ("?show=hole-1", "?show=card-0", "finish/")),
        f"/competitions/{day.pk}/rounds/1/groups/1/",
        *(f"/rounds/{played.pk}/{page}" for page in ("", "edit/")),
    ]
