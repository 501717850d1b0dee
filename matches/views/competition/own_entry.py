"""A member takes their own entry out, after being asked, and can put it back.

What the entry was is kept in the member's session, so the club keeps nothing of an entry that has been taken out.
"""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from clubhouse.rules.golf import show_handicap
from matches.models import Competition, Entry
from matches.models.sides import names_of
from matches.services.competition import own_entry
from matches.services.competition.own_entry import FormerEntry
from matches.services.competition.roster import Roster
from matches.views.competition.access import members_view
from matches.working.entries import group_and_start, in_round


def _session_key(competition: Competition) -> str:
    return f"former-entry-{competition.pk}"


def former_entry(request: Request, competition: Competition) -> FormerEntry | None:
    """The entry that this member last took out, in this browser."""
    former: FormerEntry | None = request.session.get(_session_key(competition))
    return former if former and former["created"] == competition.created_at.isoformat() else None


def forget_former_entry(request: Request, competition: Competition) -> None:
    request.session.pop(_session_key(competition), None)


@members_view
@never_cache
def take_out_page(request: Request, competition: Competition) -> HttpResponse:
    """It asks first, and afterwards offers to undo it."""
    if request.method == "POST":
        with refusals_said(request):
            take_out_and_say_so(request, competition)
        return redirect("take-entry-out", competition.pk)
    roster = Roster.read(competition)
    entry = next((each for each in roster.entries.values() if each.member_id == request.user.pk), None)
    context: dict[str, Any] = {
        "competition": competition,
        "entry": entry,
        "former_entry": former_entry(request, competition),
    }
    if entry:
        context |= {
            "places": list(_places(roster, entry)),
            "partners": names_of(roster.partners_of(entry)),
            "must_stay": competition.kind.why_entry_must_stay(roster, entry),
        }
    return render(request, "matches/competition/take_entry_out.html", context)


def take_out_and_say_so(request: Request, competition: Competition) -> None:
    former = own_entry.take_own_entry_out(competition_id=competition.pk, by=request.user)
    if former is None:
        messages.info(request, _("Nothing changed, because you were not entered."))
        return
    request.session[_session_key(competition)] = former
    if partners := names_of(competition.entries.filter(number__in=former["partners"]).select_related("member")):
        messages.success(request, _("Your entry is taken out. Still entered: %(partners)s.") % {"partners": partners})
    else:
        messages.success(request, _("Your entry is taken out."))


@members_view
@require_POST
def put_back(request: Request, competition: Competition) -> HttpResponse:
    former = former_entry(request, competition)
    roster = None
    with refusals_said(request):
        if former:
            roster = own_entry.put_entry_back(competition_id=competition.pk, former=former, by=request.user)
            forget_former_entry(request, competition)
        if former and roster:
            _say_what_is_back(request, roster, former)
        elif competition.entries.filter(member=request.user).exists():
            messages.info(request, _("Nothing changed, because you were already entered."))
        else:
            messages.info(request, _("Nothing changed, because this browser has no entry of yours to put back."))
    return redirect(competition)


def _say_what_is_back(request: Request, roster: Roster, former: FormerEntry) -> None:
    entry = roster.entries[former["number"]]
    lost = list(_what_is_lost(roster, entry, former))
    sentences = [*_what_is_back(roster, entry), *lost]
    messages.add_message(request, messages.WARNING if lost else messages.SUCCESS, " ".join(sentences))


def _what_is_back(roster: Roster, entry: Entry) -> Iterator[str]:
    if partners := roster.partners_of(entry):
        yield _("Your entry is back in, with %(partners)s.") % {"partners": names_of(partners)}
    else:
        yield _("Your entry is back in.")
    yield from _places(roster, entry)
    if entry.tee:
        yield _("You play from the %(tee)s tee, as before.") % {"tee": entry.tee.name}
    if entry.handicap_typed and entry.handicap is not None:
        yield _("The committee's handicap of %(handicap)s for you stands.") % {
            "handicap": show_handicap(entry.handicap)
        }


def _what_is_lost(roster: Roster, entry: Entry, former: FormerEntry) -> Iterator[str]:
    still_entered = [roster.entries[number] for number in former["partners"] if number in roster.entries]
    if len(still_entered) < len(former["partners"]):
        yield _("A partner that you had is no longer entered.")
    if parted := [each for each in still_entered if each.side != entry.side]:
        words = _("There is no longer room for you to partner %(names)s. Ask the organiser.")
        yield words % {"names": names_of(parted)}
    if former["tee"] and not entry.tee:
        yield _("The tee that you had has been deleted, so you play from the usual one.")
    was_drawn_in = {place["stage"] for place in former["places"]}
    for stage in roster.competition.rounds:
        if stage.pk in was_drawn_in and entry.number not in roster.seats[stage.number]:
            words = _("Your place in the draw has been filled or redrawn, so ask the organiser for a group.")
            yield in_round(words, stage)


def _places(roster: Roster, entry: Entry) -> Iterator[str]:
    for stage, card in roster.places_of(entry):
        place = group_and_start(card, roster.competition)
        yield in_round(_("Your place: %(group_and_start)s.") % {"group_and_start": place}, stage)
