"""Making invitation links, from admin or from a member's page."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from clubhouse.models import Member
from clubhouse.pages.requests import site_address
from clubhouse.services import links


def make_and_show_links(request: HttpRequest, members: QuerySet[Member]) -> HttpResponse:
    """The links are shown after a redirect, so that reloading them makes, cancels and emails nothing."""
    sent = links.send_links(members=members.filter(is_active=True), site=site_address(request))
    request.session["password_links"] = [(link.member.pk, link.emailed, link.failure, link.url) for link in sent]
    for member in members.filter(is_active=False):
        messages.warning(request, _("%(name)s is not active, so has no link.") % {"name": member})
    return redirect("admin:clubhouse_member_links")
