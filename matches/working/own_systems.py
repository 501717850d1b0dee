"""What is said of a game that is played off a handicap system of its own, and of a league's newcomers."""

from django.utils.translation import gettext as _

from clubhouse.wording.steps import Step
from handicaps.rules.layout import CoursePart
from handicaps.rules.system import System
from handicaps.working.names import system_in_words, system_name
from handicaps.working.records import record_steps
from handicaps.working.rounds import round_steps
from matches.models import Card, Player


def with_own_system(terms: str, system: System | None) -> str:
    """The line of a game's terms, with the name of any system that it has in place of the club's.

    The name comes first, since a phone cuts off the end of a board's heading.
    """
    return terms if system is None else f"{system_name(system)} · {terms}"


def own_system_sentence(system: System | None) -> str:
    if system is None:
        return _("Players have their usual handicaps.")
    return _("Played off: %(system)s.") % {"system": system_in_words(system)}


def no_handicap_in_a_word(system: System) -> str:
    """For the empty box in which a handicap can be typed."""
    # Translators: golf. A player with no handicap plays off scratch, except in a league.
    return _("Newcomer") if system.rates_newcomers else _("Scratch")


def own_system_steps(card: Card, players: list[Player]) -> list[Step]:
    """What comes before the course handicap in one ball's working."""
    if players[0].ball_handicap is not None or card.allowance == 0:
        return []
    steps = []
    if card.has_own_system:
        steps.append(Step(_("Handicap system"), own_system_sentence(card.system)))
    if not card.is_newcomer(players):
        return steps
    record = card.newcomers_record(players)
    if record is None:
        if card.system.takes_rounds_of(players[0].holes):
            words = _("With no handicap yet, this round's own score gives one, once every hole is in.")
            steps.append(Step(_("Newcomer"), words))
        return steps
    steps.append(Step(_("Newcomer"), _("With no handicap yet, this round's own score gives one.")))
    (scored,) = record.scored.values()
    return [*steps, *round_steps(scored, record.system, CoursePart(card.part).first_hole), *record_steps(record)]
