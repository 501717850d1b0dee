"""The reminder on an admin's home page about courses that want completing."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Tee
from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency


def home_items(request: Request) -> list[HomeItem]:
    if not request.user.is_admin:
        return []
    tees = list(Tee.objects.wanting_a_rating().select_related("course"))
    if not tees:
        return []
    if len(tees) == 1:
        title = _("%(course)s needs a rating") % {"course": tees[0].course}
        address = reverse("admin:clubhouse_tee_change", args=[tees[0].pk])
    else:
        title = ngettext("%(count)s tee needs a rating", "%(count)s tees need a rating", len(tees))
        title %= {"count": len(tees)}
        address = reverse("admin:clubhouse_course_changelist", query={"rating": "none"})
    detail = _("Until then, games there do not count for handicaps.")
    return [HomeItem(Urgency.WAITING, request.club.today(), title, address, detail)]
