from typing import Any

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.views.decorators.vary import vary_on_headers

from clubhouse import registry
from clubhouse.models import Member
from clubhouse.pages.parameters import member_or_404, page_of
from clubhouse.pages.password_links import make_and_show_links
from clubhouse.pages.requests import Request
from clubhouse.pages.sorting import Sorting
from clubhouse.services import links
from clubhouse.services.members import require_admin


@vary_on_headers("HX-Request")
def member_list(request: Request) -> HttpResponse:
    columns = registry.in_use(registry.member_columns, request.club)
    orders: dict[str, tuple[str | Promise, Any]] = {
        "surname": (_("Surname"), F("surname_key")),
        "name": (_("First name"), F("name_key")),
        **{column.key: (column.label, column.order.asc(nulls_last=True)) for column in columns},
        "entry": (_("Order of entry"), F("id")),
    }
    sorting = Sorting.of(request, orders)
    search = request.GET.get("q", "")[:100]
    former = request.GET.get("former") == "1"
    members = (
        Member.objects.filter(is_active=not former)
        .matching(search)
        .with_namesakes()
        .select_related(*(column.related for column in columns))
        .order_by(sorting.order, "surname_key", "id")
    )
    page = page_of(request, members)
    for column in columns:
        if column.read_more:
            column.read_more(list(page), request.club.today())
    context = {
        "page": page,
        "columns": columns,
        "sorting": sorting,
        "search": search,
        "former": former,
    }
    template = "clubhouse/partials/member_table.html" if request.htmx else "clubhouse/members.html"
    return render(request, template, context)


def member(request: Request, member_id: int) -> HttpResponse:
    """A member's page is the first of the sections that the apps have registered."""
    get_object_or_404(Member, pk=member_id)
    sections = registry.in_use(registry.member_sections, request.club)
    return redirect(sections[0].route, member_id) if sections else redirect("members")


def invite(request: Request, member_id: int) -> HttpResponse:
    """Says what making a link will do, since it cancels any earlier one and may send an email."""
    require_admin(request.user)
    invited = member_or_404(member_id)
    if request.method == "POST":
        return make_and_show_links(request, Member.objects.filter(pk=invited.pk))
    by_email = links.can_email() and bool(invited.email) and not links.who_stopped_all_email([invited])
    context = {"member": invited, "days": links.valid_days(), "by_email": by_email}
    return render(request, "clubhouse/invite.html", context)
