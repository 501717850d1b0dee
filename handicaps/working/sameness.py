"""A round in a line, and why it resembles another."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.wording.dates import day_name
from handicaps.models import Round
from handicaps.models.rounds import CardOrigin
from handicaps.rules.card import strokes_holed
from handicaps.rules.layout import CoursePart
from handicaps.rules.sameness import RoundLikeness
from handicaps.rules.scoring import PICKED_UP


def round_in_words(played: Round) -> str:
    """Such as "85 at Heath (White) on 31 May 2025, 18 holes, hole by hole"."""
    _course, tee = played.names
    facts = {
        "score": _score(played),
        "place": f"{played.place} ({tee})" if tee else played.place,
        "day": day_name(played.played_on),
        "extent": _extent(played),
    }
    if played.scores:
        return _("%(score)s at %(place)s on %(day)s, %(extent)s, hole by hole") % facts
    if played.four_ball:
        return _("%(score)s at %(place)s on %(day)s, %(extent)s, worked out from a four-ball") % facts
    return _("%(score)s at %(place)s on %(day)s, %(extent)s, as a total") % facts


def _extent(played: Round) -> str:
    """As `Round.extent`, for the middle of a sentence."""
    if played.holes_played < played.holes:
        return played.extent
    if played.part == CoursePart.FRONT:
        return pgettext("within a sentence", "front nine")
    if played.part == CoursePart.BACK:
        return pgettext("within a sentence", "back nine")
    if played.part == CoursePart.TWICE:
        return pgettext("within a sentence", "two loops")
    return played.extent


def _score(played: Round) -> str:
    if played.gross:
        return str(played.gross)
    facts = {"strokes": strokes_holed(tuple(played.scores)), "count": played.scores.count(PICKED_UP)}
    return ngettext("%(strokes)s + %(count)s pick-up", "%(strokes)s + %(count)s pick-ups", facts["count"]) % facts


def origin_in_words(played: Round, origin: CardOrigin | None) -> str:
    if origin and origin.competition_id:
        return _("Posted by the competition “%(name)s”.") % {"name": origin.name}
    if origin:
        return _("Stored from the match card “%(name)s”.") % {"name": origin.name}
    facts = {"name": played.posted_by}
    if played.source == Round.Source.CARD:
        return _("Stored from a match card.")
    if played.source == Round.Source.IMPORTED:
        return _("Imported from a file by %(name)s.") % facts if played.posted_by else _("Imported from a file.")
    return _("Entered by %(name)s.") % facts if played.posted_by else _("Entered by hand.")


def likeness_in_words(likeness: RoundLikeness) -> str:
    return {
        RoundLikeness.EQUAL: _("The day, the course and the score are the same."),
        RoundLikeness.TOTAL_OF_THE_HOLES: _("The total of one is what the holes of the other come to."),
        RoundLikeness.HOLES_LEFT_OPEN: _("They agree on every hole that has a score in both."),
        RoundLikeness.TOTAL_COULD_FIT: _("The total of one could be what the holes of the other come to."),
        RoundLikeness.OTHER_TEE_OR_RATING: _(
            "The scores agree, or nearly, but the tee, its name or its rating differs."
        ),
        RoundLikeness.FEW_HOLES_DIFFER: _("They agree on nearly every hole."),
        RoundLikeness.NINE_OF_THE_EIGHTEEN: _("The nine holes of one match half of the other."),
        RoundLikeness.OTHER_COURSE: _("The courses differ, but every hole has the same score."),
        RoundLikeness.TOTAL_NEARLY_FITS: _("The total of one is close to what the holes of the other come to."),
        RoundLikeness.NONE: _("The scores differ."),
    }[likeness]
