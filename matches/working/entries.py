"""A competition's players, rounds and starts, in words."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.wording.dates import clock_time
from clubhouse.wording.lists import all_of
from matches.models import Card, Competition, Entry, Stage

# With more than this, a message counts them instead of naming them.
MOST_NAMED = 4


def players_in_words(entries: Sequence[Entry]) -> str:
    if len(entries) <= MOST_NAMED:
        return all_of(entries)
    return ngettext("%(count)s player", "%(count)s players", len(entries)) % {"count": len(entries)}


def in_round(sentence: str, stage: Stage) -> str:
    """The sentence, with the round that it is about where there are several."""
    if not stage.competition.has_several_rounds:
        return sentence
    return _("Round %(number)s: %(sentence)s") % {"number": stage.number, "sentence": sentence}


def start_in_words(card: Card) -> str:
    if card.tee_time is None:
        return _("No tee time, from hole %(hole)s") % {"hole": card.starting_hole}
    return _("%(time)s from hole %(hole)s") % {"time": clock_time(card.tee_time), "hole": card.starting_hole}


def group_name(card: Card, competition: Competition) -> str:
    return competition.kind.numbered_group % {"number": card.number}


def group_and_start(card: Card, competition: Competition) -> str:
    # Translators: as in "Group 5 · 08:40 from hole 1".
    return _("%(group)s · %(start)s") % {"group": group_name(card, competition), "start": start_in_words(card)}
