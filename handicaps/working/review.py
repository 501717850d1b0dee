"""The handicap review in words: each flag, and how each of a member's figures was reached."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.dates import day_name
from clubhouse.wording.steps import Step
from handicaps.rules.arithmetic import tenth
from handicaps.rules.record import Cap
from handicaps.rules.review import (
    FEWEST_EXCEPTIONAL,
    FEWEST_OF_EACH_SORT,
    FEWEST_SCORES,
    AgainstExpected,
    CompetitionAgainstCasual,
    Flag,
    Mean,
    Review,
)
from handicaps.rules.system import System
from handicaps.rules.timeline import Score
from handicaps.working.steps import figure, joined, term


def change_in_words(change: Decimal | None) -> str:
    """The direction is a word, since a plus before a handicap means better than scratch."""
    if change is None:
        return ""
    if not change:
        return _("no change")
    return (_("up %(amount)s") if change > 0 else _("down %(amount)s")) % {"amount": abs(change)}


def flag_in_words(flag: Flag, review: Review) -> str:
    if flag is Flag.CAP_IN_FORCE:
        return _("Held by the hard cap") if review.end.cap is Cap.HARD else _("Held by the soft cap")
    if flag is Flag.EXCEPTIONAL_SCORES:
        count = len(review.exceptional)
        return ngettext("%(count)s exceptional score", "%(count)s exceptional scores", count) % {"count": count}
    from_expected = review.against_expected.difference if review.against_expected else None
    if flag is Flag.WORSE_THAN_EXPECTED and review.is_worse_only_with_new_record:
        words = _("Scores %(strokes)s worse than expected, on a new record")
        return words % {"strokes": tenth(from_expected or 0)}
    words, difference = {
        Flag.BETTER_THAN_EXPECTED: (_("Scores %(strokes)s better than expected"), from_expected),
        Flag.WORSE_THAN_EXPECTED: (_("Scores %(strokes)s worse than expected"), from_expected),
        Flag.BETTER_IN_COMPETITIONS: (_("Scores %(strokes)s better in competitions"), review.by_sort.difference),
        Flag.WORSE_IN_COMPETITIONS: (_("Scores %(strokes)s worse in competitions"), review.by_sort.difference),
    }[flag]
    return words % {"strokes": abs(tenth(difference or 0))}


def review_steps(review: Review, system: System) -> Iterator[Step]:
    yield _change_step(review, system)
    yield _rounds_step(review)
    if review.against_expected:
        yield _expected_step(review.against_expected, system)
    if review.is_worse_only_with_new_record:
        yield _new_record_step(review.on_full_record, review.by_sort.yardstick.scores_while_new)
    if review.scores:
        yield _competitions_step(review.by_sort)
    if review.scores and system.has_reductions:
        yield _exceptional_step(review.exceptional)
    if review.end.low_index is not None:
        yield _caps_step(review)


def _change_step(review: Review, system: System) -> Step:
    title, first, end = _("Change"), review.first_held, review.end
    if first is None or first.handicap is None or end.handicap is None or review.lowest is None:
        return Step(title, _("They had no handicap in this period, so their scores have nothing to be measured by."))
    if first is review.start:
        words = _("The handicap was %(first)s as the period began, and %(last)s as it ended.")
    else:
        words = _("Their first handicap was %(first)s, on %(day)s, and it was %(last)s as the period ended.")
    figures = {"first": show_handicap(first.handicap), "last": show_handicap(end.handicap)}
    sentences = [
        words % (figures | {"day": day_name(first.day)}),
        _("Its lowest in the period was %(lowest)s.") % {"lowest": show_handicap(review.lowest)},
    ]
    if first is not review.start:
        sentences.append(_("A first handicap rests on few scores, so some change is to be expected."))
    if system.has_low_index and end.low_index is None:
        sentences.append(_("There is no low index, which takes 20 scores."))
    working = f"{figure(end.handicap)}{term(-first.handicap)} = {figure(end.handicap - first.handicap)}"
    return Step(title, joined(*sentences), working)


def _rounds_step(review: Review) -> Step:
    title, scores = _("Rounds and scores"), len(review.scores)
    if not review.rounds:
        return Step(title, _("They have no round in this period."))
    sentences = [ngettext("They played %(count)s round.", "They played %(count)s rounds.", review.rounds)]
    sentences[0] %= {"count": review.rounds}
    if scores != review.rounds:
        words = ngettext(
            "That gave %(count)s score for the record.", "That gave %(count)s scores for the record.", scores
        )
        sentences.append(words % {"count": scores})
    if review.scores_a_year != scores:
        words = ngettext("That is %(count)s score a year.", "That is %(count)s scores a year.", review.scores_a_year)
        sentences.append(words % {"count": review.scores_a_year})
    played = review.against_expected
    if played is None:
        return Step(title, joined(*sentences))
    words = ngettext(
        "They played to that day's handicap, or better, in %(times)s of the %(count)s score made with one.",
        "They played to that day's handicap, or better, in %(times)s of the %(count)s scores made with one.",
        played.count,
    )
    sentences.append(words % {"count": played.count, "times": played.times_to_handicap})
    return Step(
        title, joined(*sentences), f"{played.times_to_handicap} ÷ {played.count} = {played.percent_to_handicap}%"
    )


def _expected_step(scores: AgainstExpected, system: System) -> Step:
    yardstick = scores.yardstick
    rule = _("A golfer's differentials are expected to average %(times)s times their handicap, plus %(more)s.")
    sentences = [rule % {"times": yardstick.per_stroke, "more": yardstick.at_scratch}]
    if not system.is_index:
        sentences.append(_("Those figures follow from the options of the club's system."))
    expected = f"{yardstick.per_stroke} × {figure(scores.handicaps.exact)}{term(yardstick.at_scratch)}"
    points = [
        _("Their average differential: %(sum)s") % {"sum": _mean_sum(scores.differentials)},
        _("Their average handicap on those days: %(sum)s") % {"sum": _mean_sum(scores.handicaps)},
        _("Expected: %(sum)s") % {"sum": f"{expected} = {figure(scores.expected)}"},
    ]
    if scores.count < FEWEST_SCORES:
        sentences.append(_("No flag, because that takes %(fewest)s scores.") % {"fewest": FEWEST_SCORES})
    else:
        limit = f"{yardstick.luck} ÷ √{scores.count} = {figure(Fraction(scores.limit))}"
        points.append(_("The limit, either way: %(sum)s") % {"sum": limit})
        sentences.append(
            _("Flagged, because the difference reaches the limit.")
            if scores.flag
            else _("No flag, because the difference is within the limit.")
        )
    return Step(_("Against the expected score"), joined(*sentences), _difference_sum(scores), tuple(points))


def _new_record_step(later: AgainstExpected | None, full_record: int) -> Step:
    title = _("A new record")
    why = _("Until a record has %(count)s scores, its index comes from only the best few, and so runs low.")
    why %= {"count": full_record}
    if later is None:
        return Step(title, joined(why, _("All of these scores are from that time, so the flag says little.")))
    words = ngettext(
        "The %(count)s score since then would not raise this flag.",
        "The %(count)s scores since then would not raise this flag.",
        later.count,
    )
    return Step(title, joined(why, words % {"count": later.count}), _difference_sum(later))


def _difference_sum(scores: AgainstExpected) -> str:
    return f"{figure(scores.differentials.exact)}{term(-scores.expected)} = {figure(scores.difference)}"


def _competitions_step(by_sort: CompetitionAgainstCasual) -> Step:
    competition, casual, difference = by_sort.competition, by_sort.casual, by_sort.difference
    points, working = [], ""
    if competition:
        points.append(_("Their average in competitions: %(sum)s") % {"sum": _mean_sum(competition)})
    if casual:
        points.append(_("Their casual average: %(sum)s") % {"sum": _mean_sum(casual)})
    if competition and casual and difference is not None:
        working = f"{figure(competition.exact)}{term(-casual.exact)} = {figure(difference)}"
    if not by_sort.has_enough:
        words = _("No flag, because that takes %(fewest)s scores of each sort.")
    elif by_sort.flag:
        words = _("Flagged, because the averages are %(gap)s or more apart.")
    else:
        words = _("No flag, because the averages are less than %(gap)s apart.")
    words %= {"fewest": FEWEST_OF_EACH_SORT, "gap": by_sort.yardstick.gap}
    return Step(_("Competition against casual"), words, working, tuple(points))


def _exceptional_step(scores: list[Score]) -> Step:
    if len(scores) >= FEWEST_EXCEPTIONAL:
        words = _("Flagged, because there were %(fewest)s or more.")
    else:
        words = _("No flag, because that takes %(fewest)s.") if scores else _("There were none.")
    points = tuple(_exceptional_in_words(score) for score in scores)
    return Step(_("Exceptional scores"), words % {"fewest": FEWEST_EXCEPTIONAL}, points=points)


def _exceptional_in_words(score: Score) -> str:
    if score.reduction_cancelled:
        words = _("%(day)s: %(differential)s off an index of %(index)s. The committee cancelled its reduction.")
    else:
        words = _("%(day)s: %(differential)s off an index of %(index)s, for a reduction of %(reduction)s.")
    return words % {
        "day": day_name(score.day, "short"),
        "differential": figure(score.differential),
        "index": show_handicap(score.handicap or 0),
        "reduction": abs(score.reduction),
    }


def _caps_step(review: Review) -> Step:
    end, times = review.end, review.times_capped
    sentences = [_("The low index was %(low)s as the period ended.") % {"low": show_handicap(end.low_index or 0)}]
    if end.cap:
        words = _("Flagged, because a cap was holding the index at %(index)s. The scores alone gave %(uncapped)s.")
        sentences.append(
            words % {"index": show_handicap(end.handicap or 0), "uncapped": show_handicap(end.uncapped or 0)}
        )
    else:
        sentences.append(_("No flag, because no cap was in force then."))
    if times:
        words = ngettext("A cap held a new index on %(count)s day.", "A cap held a new index on %(count)s days.", times)
        sentences.append(words % {"count": times})
    return Step(_("Caps"), joined(*sentences))


def _mean_sum(mean: Mean) -> str:
    return f"{figure(mean.total)} ÷ {mean.count} = {figure(mean.exact)}"
