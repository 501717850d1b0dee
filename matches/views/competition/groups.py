"""The draw, groups by hand, and their cards on paper."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import numbers_in
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from matches.forms.competition.groups import DrawForm, GroupsForm
from matches.models import Competition, Stage
from matches.services.competition import groups
from matches.services.competition.roster import Roster
from matches.services.competition.running import prepare_cards
from matches.views.competition.access import organisers_view
from matches.views.competition.changes import draw_in_words
from matches.views.competition.effects import changes_said
from matches.views.competition.group_chat import start_sheet_texts
from matches.views.competition.group_tiles import GroupSheet
from matches.views.links import link_of
from matches.working.scorecard import Scorecard


@organisers_view
@may_take_long(gettext_lazy("Making the draw"))
def draw(request: Request, competition: Competition, stage: Stage) -> HttpResponse:
    roster = Roster.read(competition)
    form = DrawForm(posted(request), roster=roster, stage=stage)
    if form.is_valid():
        with refusals_on(form), changes_said(request, competition, words=partial(draw_in_words, stage=stage)):
            groups.make_draw(competition_id=competition.pk, number=stage.number, draw=form.draw(), by=request.user)
            return redirect("groups", competition.pk, stage.number)
    left_out = competition.kind.left_out_of_draw(roster, stage)
    context = {
        "competition": competition,
        "stage": stage,
        "form": form,
        "is_drawn": bool(roster.groups(stage)),
        "player_count": len(roster.entries) - len(left_out),
        "left_out": list(left_out.items()),
    }
    return render(request, "matches/competition/draw.html", context)


@organisers_view
def by_hand(request: Request, competition: Competition, stage: Stage) -> HttpResponse:
    roster = Roster.read(competition)
    form = GroupsForm(posted(request), roster=roster, stage=stage)
    if form.is_valid():
        nothing = _("Nothing changed, because the groups and their starts are as they were.")
        with refusals_on(form), changes_said(request, competition, if_nothing=nothing):
            groups.arrange_groups(
                competition_id=competition.pk,
                number=stage.number,
                seats=form.seats(),
                starts=form.starts(),
                seen=form.cleaned_data["seen"],
                by=request.user,
            )
            return redirect("groups", competition.pk, stage.number)
    heading = competition.kind.groups_heading
    if competition.has_several_rounds:
        heading = competition.kind.groups_heading_for_round % {"number": stage.number}
    sheet = GroupSheet(roster, stage)
    context = {
        "competition": competition,
        "stage": stage,
        "form": form,
        "heading": heading,
        "undrawn": sheet.undrawn(),
        "groups": sheet.groups(),
        "handicap_sources": sheet.handicap_sources(),
        "chat_texts": start_sheet_texts(request, roster, stage),
        "chosen": numbers_in(request.GET, "chosen"),
    }
    return render(request, "matches/competition/groups.html", context | _last_change(request))


def _last_change(request: Request) -> dict[str, Any]:
    """The page is long, so its messages go in the bar that stays in view, in place of at the top.

    The address says who moved and how to swap them back. That is news only for as long as there is a message.
    """
    said = list(messages.get_messages(request))
    has_changed = any(message.level == messages.SUCCESS for message in said)
    return {
        "messages": [],
        "said": said,
        "moved": numbers_in(request.GET, "moved") if has_changed else [],
        "swap_back": request.GET.getlist("back")[:2] if has_changed else [],
    }


@organisers_view
def print_cards(request: Request, competition: Competition, stage: Stage) -> HttpResponse:
    """Asking for the cards is a POST, since it notes the handicaps that go on them."""
    wanted = numbers_in(request.GET, "group")
    if request.method == "POST":
        with refusals_said(request):
            prepare_cards(competition_id=competition.pk, number=stage.number, groups=wanted, by=request.user)
        return redirect(request.get_full_path())
    cards = [card for card in Roster.read(competition).groups(stage) if not wanted or card.number in wanted]
    printed = [{"card": card, "scorecard": Scorecard(card), "blank": True, **link_of(request, card)} for card in cards]
    return render(request, "matches/competition/print_cards.html", {"competition": competition, "printed": printed})
