"""A member's notices and digests, and their choice of which come by email."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubhouse.forms.email_choices import EmailChoicesForm
from clubhouse.mail.queue import has_mail_server
from clubhouse.models import Notice
from clubhouse.pages.parameters import page_of
from clubhouse.pages.requests import Request, posted, site_address
from clubhouse.registry.notices import Wording
from clubhouse.services.notices.choices import choose_emails
from clubhouse.services.notices.digest_words import WEEKLY_DIGEST, days_of, sections_of
from clubhouse.services.notices.reading import mark_as_read, notices_of, notices_to_list
from clubhouse.services.notices.words import in_words

_NOTICES_A_PAGE = 30


@dataclass(frozen=True)
class _Row:
    notice: Notice
    wording: Wording
    for_chat: str


def notice_list(request: Request) -> HttpResponse:
    """Showing a notice is what makes it read."""
    notices = notices_to_list(request.user, request.club)
    page = page_of(request, notices, _NOTICES_A_PAGE)
    rows = [_Row(each.notice, each.wording, _for_chat(request, each.wording)) for each in in_words(page)]
    if request.method == "GET":
        mark_as_read(page)
    context = {"page": page, "rows": rows, "page_with_unread": _later_page_with_unread(notices, page)}
    return render(request, "clubhouse/notices/list.html", context)


def _for_chat(request: Request, wording: Wording) -> str:
    if has_mail_server() or not wording.chat:
        return ""
    return f"{wording.chat}\n{site_address(request)}{wording.address}"


def _later_page_with_unread(notices: QuerySet[Notice], page: "Page[Notice]") -> int | None:
    """Without a way to these, Home would count notices that the member could not find."""
    if not page.has_next():
        return None
    older = notices.values_list("read_at", flat=True)[page.end_index() :]
    place = next((place for place, read_at in enumerate(older) if read_at is None), None)
    return None if place is None else page.number + 1 + place // _NOTICES_A_PAGE


def digest(request: Request, notice_id: int) -> HttpResponse:
    notice = get_object_or_404(notices_of(request.user, request.club), pk=notice_id, kind=WEEKLY_DIGEST.name)
    if request.method == "GET":
        mark_as_read([notice])
    context = {"days": days_of(notice), "sections": sections_of(notice, request.club)}
    return render(request, "clubhouse/notices/digest.html", context)


def email_choices(request: Request) -> HttpResponse:
    form = EmailChoicesForm(posted(request), member=request.user, club=request.club)
    if not form.is_valid():
        return render(request, "clubhouse/notices/choices.html", {"form": form, "can_email": has_mail_server()})
    choose_emails(member=request.user, wanted=form.cleaned_data)
    if not set(form.changed_data) - {"seen"}:
        messages.info(request, _("Nothing changed, because those were already your choices."))
    else:
        messages.success(request, _("Your choices are saved."))
    return redirect("email-choices")
