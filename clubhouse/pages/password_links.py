"""Making invitation links, from admin or from a member's page."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from clubhouse.mail.models import MailStatus, QueuedMail
from clubhouse.models import Member
from clubhouse.pages.requests import site_address
from clubhouse.services import links


def make_and_show_links(request: HttpRequest, members: QuerySet[Member]) -> HttpResponse:
    """The links are shown after a redirect, so that reloading them makes, cancels and emails nothing."""
    sent = links.send_links(members=members.filter(is_active=True), site=site_address(request))
    request.session["password_links"] = [
        (link.member.pk, link.emailed, link.failure, link.url, link.mail and link.mail.pk) for link in sent
    ]
    for member in members.filter(is_active=False):
        messages.warning(request, _("%(name)s is not active, so has no link.") % {"name": member})
    return redirect("admin:clubhouse_member_links")


def links_last_made(request: HttpRequest) -> list[links.PasswordLink]:
    """Each with its email as it stands now. Those that the admin must hand over come first."""
    # A session from an earlier release has no mail's id, and perhaps no address.
    stored = {pk: [*rest, None, None][:4] for pk, *rest in request.session.get("password_links", [])}
    mails = QueuedMail.objects.in_bulk([mail_id for *_rest, mail_id in stored.values() if mail_id])
    shown = []
    for member in Member.objects.active().filter(pk__in=stored).order_by("surname_key", "pk"):
        emailed, failure, url, mail_id = stored[member.pk]
        link = links.PasswordLink(member, url or site_address(request) + links.path_for(member), emailed, failure)
        if mail := mails.get(mail_id):
            link.mail, link.emailed = mail, mail.status == MailStatus.SENT
            link.failure = mail.cause if mail.status == MailStatus.FAILED else ""
        shown.append(link)
    return sorted(shown, key=lambda link: (not link.failure, link.emailed or link.mail is not None))
