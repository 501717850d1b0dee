"""Bringing competitions that are still to start up to date with new official indexes.

Starting play would do it anyway. But one list moves a whole field, who read their strokes before then.
"""

from contextlib import suppress

from clubhouse.database.turns import give_way
from clubhouse.errors import Refusal
from clubhouse.models import Club
from handicaps.services.playing_off import officials_to_play_off
from matches.models import Entry, Stage
from matches.services.competition.card_assignment import save_roster
from matches.services.competition.roster import locked_roster


def follow_official_indexes() -> None:
    """Call it with no lock held. Each competition has a transaction of its own."""
    to_come = Stage.objects.filter(
        number=1, played_on__gte=Club.current().today(), competition__started_at=None, competition__closed_at=None
    )
    for first_round in to_come.select_related("competition"):
        if _is_behind(first_round):
            give_way()
            # It may have been closed or deleted meanwhile. One that has started keeps its handicaps in any case.
            with suppress(Refusal), locked_roster(first_round.competition_id) as roster:
                save_roster(roster, by=None)


def _is_behind(first_round: Stage) -> bool:
    if first_round.competition.own_system:
        return False
    entries = Entry.objects.filter(competition=first_round.competition, handicap_typed=False)
    held = {entry.member_id: entry.official for entry in entries if entry.member_id}
    official = officials_to_play_off(first_round.played_on, held.keys()) if held else {}
    return any(official.get(member_id) != each for member_id, each in held.items())
