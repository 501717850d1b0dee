"""A logged change to a round, in words."""

from datetime import date
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from django.utils.dateformat import format as format_date

from handicaps.models import Round, RoundChange
from handicaps.models.rounds import rating_figure
from handicaps.rules.scoring import PICKED_UP

LABELS = {
    "played_on": "Date",
    "course_name": "Course",
    "tee_name": "Tee",
    "part": "Holes",
    "holes_played": "Holes played",
    "rating": "Rating",
    "slope": "Slope",
    "par": "Par",
    "total": "Total",
    "putts": "Putts",
    "pcc": "PCC",
    "official_differential": "Official differential",
}
BY_HOLE = {"scores": "", "hole_putts": " putts", "pars": " par", "stroke_indexes": " stroke index"}


def differences(change: RoundChange, changed: Round) -> list[str]:
    before, after = change.before, change.after
    lines = ["Moved from another golfer's record"] if "member_id" in before else []
    lines += [
        f"{label}: {_show(name, before[name])} → {_show(name, after[name])}"
        for name, label in LABELS.items()
        if name in before
    ]
    if "nines" in before and "rating" not in before:
        lines.append("Nine-hole ratings changed")
    for name, label in BY_HOLE.items():
        # Another tee has another card, which goes without saying.
        if name not in before or (name in ("pars", "stroke_indexes") and {"tee_id", "part"} & before.keys()):
            continue
        old, new = before[name], after[name]
        if len(old) != len(new) or "part" in before:
            lines.append(f"Hole{label or ' scores'}: {_show(name, old)} → {_show(name, new)}")
            continue
        lines += [
            f"Hole {number}{label}: {_show(name, was)} → {_show(name, now)}"
            for number, (was, now) in enumerate(zip_longest(old, new), changed.first_hole)
            if was != now
        ]
    return lines


def _show(name: str, value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_show(name, each) for each in value) or "none"
    if value in (None, ""):
        return "not played" if name == "scores" else "none"
    if name == "played_on":
        return format_date(date.fromisoformat(value), "j M Y")
    if name == "rating":
        return str(rating_figure(Decimal(value)))
    return "picked up" if name == "scores" and value == PICKED_UP else str(value)
