"""Creating a competition, and changing its terms and rounds."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.qr_codes import link_with_code
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_committee
from matches.forms.competition.planning import CompetitionRoundForm, NewCompetitionForm, TermsForm
from matches.models import Competition, Stage
from matches.services.competition import planning
from matches.views.competition.access import organisers_view
from matches.views.competition.effects import changes_said
from matches.views.competition.group_chat import cancellation_texts


def new_competition(request: Request) -> HttpResponse:
    require_committee(request.user)
    form = NewCompetitionForm(posted(request), initial={"date": request.club.today()})
    if form.is_valid():
        with refusals_on(form):
            draft, first = form.drafts()
            competition = planning.create_competition(
                draft=draft, first=first, by=request.user, submission=form.cleaned_data["submission"]
            )
            return redirect("desk", competition.pk)
    return render(request, "matches/competition/terms.html", {"form": form, "heading": _("Create a competition")})


@organisers_view
@may_take_long(gettext_lazy("Changing the competition"))
def change(request: Request, competition: Competition) -> HttpResponse:
    form = TermsForm(posted(request), stored=competition)
    if form.is_valid():
        nothing = _("Nothing changed, because the competition is as it was.")
        with refusals_on(form), changes_said(request, competition, if_nothing=nothing):
            planning.change_competition(competition_id=competition.pk, terms=form.terms(), by=request.user)
            return redirect("desk", competition.pk)
    context = {"form": form, "competition": competition, "heading": _("Change the competition")}
    return render(request, "matches/competition/terms.html", context)


@organisers_view
@may_take_long(gettext_lazy("Changing the competition"))
def round_page(request: Request, competition: Competition, stage: Stage | None = None) -> HttpResponse:
    """Change or remove a round. With no `stage`, add one that starts out like the last."""
    last = competition.rounds[-1]
    form = CompetitionRoundForm(
        posted(request),
        like=stage or last,
        initial={"abandoned": stage.abandoned} if stage else {"date": last.played_on + timedelta(1)},
    )
    if stage and "remove" in request.POST:
        with refusals_said(request), changes_said(request, competition):
            planning.remove_last_round(competition_id=competition.pk, number=stage.number, by=request.user)
        return redirect("desk", competition.pk)
    if form.is_valid():
        nothing = _("Nothing changed, because the round is as it was.")
        with refusals_on(form), changes_said(request, competition, if_nothing=nothing):
            planning.save_round(
                competition_id=competition.pk, draft=form.stage(stage.number if stage else 0), by=request.user
            )
            return redirect("desk", competition.pk)
    context = {"form": form, "competition": competition, "stage": stage, "removable": stage is last and last.number > 1}
    return render(request, "matches/competition/round.html", context)


@organisers_view
def share(request: Request, competition: Competition) -> HttpResponse:
    if request.method == "POST":
        public = "revoke" not in request.POST
        with refusals_said(request):
            has_changed = planning.share_board(competition_id=competition.pk, public=public, by=request.user)
            _say_shared(request, public=public, has_changed=has_changed)
        return redirect("share-board", competition.pk)
    link = link_with_code(request, reverse("board-link", args=[competition.key])) if competition.key else {}
    return render(request, "matches/competition/share.html", {"competition": competition, **link})


def _say_shared(request: Request, *, public: bool, has_changed: bool) -> None:
    """A new link needs no message, since the page shows it."""
    if public and not has_changed:
        messages.info(request, _("Nothing changed, because the link was already on."))
    elif not has_changed:
        messages.info(request, _("Nothing changed, because the link was already off."))
    elif not public:
        messages.success(request, _("The link is off. Phones and TVs that use it stop showing the board."))


@organisers_view
def delete(request: Request, competition: Competition) -> HttpResponse:
    if request.method != "POST":
        context = {"competition": competition, "chat_texts": cancellation_texts(request, competition)}
        return render(request, "matches/competition/delete.html", context)
    with refusals_said(request):
        planning.delete_competition(competition_id=competition.pk, by=request.user)
        messages.success(request, _("%(competition)s is deleted.") % {"competition": competition})
        return redirect("competitions")
    return redirect("desk", competition.pk)
