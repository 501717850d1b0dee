"""Finding a player's card from the organiser's page, by part of a name or by the card's number."""

from dataclasses import dataclass
from typing import Any

from clubhouse.pages.parameters import number_in
from clubhouse.rules.names import fold, tidy
from matches.models import Card, Entry, Stage
from matches.services.competition.roster import Roster

_MOST_SHOWN = 8
_LONGEST_SEARCH = 100


@dataclass(frozen=True)
class _Place:
    """`card` is None where they are in no group for the round."""

    stage: Stage
    card: Card | None
    status: str


@dataclass(frozen=True)
class _FoundPlayer:
    entry: Entry
    places: list[_Place]


def found_context(roster: Roster, typed: str) -> dict[str, Any]:
    """For `partials/found_players.html`."""
    search = tidy(typed[:_LONGEST_SEARCH])
    entries = _matching(roster, search) if search else []
    return {
        "competition": roster.competition,
        "search": search,
        "longest_search": _LONGEST_SEARCH,
        "found": [_FoundPlayer(entry, _places(roster, entry)) for entry in entries[:_MOST_SHOWN]],
        "others_found": len(entries[_MOST_SHOWN:]),
    }


def _matching(roster: Roster, search: str) -> list[Entry]:
    """The words can come in any order. Names with a word that begins as typed come first."""
    group, words = number_in(search), fold(search).replace(",", " ").split()
    on_that_card = [
        entry
        for entry in roster.entries.values()
        if group and any(seats.get(entry.number) == group for seats in roster.seats.values())
    ]
    names = {entry: fold(entry.name) for entry in roster.entries.values()}
    named = [entry for entry, name in names.items() if words and all(word in name for word in words)]
    named.sort(key=lambda entry: (not all(f" {word}" in f" {names[entry]}" for word in words), names[entry]))
    return list(dict.fromkeys([*on_that_card, *named]))


def _places(roster: Roster, entry: Entry) -> list[_Place]:
    places = []
    for stage in roster.competition.rounds:
        player = roster.players[stage.number].get(entry.number)
        places.append(_Place(stage, roster.card_of(entry, stage), player.status) if player else _Place(stage, None, ""))
    return places
