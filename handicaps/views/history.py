"""A logged change to a round, in words."""

from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from clubhouse.wording.dates import day_name
from clubhouse.wording.lists import with_commas
from handicaps.models import Round, RoundChange
from handicaps.models.tees import part_name, rating_figure
from handicaps.rules.layout import CoursePart
from handicaps.rules.scoring import PICKED_UP
from handicaps.services.alike_rounds import with_layout
from handicaps.services.corrections import CopyChange, Correction

LABELS = {
    "played_on": gettext_lazy("Date"),
    "course_name": gettext_lazy("Course"),
    "tee_name": gettext_lazy("Tee"),
    "part": gettext_lazy("Holes"),
    "holes_played": gettext_lazy("Holes played"),
    "rating": pgettext_lazy("of a golf course", "Rating"),
    "slope": gettext_lazy("Slope"),
    "par": gettext_lazy("Par"),
    "total": gettext_lazy("Total"),
    "putts": gettext_lazy("Putts"),
    "pcc": gettext_lazy("PCC"),
    "official_differential": gettext_lazy("Official differential"),
}
# For each list with an item for each hole: what the whole list is called, and what one item is.
_LIST_LABELS = {
    "scores": (gettext_lazy("Hole scores"), gettext_lazy("Hole %(hole)s")),
    "hole_putts": (gettext_lazy("Hole putts"), gettext_lazy("Hole %(hole)s putts")),
    "likely_scores": (gettext_lazy("Most likely scores"), gettext_lazy("Hole %(hole)s most likely score")),
    "pars": (gettext_lazy("Hole par"), gettext_lazy("Hole %(hole)s par")),
    "stroke_indexes": (gettext_lazy("Hole stroke index"), gettext_lazy("Hole %(hole)s stroke index")),
}


def arrival_of(shown: Round) -> str:
    """The first line of its history."""
    if not shown.posted_by:
        return shown.get_source_display()
    sentences: dict[str, str] = {
        Round.Source.ENTERED: _("Entered by %(name)s"),
        Round.Source.IMPORTED: _("Imported by %(name)s"),
        Round.Source.CARD: _("Stored from a match card by %(name)s"),
    }
    return sentences[shown.source] % {"name": shown.posted_by}


def history_of(shown: Round) -> list[tuple[RoundChange, list[str]]]:
    """Each change from the oldest, with its holes numbered as they were at the time."""
    part, history = shown.part, []
    for change in shown.changes.select_related("by").reverse():
        history.append((change, differences(change.before, change.after, CoursePart(part).first_hole)))
        part = change.before.get("part", part)
    return history[::-1]


def copy_differences(change: CopyChange) -> list[str]:
    """What a tee's correction would do to the figures of a higher app's copy."""
    before, after = Round(), Round()
    before.layout, after.layout = change.before, change.after or change.before
    return differences(*before.differences(after), change.part.first_hole)


def correction_summary(plan: Correction) -> list[tuple[str, int]]:
    """Each change that a tee's correction would make, with the number of rounds that it touches."""
    rounds: Counter[str] = Counter()
    for alike, layout in plan.groups:
        old = alike.sample
        for line in differences(*old.differences(with_layout(old, layout)), old.first_hole):
            rounds[line] += len(alike.rows)
    return rounds.most_common()


def differences(before: dict[str, Any], after: dict[str, Any], first_hole: int) -> list[str]:
    lines = [_("Moved from another golfer's record")] if "member_id" in before else []
    lines += [_line(str(label), name, before[name], after[name]) for name, label in LABELS.items() if name in before]
    if "nines" in before and "rating" not in before:
        lines.append(_("Nine-hole ratings changed"))
    if "four_ball" in before:
        lines.append(_four_ball_change(before["four_ball"], after["four_ball"]))
    # Another tee has other pars and stroke indexes, which goes without saying.
    on_other_holes = "tee_id" in before or "part" in before
    for name, (list_label, item_label) in _LIST_LABELS.items():
        if name not in before or (on_other_holes and name in ("pars", "stroke_indexes")):
            continue
        old, new = before[name], after[name]
        if name == "likely_scores":
            # A round with none stores no list.
            old, new = old or [None] * len(new), new or [None] * len(old)
        if len(old) != len(new) or "part" in before:
            lines.append(_line(str(list_label), name, old, new))
            continue
        for number, (was, now) in enumerate(zip(old, new, strict=True), first_hole):
            if was != now:
                lines.append(_line(item_label % {"hole": number}, name, was, now))
    return lines


def _four_ball_change(before: object, after: object) -> str:
    if not after:
        return _("No longer worked out from a four-ball")
    return _("The four-ball's card changed") if before else _("Now worked out from a four-ball")


def _line(label: str, name: str, before: Any, after: Any) -> str:
    values = {"field": label, "before": _show(name, before), "after": _show(name, after)}
    return _("%(field)s: %(before)s → %(after)s") % values


def _show(name: str, value: Any) -> str:
    """A value of the round's field of that name, as its history stored it."""
    if name == "scores" and value is None:
        return _("not played")
    if name == "scores" and value == PICKED_UP:
        return _("picked up")
    if value in (None, "", []):
        return pgettext("no value", "none")
    if isinstance(value, list):
        return with_commas(_show(name, each) for each in value)
    if name == "played_on":
        return day_name(date.fromisoformat(value), "short")
    if name == "part":
        return _("Whole course") if value == CoursePart.WHOLE else part_name(CoursePart(value), holes=9)
    if name == "rating":
        return str(rating_figure(Decimal(value)))
    return str(value)
