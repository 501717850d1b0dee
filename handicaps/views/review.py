"""The handicap review. The whole page is one form, so that ticks survive a search, a new order and the next page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from clubhouse.models import Member
from clubhouse.pages.charts import Chart
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import numbers_in
from clubhouse.pages.requests import Request
from clubhouse.pages.sorting import Sorting
from clubhouse.services.members import require_committee
from clubhouse.wording.steps import Step
from handicaps.forms.review import PeriodForm
from handicaps.models import Adjustment
from handicaps.rules.review import Period, Review, yardstick_for
from handicaps.rules.system import System
from handicaps.services.joint_decisions import latest_decisions
from handicaps.services.records import club_system
from handicaps.services.reviews import MemberReview, reviews_of
from handicaps.views.charts import review_chart
from handicaps.working.names import system_in_words
from handicaps.working.review import change_in_words, flag_in_words, review_steps

_MEMBERS_A_PAGE = 25
_COLUMNS_UNDER_EVERY_SYSTEM = 7
# This many members' charts and working make a page of over a megabyte.
_EXPLAINED_IN_ONE_PRINTOUT = 100
# The parameters that say which list is shown. A decision leads back to the same one.
_CHOICES = ("q", "sort", "from", "to", "category", "flagged")

# A member's place in an order. The lowest comes first, and None last.
_Rank = Callable[[Review], int | Decimal | Fraction | None]
_ORDERS: dict[str, tuple[Any, _Rank]] = {
    "flags": (
        gettext_lazy("Flagged first"),
        lambda review: -len(review.flags) if review.rounds or review.flags else None,
    ),
    "surname": (gettext_lazy("Surname"), lambda review: 0),
    "handicap": (gettext_lazy("Handicap"), lambda review: review.end.handicap),
    "fall": (gettext_lazy("Largest fall"), lambda review: review.change),
    "rise": (gettext_lazy("Largest rise"), lambda review: review.change and -review.change),
    "rounds": (gettext_lazy("Most rounds"), lambda review: -review.rounds),
    "to-handicap": (
        gettext_lazy("Most often to handicap"),
        lambda review: -review.against_expected.percent_to_handicap if review.against_expected else None,
    ),
    "competitions": (gettext_lazy("Better in competitions"), lambda review: review.by_sort.difference),
}


@dataclass(frozen=True)
class _Line:
    """One member on the page. On paper, only those who are flagged have `steps` and a `chart`."""

    of: MemberReview
    change: str
    flags: list[str]
    decision: Adjustment | None
    steps: list[Step]
    chart: Chart | None


def choices_in(parameters: QueryDict) -> dict[str, str]:
    return {name: parameters[name][:100] for name in _CHOICES if parameters.get(name)}  # type: ignore[misc]


@may_take_long(gettext_lazy("Handicap review"), live_search=True)
@require_safe
def review(request: Request) -> HttpResponse:
    require_committee(request.user)
    system, choices = club_system(), choices_in(request.GET)
    form = PeriodForm(request.GET, today=request.club.today())
    categories = Member.objects.active().exclude(category="").order_by().values_list("category", flat=True)
    context: dict[str, Any] = {
        "period_form": form,
        "choices": choices,
        "sorting": Sorting.of(request, _ORDERS),
        "categories": sorted(categories.distinct()),
        "system": system,
        "system_in_words": system_in_words(system),
        "yardstick": yardstick_for(system),
        "paper_address": reverse("review", query=choices | {"paper": "1"}),
        "on_paper": "paper" in request.GET and form.is_valid(),
    }
    ticked = set() if "untick" in request.GET else set(numbers_in(request.GET, "member"))
    if form.is_valid():
        context |= _listing(request, form.period, system, context["sorting"], on_paper=context["on_paper"])
    on_this_page = {line.of.member.pk for line in context.get("lines", ())}
    context |= {"ticked": ticked, "ticked_elsewhere": sorted(ticked - on_this_page)}
    return render(
        request, "handicaps/review/paper.html" if context["on_paper"] else "handicaps/review/list.html", context
    )


def _listing(request: Request, period: Period, system: System, sorting: Sorting, *, on_paper: bool) -> dict[str, Any]:
    choices = choices_in(request.GET)
    found = Member.objects.active().matching(choices.get("q", "")).listed()
    members = list(found.filter(category=choices["category"]) if "category" in choices else found)
    ranks, flagged = {}, set()
    for each in reviews_of(members, period, system):
        ranks[each.member.pk] = sorting.order(each.review)
        if each.review.flags:
            flagged.add(each.member.pk)
    listed = [member for member in members if member.pk in flagged or "flagged" not in choices]
    listed.sort(key=lambda member: (ranks[member.pk] is None, ranks[member.pk] or 0))
    if on_paper:
        # The list comes whole, with the first part of the working. Any later part has only more working.
        to_explain = [member for member in listed if member.pk in flagged]
        page = Paginator(to_explain, _EXPLAINED_IN_ONE_PRINTOUT).get_page(request.GET.get("page"))
        shown = listed if page.number == 1 else list(page)
    else:
        page = Paginator(listed, _MEMBERS_A_PAGE).get_page(request.GET.get("page"))
        shown = list(page)
    lines = _lines(shown, period, system, explained={member.pk for member in page})
    has_officials = any(line.of.official for line in lines)
    return {
        "period": period,
        "page": page,
        "lines": lines,
        "reviewed": len(members),
        "flagged": len(flagged),
        "has_officials": has_officials,
        "columns": _COLUMNS_UNDER_EVERY_SYSTEM + sum([has_officials, system.has_reductions, system.has_low_index]),
        "export_query": {"from": period.first, "to": period.last},
    }


def _lines(members: Sequence[Member], period: Period, system: System, *, explained: set[int]) -> list[_Line]:
    """These are reviewed a second time, so that finding one page's members holds nobody's scores."""
    decisions, lines = latest_decisions(members), {}
    for each in reviews_of(members, period, system):
        flags = [flag_in_words(flag, each.review) for flag in each.review.flags]
        is_explained = each.member.pk in explained
        decision = decisions.get(each.member.pk)
        lines[each.member.pk] = _Line(
            of=each,
            change=change_in_words(each.review.change),
            flags=flags,
            decision=decision if decision and decision.day >= period.first else None,
            steps=list(review_steps(each.review, system)) if is_explained else [],
            chart=review_chart(each.review, system) if is_explained else None,
        )
    return [lines[member.pk] for member in members]
