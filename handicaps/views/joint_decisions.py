"""Deciding for the members who were ticked in the review: the form, who it would move, and the saving."""

from collections.abc import Iterator, Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.errors import ChangedMeanwhile
from clubhouse.models import Member
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import numbers_in
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.rules.golf import show_handicap
from clubhouse.services.members import require_committee
from clubhouse.wording.dates import day_name
from handicaps.forms.review import JointDecisionForm
from handicaps.models import Adjustment
from handicaps.rules.official import DatedIndex
from handicaps.rules.review import LEAST_CHANGE, MOST_ABOVE_LOW_INDEX
from handicaps.rules.system import System
from handicaps.services.effects import Movement
from handicaps.services.joint_decisions import (
    MOST_MEMBERS,
    Proposal,
    amount_field,
    decide_jointly,
    latest_decisions,
    preview_jointly,
)
from handicaps.services.playing_off import officials_to_play_off
from handicaps.services.records import club_system, standings_to_show
from handicaps.views.effects import effect_on_club
from handicaps.views.forecasts import wants_form_again, wants_preview
from handicaps.views.review import choices_in
from handicaps.working.review import change_in_words
from handicaps.working.steps import joined


@may_take_long(gettext_lazy("A decision for several members"))
def decide_for_several(request: Request) -> HttpResponse:
    require_committee(request.user)
    member_ids = set(numbers_in(request.POST if request.method == "POST" else request.GET, "member"))
    members = list(Member.objects.filter(pk__in=sorted(member_ids)[: MOST_MEMBERS + 1]).listed())
    if problem := _problem_with_ticks(member_ids, members):
        messages.error(request, problem)
        return redirect(_review_address(request, members))
    system = club_system()
    form = JointDecisionForm(posted(request), members=members, system=system, today=request.club.today())
    if form.is_valid() and not wants_form_again(request):
        with refusals_on(form):
            return _preview(request, form, system) if wants_preview(request) else _record(request, form, system)
    standings, decisions = standings_to_show(members, system), latest_decisions(members)
    lines = [
        {
            "member": member,
            "standing": standings[member.pk],
            "decision": decisions.get(member.pk),
            "box": form[amount_field(member.pk)],
        }
        for member in members
    ]
    context = {"form": form, "lines": lines, "system": system, "here": _own_address(request)}
    return render(request, "handicaps/review/decide.html", context | {"back": _review_address(request, members)})


def _problem_with_ticks(member_ids: set[int], members: Sequence[Member]) -> str:
    if not member_ids:
        return _("Tick at least one member to decide about.")
    if len(member_ids) > MOST_MEMBERS:
        return _("One decision can be for at most %(most)s members. Untick some.") % {"most": MOST_MEMBERS}
    if len(members) < len(member_ids):
        return _("Nothing was recorded, because somebody who was ticked has been merged or deleted. Check the ticks.")
    return ""


def _review_address(request: Request, ticked: Sequence[Member] = ()) -> str:
    return reverse("review", query={**choices_in(request.GET), "member": [member.pk for member in ticked]})


def _own_address(request: Request) -> str:
    return reverse("decide-for-several", query=choices_in(request.GET))


def _preview(request: Request, form: JointDecisionForm, system: System, problem: str = "") -> HttpResponse:
    preview = preview_jointly(form.drafts())
    officials = officials_to_play_off(request.club.today(), [member.pk for member in form.members])
    lines = [
        {
            "proposal": each,
            "change": _change_in_words(each.movement),
            "notes": list(_notes(each, system, officials.get(each.movement.member.pk))),
        }
        for each in preview.proposals
    ]
    context = {
        "lines": lines,
        "moving": sum(each.movement.handicap_moved for each in preview.proposals),
        "draft": preview.proposals[0].draft,
        "problem": problem,
        "seen": preview.seen,
        # The page's own form has a new key.
        "answers": [
            (name, request.POST[name]) for name in form.fields if name in request.POST and name != "submission"
        ],
        "here": _own_address(request),
    }
    return render(request, "handicaps/review/confirm.html", context)


def _change_in_words(movement: Movement) -> str:
    before, after = movement.before.handicap, movement.after.handicap
    return "" if before is None or after is None else change_in_words(after - before)


def _notes(proposal: Proposal, system: System, official: DatedIndex | None) -> Iterator[str]:
    """What the committee should know before it agrees."""
    draft, revision, earlier = proposal.draft, proposal.revision, proposal.latest_decision
    before, after = proposal.movement.before, proposal.movement.after
    if official:
        words = _("They play off their official index of %(index)s, which this does not change.")
        yield words % {"index": show_handicap(official.value)}
    if earlier:
        yield _("Already decided on %(day)s: %(decision)s.") % {
            "day": day_name(earlier.day, "short"),
            "decision": earlier,
        }
    if before.low_index is not None and after.low_index is not None and proposal.movement.low_index_moved:
        words = _("Low index %(before)s to %(after)s.")
        yield words % {"before": show_handicap(before.low_index), "after": show_handicap(after.low_index)}
    if revision and revision.at_maximum:
        yield _("That is the highest allowed.")
    elif revision and revision.cap:
        words = _("A cap holds it below %(index)s, unless you also reset the low index.")
        yield words % {"index": show_handicap(revision.calculated)}
    if not system.has_low_index or after.handicap is None:
        return
    if draft.action == Adjustment.Action.ADJUST and draft.amount and abs(draft.amount) < LEAST_CHANGE:
        yield _("The Rules of Handicapping ask for a change of at least one stroke.")
    if before.low_index is not None and after.handicap - before.low_index > MOST_ABOVE_LOW_INDEX:
        yield _("That is more than 5.0 above their low index, which the Rules of Handicapping keep for rare cases.")


def _record(request: Request, form: JointDecisionForm, system: System) -> HttpResponse:
    submission, seen = form.cleaned_data["submission"], request.POST.get("seen") or None
    try:
        movements = decide_jointly(drafts=form.drafts(), by=request.user, submission=submission, seen=seen)
    except ChangedMeanwhile as refusal:
        return _preview(request, form, system, problem=str(refusal))
    if movements:
        messages.success(request, _effect_in_words(movements))
    else:
        messages.info(request, _("Nothing changed, because these decisions were already recorded."))
    return redirect(_review_address(request))


def _effect_in_words(movements: Sequence[Movement]) -> str:
    count, moved = len(movements), [each for each in movements if each.handicap_moved]
    words = ngettext("Recorded %(count)s decision.", "Recorded %(count)s decisions.", count)
    sentences = [words % {"count": count}, effect_on_club(moved)]
    if lows := sum(each.low_index_moved for each in movements):
        sentences.append(ngettext("%(count)s low index moved.", "%(count)s low indexes moved.", lows) % {"count": lows})
    return joined(*sentences)
