"""The admin's list of email that is waiting, has been sent, or could not be."""

from dataclasses import dataclass

from django.contrib import messages
from django.db.models import Count, Max, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from clubhouse import registry
from clubhouse.config.servers import works_only_here
from clubhouse.mail.clearing import SENT_KEPT_FOR
from clubhouse.mail.models import MailStatus, QueuedMail
from clubhouse.mail.queue import has_mail_server
from clubhouse.mail.site_address import address_for_links
from clubhouse.mail.state import queue_state
from clubhouse.mail.troubles import Trouble, cause_in_words
from clubhouse.pages.parameters import number_in, page_of
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from clubhouse.services import links, mail_queue
from clubhouse.services.members import require_admin

_ON_A_PAGE = 25


@dataclass(frozen=True)
class _Row:
    mail: QueuedMail

    @property
    def label(self) -> str:
        kind = registry.mail_kinds.get(self.mail.kind)
        return str(kind.label) if kind else self.mail.kind

    @property
    def address(self) -> str:
        """Where it went or was refused. Mail that is waiting will go to the member's present address."""
        if self.mail.status == MailStatus.WAITING:
            return self.mail.member.email
        return self.mail.address or self.mail.member.email

    @property
    def cause(self) -> str:
        return cause_in_words(self.mail.trouble)

    @property
    def has_new_address(self) -> bool:
        return self.mail.member.email not in ("", self.address)

    @property
    def needs_new_address(self) -> bool:
        return bool(self.mail.trouble) and Trouble(self.mail.trouble).is_with_address and not self.has_new_address

    @property
    def is_due(self) -> bool:
        return self.mail.due_at <= timezone.now()

    @property
    def is_password_link(self) -> bool:
        return self.mail.kind in (links.LINK_FROM_ADMIN.name, links.LINK_ASKED_FOR.name)


@never_cache
def outgoing_mail(request: Request) -> HttpResponse:
    require_admin(request.user)
    counts = dict(QueuedMail.objects.values_list("status").annotate(Count("pk")))
    shown = request.GET.get("show", "")
    if shown not in MailStatus.values:
        shown = next((each for each in (MailStatus.FAILED, MailStatus.WAITING) if counts.get(each)), MailStatus.SENT)
    mails = QueuedMail.objects.filter(status=shown)
    order = ["-is_urgent", "due_at", "pk"] if shown == MailStatus.WAITING else ["-finished_at", "-pk"]
    page = page_of(request, mails.select_related("member").order_by(*order), _ON_A_PAGE)
    site = address_for_links()
    context = {
        "has_mail_server": has_mail_server(),
        "local_address": site if works_only_here(site) else "",
        "queue": queue_state(),
        "counts": {status: counts.get(status, 0) for status in MailStatus.values},
        "shown": shown,
        "page": page,
        "rows": [_Row(mail) for mail in page],
        "latest_id": mails.aggregate(id=Max("pk"))["id"],
        "days_kept": SENT_KEPT_FOR.days,
    }
    return render(request, "clubhouse/mail/outgoing.html", context)


@require_POST
def retry(request: Request) -> HttpResponse:
    require_admin(request.user)
    with refusals_said(request):
        if count := mail_queue.try_again(mails=_chosen(request), by=request.user):
            words = ngettext(
                "%(count)s email is queued to be tried again.", "%(count)s emails are queued to be tried again.", count
            )
            messages.success(request, words % {"count": count})
        else:
            messages.info(request, _("Nothing was queued. It has been dealt with already, or is too old to send."))
    return _back_to_list(request)


@require_POST
def discard(request: Request) -> HttpResponse:
    if count := mail_queue.discard(mails=_chosen(request), by=request.user):
        words = ngettext("%(count)s email was discarded.", "%(count)s emails were discarded.", count)
        messages.success(request, words % {"count": count})
    else:
        messages.info(request, _("Nothing was discarded. It has been sent or dealt with already."))
    return _back_to_list(request)


@require_POST
def send_test(request: Request) -> HttpResponse:
    with refusals_said(request):
        mail_queue.queue_test_mail(by=request.user)
        words = _("A test is queued for %(email)s. If it does not come in a minute, this page will say why.")
        messages.success(request, words % {"email": request.user.email})
    return redirect("mail")


def _chosen(request: Request) -> QuerySet[QueuedMail]:
    """One mail of the list that the admin saw, or all of that list but what has been queued since."""
    status = request.POST.get("show")
    listed = QueuedMail.objects.filter(status=status) if status in MailStatus.values else QueuedMail.objects.none()
    if latest_id := number_in(request.POST.get("up_to")):
        return listed.filter(pk__lte=latest_id)
    return listed.filter(pk=number_in(request.POST.get("mail")) or 0)


def _back_to_list(request: Request) -> HttpResponse:
    status = request.POST.get("show")
    if status not in MailStatus.values or not QueuedMail.objects.filter(status=status).exists():
        return redirect("mail")
    return redirect(reverse("mail", query={"show": status, "page": number_in(request.POST.get("page")) or 1}))
