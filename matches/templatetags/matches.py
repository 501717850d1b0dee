from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from matches.rules.game import Status
from matches.working.entries import group_and_start, group_name, start_in_words
from matches.working.play import STATUSES, points_in_brief
from matches.working.progress import progress_in_words
from matches.working.score_cells import ScoreCell
from matches.working.scorecard import tee_and_strokes

register = template.Library()
register.filter(group_and_start)
register.filter(group_name)
register.filter(points_in_brief)
register.filter(progress_in_words)
register.filter(start_in_words)
register.filter(tee_and_strokes)


@register.filter
def status_in_words(status: str) -> str:
    return str(STATUSES[Status(status)])


# A card's page has up to 144 cells, and these filters draw one many times faster than an included template would.
@register.filter
def marked_score(cell: ScoreCell) -> SafeString:
    """The score in its circle or box, with a dot for each handicap stroke."""
    return _box(cell, f"mark {cell.mark}", cell.shown) + _dots(cell)


@register.filter
def marked_score_in_brief(cell: ScoreCell) -> SafeString:
    """For a column that is too narrow for "Picked up"."""
    return _box(cell, f"mark {cell.mark}", cell.text) + _dots(cell)


@register.filter
def empty_box(cell: ScoreCell) -> SafeString:
    """For a card that is printed to be filled in."""
    return _box(cell, "mark", "") + _dots(cell)


def _box(cell: ScoreCell, classes: str, text: str) -> SafeString:
    # The script finds a cell by `data-cell`, to show a score that has not been sent yet.
    return format_html('<span class="{}" data-cell="{} {}">{}</span>', classes, cell.ball, cell.hole.slot, text)


def _dots(cell: ScoreCell) -> SafeString:
    if not cell.hole.strokes:
        return SafeString()
    return format_html('<span class="dots" aria-hidden="true">{}</span>', cell.dots)
