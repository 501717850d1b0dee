"""Correct past rounds: what giving them a tee's present figures would do, and doing it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, npgettext

from clubhouse.background.long_work import WouldTakeLong, watching_for_long_work
from clubhouse.models import Tee
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_committee
from clubhouse.wording.dates import day_name
from clubhouse.wording.lists import all_of, with_commas
from handicaps.forms.committee import SinceForm
from handicaps.models import Round
from handicaps.services.alike_rounds import whole_rounds
from handicaps.services.corrections import (
    CopyChange,
    Correction,
    carry_out_correction,
    effects_of,
    first_day_on,
    plan_correction,
)
from handicaps.services.effects import Snapshot
from handicaps.views.effects import effect_on_club
from handicaps.views.history import copy_differences, correction_summary

# Cards and rounds are listed one by one up to this many, and the rest are counted.
_MOST_LISTED = 100


@may_take_long(gettext_lazy("Correct past rounds"))
def correct_tee(request: Request, tee_id: int) -> HttpResponse:
    require_committee(request.user)
    tee = get_object_or_404(Tee.objects.with_card(), pk=tee_id)
    first = first_day_on(tee) or request.club.today()
    form = SinceForm({"since": (posted(request) or request.GET).get("since", first.isoformat())})
    context: dict[str, Any] = {"tee": tee, "form": form}
    if form.is_valid():
        since = form.cleaned_data["since"]
        if request.method == "POST":
            with refusals_said(request):
                _correct_and_report(request, tee, since)
                return redirect(tee)
        context["since"] = since
        context |= _quick_preview(tee, since) if request.htmx else _preview(tee, since)
    return render(request, "handicaps/committee/correct_tee.html", context)


def _quick_preview(tee: Tee, since: date) -> dict[str, Any]:
    """While the date is being typed, a long list waits until it is asked for."""
    with suppress(WouldTakeLong), watching_for_long_work():
        return _preview(tee, since)
    return {"takes_long": True}


def _preview(tee: Tee, since: date) -> dict[str, Any]:
    plan = plan_correction(tee, since)
    left_alone = [change for held in plan.copies for change in held.left_alone]
    return {
        "plan": plan,
        "effects": effects_of(plan),
        "summary": correction_summary(plan),
        "deleted": sum(row.is_deleted for row in plan.rows),
        "things": _things_corrected(plan),
        "unfit_links": _links_to(list(whole_rounds(plan.unfit_ids[:_MOST_LISTED]))),
        "copies": _copy_sections(plan),
        "left_alone": left_alone[:_MOST_LISTED],
        "more_left_alone": len(plan.unfit_ids[_MOST_LISTED:]) + len(left_alone[_MOST_LISTED:]),
    }


@dataclass(frozen=True)
class _CopySection:
    """The copies of the tee that one higher app keeps, each with what would change in it."""

    heading: str
    changes: list[tuple[CopyChange, list[str]]]
    not_listed: int


def _copy_sections(plan: Correction) -> list[_CopySection]:
    return [
        _CopySection(
            held.count_in_words,
            [(change, copy_differences(change)) for change in held.changes[:_MOST_LISTED]],
            len(held.changes[_MOST_LISTED:]),
        )
        for held in plan.copies
        if held.changes
    ]


def _links_to(rounds: list[Round]) -> SafeString:
    links = []
    for each in rounds:
        label = _("%(name)s on %(day)s") % {"name": each.member, "day": day_name(each.played_on, "short")}
        links.append(format_html('<a href="{}">{}</a>', each.get_absolute_url(), label))
    # Each link is escaped already.
    return mark_safe(with_commas(links))


def _correct_and_report(request: Request, tee: Tee, since: date) -> None:
    before = Snapshot()
    done = carry_out_correction(tee=tee, since=since, fingerprint=request.POST.get("fingerprint", ""), by=request.user)
    if done.changes_anything:
        values = {"things": _things_corrected(done), "effect": effect_on_club(before.handicaps_moved())}
        messages.success(request, _("Corrected: %(things)s. %(effect)s") % values)
    else:
        messages.info(request, _("Nothing changed, because no round since then differs from the tee."))


def _things_corrected(plan: Correction) -> str:
    """Such as "3 rounds and 1 match card"."""
    things = [held.count_in_words for held in plan.copies if held.changes]
    if rounds := len(plan.rows):
        things.insert(0, npgettext("of golf", "%(count)s round", "%(count)s rounds", rounds) % {"count": rounds})
    return all_of(things) if things else ""
