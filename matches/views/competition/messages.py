"""The committee's messages to a competition's entrants: writing one, and reading them."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.mail.queue import has_mail_server
from clubhouse.pages.parameters import page_of
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted, site_address
from clubhouse.wording.lists import all_of
from matches.forms.competition.messages import MessageForm
from matches.models import Competition, Entry
from matches.services.notices.messages import Audience, audience_of, write_to_entrants
from matches.views.competition.access import members_view, organisers_view
from matches.working.entries import players_in_words
from matches.working.notices.messages import message_for_chat

_MESSAGES_A_PAGE = 20


@organisers_view
def write(request: Request, competition: Competition) -> HttpResponse:
    form = MessageForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            reached = write_to_entrants(
                competition_id=competition.pk,
                text=form.cleaned_data["text"],
                by=request.user,
                submission=form.cleaned_data["submission"],
            )
            if reached:
                messages.success(request, " ".join(_sent_in_words(reached)))
            else:
                messages.info(request, _("Nothing more was sent, because that message had just gone."))
            return redirect("competition-messages", competition.pk)
    audience = audience_of(competition, request.user)
    context = {
        "competition": competition,
        "form": form,
        "audience": audience,
        "has_mail": has_mail_server(),
        "others": list(_those_not_emailed(audience)),
        "has_messages": competition.messages.exists(),
    }
    return render(request, "matches/competition/write.html", context)


def _those_not_emailed(audience: Audience) -> Iterator[tuple[str, str]]:
    """A sentence that counts each lot, and their names."""
    if count := len(audience.in_the_site):
        words = ngettext("%(count)s will see it only in the site", "%(count)s will see it only in the site", count)
        yield words % {"count": count}, _names(audience.in_the_site)
    if count := len(audience.with_no_account):
        words = ngettext(
            "%(count)s with no sign-in cannot be reached", "%(count)s with no sign-in cannot be reached", count
        )
        yield words % {"count": count}, _names(audience.with_no_account)
    if count := len(audience.guests):
        words = ngettext("%(count)s guest cannot be reached", "%(count)s guests cannot be reached", count)
        yield words % {"count": count}, _names(audience.guests)


def _names(entries: Sequence[Entry]) -> str:
    return all_of(sorted(entry.name for entry in entries))


def _sent_in_words(audience: Audience) -> Iterator[str]:
    yield _("The message is posted.")
    if count := len(audience.by_email):
        words = ngettext(
            "An email is waiting to go to %(count)s player.", "Emails are waiting to go to %(count)s players.", count
        )
        yield words % {"count": count}
    if count := len(audience.in_the_site):
        words = ngettext(
            "%(count)s player has it only in the site.", "%(count)s players have it only in the site.", count
        )
        yield words % {"count": count}
    if missed := [*audience.with_no_account, *audience.guests]:
        yield _("It has not reached %(players)s.") % {"players": players_in_words(missed)}


@members_view
def past_messages(request: Request, competition: Competition) -> HttpResponse:
    """They were written to the entrants, so other members do not see them."""
    may_read = request.user.is_committee or competition.entries.filter(member=request.user).exists()
    sent = competition.messages.select_related("by").order_by("-pk")
    page = page_of(request, sent if may_read else sent.none(), _MESSAGES_A_PAGE)
    listed: list[dict[str, Any]] = [{"message": message} for message in page]
    if request.user.is_committee:
        link = site_address(request) + reverse("competition-messages", args=[competition.pk])
        for each in listed:
            each["chat"] = f"{message_for_chat(each['message'])}\n\n{link}"
    context = {"competition": competition, "may_read": may_read, "page": page, "listed": listed}
    return render(request, "matches/competition/messages.html", context)
