"""What a board tells one player about themselves: what they can expect while they are out, and where they came."""

from collections.abc import Sequence
from functools import cache, partial

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.wording.figures import figure
from matches.models.field_scores import FieldScores
from matches.rules.field import FieldStanding, score_as_counted
from matches.rules.formats import Format
from matches.rules.game import Status
from matches.rules.outlook import par_of_a_side, scores_to_lead
from matches.rules.ranking import Placing
from matches.working.play import STATUSES_IN_A_SENTENCE, ordinal, score_in_a_sentence


def outlooks(field: FieldScores, standings: Sequence[FieldStanding], *, gross: bool) -> dict[int, str]:
    """For each of these sides that is part of the way round."""
    by_parring_in: dict[int, int] = {}
    for scored in field.counting[field.latest_round]:
        by_parring_in |= scored.gross_par_in if gross else scored.net_par_in
    latest, to_lead = field.returns(gross=gross)[field.latest_round], scores_to_lead(standings, by_parring_in)
    # A board is drawn after every score, and translating the same words again for each row would be slow.
    score, place = cache(partial(_score_in_full, field)), cache(place_in_a_sentence)
    leading, chasing = _outlook_sentences(with_handicaps=not gross and not field.competition.is_scratch)
    said = {}
    for standing in standings:
        if standing.place and standing.side in by_parring_in and latest[standing.side].thru:
            values = {"score": score(standing.score + by_parring_in[standing.side]), "place": place(standing.place)}
            needed = to_lead.get(standing.side)
            said[standing.side] = leading % values if needed is None else chasing % (values | {"needed": score(needed)})
    return said


def _outlook_sentences(*, with_handicaps: bool) -> tuple[str, str]:
    """For a side that is alone in front, and for any other."""
    if with_handicaps:
        return (
            # Translators: golf. To "par in" is to take par on every hole that is left. The place is such as "4th".
            _("Net par in for %(score)s, now %(place)s."),
            _("Net par in for %(score)s, now %(place)s. You need %(needed)s to lead."),
        )
    return (
        _("Par in for %(score)s, now %(place)s."),
        _("Par in for %(score)s, now %(place)s. You need %(needed)s to lead."),
    )


def _score_in_full(field: FieldScores, lower_is_better: int) -> str:
    """Strokes are given as a total, since parring in leaves a score against par just as it is."""
    format = Format(field.competition.format)
    score = score_as_counted(format, lower_is_better)
    if format.counts_strokes:
        return str(score + sum(par_of_a_side(field.rounds[index][0].net.game) for index in field.rounds_begun))
    if format.definition.counts_holes_up:
        return score_in_a_sentence(format, score)
    return ngettext("%(points)s point", "%(points)s points", abs(score)) % {"points": figure(score)}


def place_in_a_sentence(place: Placing) -> str:
    if place.shared:
        # Translators: a place that is shared, as in "You came tied 4th".
        return _("tied %(place)s") % {"place": ordinal(place.number)}
    return ordinal(place.number)


def where_a_side_came(field: FieldScores, side: int, *, gross: bool) -> str:
    """In a closed competition. The field is everyone who came, whether or not they handed in a score."""
    standings = field.standings(gross=gross)
    own = next(each for each in standings if each.side == side)
    if own.place is None:
        return _("You were not placed: %(status)s.") % {"status": STATUSES_IN_A_SENTENCE[own.status or Status.NO_SHOW]}
    came = [each for each in standings if each.status is not Status.NO_SHOW]
    values = {"place": place_in_a_sentence(own.place), "field": len(came)}
    if not field.competition.division_count:
        if gross:
            return _("On gross scores you came %(place)s of %(field)s.") % values
        return _("You came %(place)s of %(field)s.") % values

    division = field.division(side)
    in_division = next(each.place for each in field.standings(gross=gross, division=division) if each.side == side)
    assert in_division
    values |= {"division": division, "place_in_division": place_in_a_sentence(in_division)}
    if gross:
        words = _("On gross scores you came %(place)s of %(field)s, %(place_in_division)s in Division %(division)s.")
    else:
        words = _("You came %(place)s of %(field)s, %(place_in_division)s in Division %(division)s.")
    return words % values
