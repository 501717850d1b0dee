"""What an organiser's change to a whole competition tells. Each is called under its lock, once the change is saved."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clubhouse.models import Club, Member
from clubhouse.services.notices.results import withdraw_unseen
from clubhouse.services.notices.telling import withdraw
from matches.models import Competition
from matches.services.notices.results import RESULT, is_called_off, tell_competition_result
from matches.services.notices.starts import START, tell_starts
from matches.services.notices.waiting import (
    TO_CLOSE,
    cards_to_word,
    cards_told_about,
    tell_what_waits,
    withdraw_reminders_dealt_with,
    withdraw_rounds_now_on_record,
)

if TYPE_CHECKING:
    from matches.services.competition.roster import Roster


def tell_roster_saved(roster: Roster, by: Member | None) -> None:
    tell_starts(roster, by)
    competition = roster.competition
    # With no organiser, it is the first score that is starting play.
    if by is None:
        return
    if competition.rounds[-1].played_on >= Club.current().today():
        withdraw(TO_CLOSE, about=competition)
    if competition.started_at:
        # A dispute goes to another card with its player.
        tell_what_waits([card for card in roster.every_card if roster.changed(card)], by)
        withdraw_reminders_dealt_with(
            card for stage in competition.rounds if stage.abandoned for card in roster.groups(stage)
        )


def tell_closed(competition: Competition, by: Member) -> None:
    # That it is called off is all the news there is of it, and they may not have had that yet.
    if not is_called_off(competition):
        withdraw(START, about=competition)
    withdraw(TO_CLOSE, about=competition)
    _tell_what_waits_in(competition, by)
    withdraw_rounds_now_on_record([stage.played_on for stage in competition.rounds])
    tell_competition_result(competition, by)


def tell_reopened(competition: Competition, by: Member) -> None:
    withdraw_unseen(RESULT, competition)
    _tell_what_waits_in(competition, by)


def _tell_what_waits_in(competition: Competition, by: Member) -> None:
    """Only a card that somebody has been told about can have changed in this, so the others are not read."""
    cards = cards_to_word().filter(stage__competition=competition, pk__in=cards_told_about())
    tell_what_waits(list(cards), by)
