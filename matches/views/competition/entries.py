"""Members entering, and the organiser's list of players."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from clubhouse.http import Request, posted, refusals_on, refusals_said
from clubhouse.rules.words import count
from matches.forms.competition.entries import AddPlayersForm, EnterForm, EntryForm, SidesForm
from matches.models import Competition
from matches.services.competition import entries
from matches.services.competition.roster import Roster
from matches.services.competition.watching import handicaps_now
from matches.views.competition.access import members_view, organisers_view


@members_view
@require_POST
def enter(request: Request, competition: Competition) -> HttpResponse:
    form = EnterForm(request.POST, competition=competition, me=request.user)
    with refusals_said(request):
        if "withdraw" in request.POST:
            for number in competition.entries.filter(member=request.user).values_list("number", flat=True):
                entries.remove_entry(competition_id=competition.pk, number=number, by=request.user)
            messages.success(request, "Your entry is taken out.")
        elif form.is_valid():
            entries.enter(competition_id=competition.pk, partners=form.partners(), by=request.user)
        else:
            messages.error(request, "That partner is not a member. Choose again.")
    return redirect(competition)


@organisers_view
def entry_list(request: Request, competition: Competition) -> HttpResponse:
    roster = Roster.read(competition)
    form = SidesForm(posted(request), roster=roster)
    if form.is_valid():
        with refusals_on(form):
            entries.arrange_sides(competition_id=competition.pk, choices=form.choices(), by=request.user)
            messages.success(request, f"The {'teams' if competition.is_team_day else 'partners'} are saved.")
            return redirect("entries", competition.pk)
    rows = [
        (entry, handicap, form[name] if (name := f"side_{entry.number}") in form.fields else None)
        for entry, handicap in handicaps_now(roster).items()
    ]
    rows.sort(key=lambda row: (row[0].team is None, row[0].team or 0, not row[0].pair, row[0].pair or 0, row[0].name))
    return render(request, "matches/competition/entries.html", {"competition": competition, "form": form, "rows": rows})


@organisers_view
def add_players(request: Request, competition: Competition) -> HttpResponse:
    form = AddPlayersForm(posted(request), entered=set(competition.entries.values_list("member", flat=True)))
    if form.is_valid():
        with refusals_on(form):
            drafts = form.drafts()
            added = entries.add_entries(competition_id=competition.pk, drafts=drafts, by=request.user)
            known = f" {len(drafts) - added} already had an entry under that name." * (added < len(drafts))
            messages.success(request, f"{count(added, 'player')} added.{known}")
            return redirect("entries", competition.pk)
    context = {"competition": competition, "form": form}
    return render(request, "matches/competition/add_players.html", context)


@organisers_view
def entry_page(request: Request, competition: Competition, number: int) -> HttpResponse:
    roster = Roster.read(competition)
    if number not in roster.entries:
        raise Http404
    entry = roster.entries[number]
    form = EntryForm(posted(request), roster=roster, entry=entry)
    if form.is_valid():
        with refusals_on(form):
            if "remove" in request.POST:
                entries.remove_entry(competition_id=competition.pk, number=number, by=request.user)
            else:
                entries.change_entry(
                    competition_id=competition.pk,
                    number=number,
                    details=form.details(),
                    statuses=form.statuses(),
                    by=request.user,
                )
            messages.success(request, f"{entry}'s entry is {'taken out' if 'remove' in request.POST else 'saved'}.")
            return redirect("desk" if competition.started_at else "entries", competition.pk)
    return render(request, "matches/competition/entry.html", {"competition": competition, "form": form, "entry": entry})
