"""An exceptional four-ball score in words."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.steps import Step
from clubhouse.working.tees import list_of_holes
from handicaps.rules.arithmetic import whole
from handicaps.rules.four_ball import (
    BESIDE_A_BOGEY,
    BESIDE_A_PAR,
    FEWEST_HOLES_COUNTED,
    FEWEST_PAIR_POINTS,
    POINTS_TO_HANDICAP,
    FourBallOutcome,
    FourBallScore,
)
from handicaps.working.steps import joined, term


def four_ball_verdict(score: FourBallScore) -> str:
    """Why it is exceptional, or the first test that it fails."""
    if score.outcome is FourBallOutcome.PAIR_TOO_LOW:
        return _pair_points(score)
    if score.outcome is FourBallOutcome.TOO_FEW_HOLES:
        return _holes_counted(score)
    if score.outcome is FourBallOutcome.TOTAL_TOO_LOW:
        return _total(score)
    words = _(
        "It is an exceptional four-ball score, worth %(total)s points, which make an adjusted score of %(score)s."
    )
    return words % {"total": _points(score), "score": score.adjusted}


def four_ball_steps(score: FourBallScore) -> Iterator[Step]:
    """As far as the first test that it fails."""
    basis = _("These are Stableford points, off the playing handicaps.")
    yield Step(_("The pair's points"), joined(_pair_points(score), basis))
    if score.outcome is FourBallOutcome.PAIR_TOO_LOW:
        return
    ties = _("A hole on which the partners tied counts for both.")
    which = ngettext("Hole %(holes)s.", "Holes %(holes)s.", len(score.counted)) % {"holes": _holes(score.counted)}
    yield Step(_("The player's share"), joined(_holes_counted(score), ties), points=(which,) if score.counted else ())
    if score.outcome is FourBallOutcome.TOO_FEW_HOLES:
        return
    yield Step(_("The player's points"), _total(score), _total_sum(score), tuple(_parts_of_total(score)))
    if score.adjusted is not None:
        yield _adjusted_step(score)


def _points(score: FourBallScore) -> str:
    return str(score.total).removesuffix(".0")


def _holes(holes: Sequence[int]) -> str:
    return list_of_holes([hole + 1 for hole in holes])


def _pair_points(score: FourBallScore) -> str:
    return ngettext(
        "The pair scored %(count)s point, and an exceptional four-ball score needs %(needed)s.",
        "The pair scored %(count)s points, and an exceptional four-ball score needs %(needed)s.",
        score.pair_points,
    ) % {"count": score.pair_points, "needed": FEWEST_PAIR_POINTS}


def _holes_counted(score: FourBallScore) -> str:
    return ngettext(
        "This player's score counted on %(count)s hole, and an exceptional four-ball score needs %(needed)s.",
        "This player's score counted on %(count)s holes, and an exceptional four-ball score needs %(needed)s.",
        len(score.counted),
    ) % {"count": len(score.counted), "needed": FEWEST_HOLES_COUNTED}


def _total(score: FourBallScore) -> str:
    words = _("This player's round is worth %(total)s points, and an exceptional four-ball score needs %(needed)s.")
    return words % {"total": _points(score), "needed": POINTS_TO_HANDICAP}


def _parts_of_total(score: FourBallScore) -> Iterator[str]:
    yield ngettext(
        "The holes that counted give %(count)s point, off the full course handicap of %(handicap)s.",
        "The holes that counted give %(count)s points, off the full course handicap of %(handicap)s.",
        score.own_points,
    ) % {"count": score.own_points, "handicap": show_handicap(score.card.course_handicap)}
    if holes := score.beside_a_par:
        yield ngettext(
            "Hole %(holes)s gives %(each)s, because the partner scored 2 or more there.",
            "Holes %(holes)s give %(each)s each, because the partner scored 2 or more there.",
            len(holes),
        ) % {"holes": _holes(holes), "each": BESIDE_A_PAR}
    if holes := score.beside_a_bogey:
        yield ngettext(
            "Hole %(holes)s gives %(each)s, because the partner scored 1 there.",
            "Holes %(holes)s give %(each)s each, because the partner scored 1 there.",
            len(holes),
        ) % {"holes": _holes(holes), "each": BESIDE_A_BOGEY}


def _total_sum(score: FourBallScore) -> str:
    filled_in = ((score.beside_a_par, BESIDE_A_PAR), (score.beside_a_bogey, BESIDE_A_BOGEY))
    terms = "".join(f" + {len(holes)} × {each}" for holes, each in filled_in if holes)
    return f"{score.own_points}{terms} = {_points(score)}" if terms else ""


def _adjusted_step(score: FourBallScore) -> Step:
    card = score.card
    words = _(
        "Par plus the course handicap is worth %(usual)s points, and each point more is one stroke fewer. "
        "Half a point is rounded up."
    )
    working = f"{card.par}{term(card.course_handicap)} + {POINTS_TO_HANDICAP} − {whole(score.total)} = {score.adjusted}"
    return Step(_("From points to strokes"), words % {"usual": POINTS_TO_HANDICAP}, working)
