"""A score that is to be keyed into the national system, laid out and in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.dates import day_name
from handicaps.rules.card import write_score
from handicaps.rules.layout import CoursePart
from handicaps.rules.official import DatedIndex
from handicaps.rules.scoring import ScoredRound
from matches.rules.game import at

_HOLES_IN_A_ROW = 9


@dataclass(frozen=True)
class HoleToKey:
    """`counts` is what the hole adds to the adjusted score, where that is not the score itself."""

    number: int
    score: str
    likely: int | None
    counts: int | None


@dataclass(frozen=True)
class NineToKey:
    holes: list[HoleToKey]

    @property
    def has_likely_scores(self) -> bool:
        return any(hole.likely for hole in self.holes)

    @property
    def is_adjusted(self) -> bool:
        return any(hole.counts for hole in self.holes)


def holes_to_key(scored: ScoredRound, first_hole: int) -> list[HoleToKey]:
    played, holes = scored.played, []
    for slot, score in enumerate(played.scores):
        counted = at(scored.adjusted.counted, slot)
        likely = at(played.likely_scores, slot)
        holes.append(HoleToKey(first_hole + slot, write_score(score), likely, None if counted == score else counted))
    return holes


def nines_to_key(scored: ScoredRound, first_hole: int) -> list[NineToKey]:
    holes = holes_to_key(scored, first_hole)
    return [NineToKey(holes[start : start + _HOLES_IN_A_ROW]) for start in range(0, len(holes), _HOLES_IN_A_ROW)]


def adjusting_in_words(scored: ScoredRound, official: DatedIndex | None) -> str:
    if not scored.played.scores:
        return _("An exceptional four-ball score. Key it in as a total, which is already adjusted.")
    if scored.handicap is None or scored.course_handicap is None:
        return _("With no index, a hole counts at most five over par.")
    facts = {"index": show_handicap(scored.handicap), "strokes": show_handicap(scored.course_handicap.strokes)}
    if official:
        words = _("Limited to net double bogey off %(strokes)s, from the official index of %(index)s, dated %(day)s.")
        return words % {**facts, "day": day_name(official.day, "short")}
    return _("Limited to net double bogey off %(strokes)s, from the club's own index of %(index)s.") % facts


def corrections_in_words(keyed_in: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    """Each is the `figures` of a `ScoreToPost`."""
    if keyed_in["date"] != now["date"]:
        yield _("The date was %(day)s.") % {"day": day_name(date.fromisoformat(keyed_in["date"]), "short")}
    if keyed_in["tee"] != now["tee"]:
        yield _("It was from another tee.")
    elif keyed_in["part"] == now["part"] and (keyed_in["rating"], keyed_in["slope"]) != (now["rating"], now["slope"]):
        facts = {"rating": keyed_in["rating"].removesuffix("0"), "slope": keyed_in["slope"] or "–"}
        yield _("The rating and slope were %(rating)s / %(slope)s.") % facts
    if keyed_in["total"] and keyed_in["total"] != now["total"]:
        yield _("The total was %(total)s.") % {"total": keyed_in["total"]}
    before, after = _by_hole(keyed_in), _by_hole(now)
    for number in sorted({*before, *after}):
        if before.get(number) != after.get(number):
            blank = pgettext("a hole that has no score", "blank")
            facts = {"hole": number, "before": before.get(number, blank), "after": after.get(number, blank)}
            yield _("Hole %(hole)s was %(before)s, and is now %(after)s.") % facts


def _by_hole(figures: Mapping[str, Any]) -> dict[int, str]:
    first_hole, written = CoursePart(figures["part"]).first_hole, {}
    for slot, score in enumerate(figures["scores"]):
        if score is not None:
            likely = at(figures["likely_scores"], slot)
            written[first_hole + slot] = f"{write_score(score)} ({likely})" if likely else write_score(score)
    return written
