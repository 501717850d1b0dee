"""Members entering, and the organiser's list of players."""

from dataclasses import dataclass
from math import inf

from django.contrib import messages
from django.forms import BoundField
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from clubhouse.identity.guests import guests_who_may_be_members
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from handicaps.rules.system import System
from handicaps.working.names import handicap_label
from matches.forms.competition.entries import AddPlayersForm, EnterForm, EntryForm, SidesForm
from matches.models import Competition, Entry
from matches.models.sides import names_of
from matches.services.competition import entries
from matches.services.competition.entry_handicaps import system_of
from matches.services.competition.entry_strokes import EntryStrokes, strokes_now
from matches.services.competition.roster import Roster
from matches.views.competition.access import members_view, organisers_view
from matches.views.competition.effects import changes_said
from matches.views.competition.own_entry import forget_former_entry, take_out_and_say_so
from matches.working.entries import group_and_start, in_round
from matches.working.handicap_sources import source_of, sources_in_field
from matches.working.terms import handicap_in_words, strokes_received_in_words


@dataclass(frozen=True)
class _EntryLine:
    entry: Entry
    figures: EntryStrokes
    figures_in_words: str
    side_box: BoundField | None
    source: str


@members_view
@require_POST
def enter(request: Request, competition: Competition) -> HttpResponse:
    form = EnterForm(request.POST, competition=competition, me=request.user)
    with refusals_said(request):
        if "withdraw" in request.POST:
            take_out_and_say_so(request, competition)
        elif form.is_valid():
            has_changed = entries.enter(competition_id=competition.pk, partners=form.partners(), by=request.user)
            forget_former_entry(request, competition)
            _say_entered(request, competition, has_changed=has_changed)
        else:
            return render(request, "matches/competition/partners.html", {"competition": competition, "form": form})
    return redirect(competition)


def _own_partners(request: Request, competition: Competition) -> str:
    own = competition.entries.filter(member=request.user).first()
    if not own or not own.pair:
        return ""
    return names_of(competition.entries.filter(pair=own.pair).exclude(pk=own.pk).select_related("member"))


def _say_entered(request: Request, competition: Competition, *, has_changed: bool) -> None:
    partners = _own_partners(request, competition)
    if not has_changed:
        messages.info(request, _("Nothing changed, because you were already entered."))
    elif partners:
        messages.success(request, _("Your entry is in, with %(partners)s.") % {"partners": partners})
    else:
        messages.success(request, _("Your entry is in."))


@organisers_view
def entry_list(request: Request, competition: Competition) -> HttpResponse:
    roster = Roster.read(competition)
    form = SidesForm(posted(request), roster=roster)
    if form.is_valid():
        nothing = _("Nothing changed, because everyone is in the same team as before.")
        with refusals_on(form), changes_said(request, competition, if_nothing=nothing):
            entries.arrange_sides(competition_id=competition.pk, choices=form.choices(), by=request.user)
            return redirect("entries", competition.pk)
    first_round = competition.rounds[0]
    figures, system = strokes_now(roster, first_round), system_of(competition)
    shares_a_ball = first_round.terms.pairing.one_ball
    listed = sorted(roster.entries.values(), key=_by_side)
    has_official = any(entry.official for entry in listed)
    lines = []
    for entry in listed:
        own = figures[entry.number]
        in_words = _in_words(own, system, as_a_team=shares_a_ball)
        source = source_of(entry, first_round.played_on) if has_official and not entry.handicap_typed else ""
        lines.append(_EntryLine(entry, own, in_words, form.box_for(entry), source))
    context = {
        "competition": competition,
        "form": form,
        "lines": lines,
        "sources": sources_in_field(competition, listed),
        "has_sides": any(line.side_box is not None for line in lines),
        "is_drawn": bool(roster.groups(first_round)),
        "handicap_label": handicap_label(system),
        "shares_a_ball": shares_a_ball,
    }
    return render(request, "matches/competition/entries.html", context)


def _in_words(figures: EntryStrokes, system: System, *, as_a_team: bool) -> str:
    handicap = handicap_in_words(figures.handicap, system)
    if figures.strokes is None:
        return handicap
    return f"{handicap} · {strokes_received_in_words(figures.strokes, as_a_team=as_a_team)}"


def _by_side(entry: Entry) -> tuple[float, float, str]:
    """By team, then by pair, then by name. Those with no team or no pair come after those with one."""
    team = inf if entry.team is None else entry.team
    return team, entry.pair or inf, entry.name


@organisers_view
@may_take_long(gettext_lazy("Adding the players"))
def add_players(request: Request, competition: Competition) -> HttpResponse:
    form = AddPlayersForm(
        posted(request),
        entered=set(competition.entries.values_list("member", flat=True)),
        own_system=competition.own_system,
    )
    form.picker.list_everyone(request.GET)
    if form.is_valid():
        with refusals_on(form):
            drafts = form.drafts()
            added = entries.add_entries(competition_id=competition.pk, drafts=drafts, by=request.user)
            _say_added(request, added, already_entered=len(drafts) - added)
            for words in guests_who_may_be_members(draft.guest_name for draft in drafts):
                messages.warning(request, words)
            return redirect("entries", competition.pk)
    context = {"competition": competition, "form": form}
    return render(request, "matches/competition/add_players.html", context)


def _say_added(request: Request, added: int, *, already_entered: int) -> None:
    if added:
        words = ngettext("%(count)s player added.", "%(count)s players added.", added) % {"count": added}
    elif already_entered:
        words = _("Nobody was added.")
    else:
        words = _("Nobody was added, because no member was ticked and no guest was typed.")
    if already_entered:
        already = ngettext(
            "%(count)s already had an entry under that name.",
            "%(count)s already had entries under those names.",
            already_entered,
        ) % {"count": already_entered}
        words = f"{words} {already}"
    messages.add_message(request, messages.SUCCESS if added else messages.INFO, words)


@organisers_view
def entry_page(request: Request, competition: Competition, number: int) -> HttpResponse:
    roster = Roster.read(competition)
    if number not in roster.entries:
        raise Http404
    entry = roster.entries[number]
    form = EntryForm(posted(request), roster=roster, entry=entry)
    if form.is_valid():
        nothing = _("Nothing changed, because %(name)s's entry is as it was.") % {"name": entry}
        with refusals_on(form), changes_said(request, competition, if_nothing=nothing):
            # Only a script or a page from an earlier release sends this. The page now leads to `take_out_page`.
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
            return _back_from_an_entry(competition)
    return render(request, "matches/competition/entry.html", {"competition": competition, "form": form, "entry": entry})


def _back_from_an_entry(competition: Competition) -> HttpResponse:
    return redirect("desk" if competition.started_at else "entries", competition.pk)


@organisers_view
def take_out_page(request: Request, competition: Competition, number: int) -> HttpResponse:
    """It asks first, or says why the entry has to stay."""
    if request.method == "POST":
        with refusals_said(request), changes_said(request, competition):
            entries.remove_entry(competition_id=competition.pk, number=number, by=request.user)
        return _back_from_an_entry(competition)
    roster = Roster.read(competition)
    if number not in roster.entries:
        messages.info(request, _("That player is no longer in the competition."))
        return _back_from_an_entry(competition)
    entry = roster.entries[number]
    context = {
        "competition": competition,
        "entry": entry,
        "must_stay": entries.why_entry_must_stay(roster, entry),
        "partners": names_of(roster.partners_of(entry)),
        "places": [
            in_round(_("Their place: %(place)s.") % {"place": group_and_start(card, competition)}, stage)
            for stage, card in roster.places_of(entry)
        ],
    }
    return render(request, "matches/competition/take_player_out.html", context)
