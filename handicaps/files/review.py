"""The `review` kind, which is only exported: a row for each current member, with those who are flagged first."""

from collections.abc import Mapping
from datetime import date

from django.utils import translation
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubhouse.errors import Refusal
from clubhouse.files.directory import Directory
from clubhouse.models import Club, Member
from clubhouse.tables.kinds import ExportOptions, FileOption, Kind, Rows
from handicaps.rules.arithmetic import tenth
from handicaps.rules.review import Mean, Period
from handicaps.services.records import club_system
from handicaps.services.reviews import MemberReview, period_between, reviews_of

COLUMNS = (
    *("member", "category", "from", "to", "flags"),
    *("handicap_at_start", "handicap", "change", "lowest", "low_index", "official", "official_date"),
    *("rounds", "scores", "scores_a_year", "scores_with_handicap", "played_to_handicap", "percent_to_handicap"),
    *("average", "expected", "against_expected"),
    *("competition_scores", "competition_average", "casual_scores", "casual_average", "competition_against_casual"),
    *("exceptional_scores", "days_capped", "cap"),
)
_FROM = FileOption(
    "from",
    pgettext_lazy("a period's first day", "From"),
    gettext_lazy("For review: the period's first day. By default the period is 12 months long."),
    is_date=True,
)
_TO = FileOption(
    "to",
    pgettext_lazy("a period's last day", "To"),
    gettext_lazy("For review: the period's last day. Today by default."),
    is_date=True,
)


def export(options: ExportOptions) -> Rows:
    period, directory = _period(options), Directory()
    members = list(Member.objects.active().listed())
    rows, flags = {}, {}
    # The rows hold no words, but the progress that is reported does.
    with translation.override(options.language):
        for each in reviews_of(members, period, club_system()):
            rows[each.member.pk] = {"member": directory.reference(each.member), **_figures(each)}
            flags[each.member.pk] = len(each.review.flags)
    return [rows[member.pk] for member in sorted(members, key=lambda member: -flags[member.pk])]


def _period(options: ExportOptions) -> Period:
    days = {name: date.fromisoformat(text) for name, text in options.flags.items()}
    try:
        return period_between(days.get("from"), days.get("to"), Club.current().today())
    except Refusal as refusal:
        first = refusal.problems[0]
        raise (_FROM if first.field == "from" else _TO).refusal(first.message) from None


def _figures(of: MemberReview) -> dict[str, object]:
    review, official = of.review, of.official
    by_sort, played = review.by_sort, review.against_expected
    figures: dict[str, object] = {
        "category": of.member.category,
        "from": review.period.first,
        "to": review.period.last,
        "flags": " ".join(review.flags),
        "handicap_at_start": review.start.handicap,
        "handicap": review.end.handicap,
        "change": review.change,
        "lowest": review.lowest,
        "low_index": review.end.low_index,
        "official": official and official.value,
        "official_date": official and official.day,
        "rounds": review.rounds,
        "scores": len(review.scores),
        "scores_a_year": review.scores_a_year,
        "scores_with_handicap": played.count if played else 0,
        **_mean_columns("competition", by_sort.competition),
        **_mean_columns("casual", by_sort.casual),
        "competition_against_casual": None if by_sort.difference is None else tenth(by_sort.difference),
        "exceptional_scores": len(review.exceptional),
        "days_capped": review.times_capped,
        "cap": review.end.cap,
    }
    if played:
        figures |= {
            "played_to_handicap": played.times_to_handicap,
            "percent_to_handicap": played.percent_to_handicap,
            "average": played.differentials.rounded,
            "expected": tenth(played.expected),
            "against_expected": tenth(played.difference),
        }
    return figures


def _mean_columns(sort: str, mean: Mean | None) -> Mapping[str, object]:
    return {f"{sort}_scores": mean.count if mean else 0, f"{sort}_average": mean.rounded if mean else None}


KIND = Kind(
    "review",
    COLUMNS,
    export,
    export_options=[_FROM, _TO],
    export_role="committee",
    private_columns=("category",),
    label=gettext_lazy("Handicap review"),
    sport="golf",
)
