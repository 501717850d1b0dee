from django.http import HttpResponse
from django.shortcuts import render

from clubhouse import registry
from clubhouse.pages.my_day import arrange
from clubhouse.pages.requests import Request
from clubhouse.services.notices.reading import unread_count
from clubhouse.views.get_started import first_steps


def home(request: Request) -> HttpResponse:
    sources = registry.in_use(registry.home_sources, request.club)
    panels = registry.in_use(registry.home_panels, request.club)
    actions = registry.in_use(registry.home_actions, request.club)
    context = {
        "day": arrange(item for source in sources for item in source.items(request)),
        "actions": sorted(
            (link for link in actions if link.offered_to(request.user)), key=lambda link: not link.is_main
        ),
        "unread": unread_count(request.user, request.club),
        "get_started": first_steps(request),
        "panels": [(panel.template, panel.context(request)) for panel in panels],
    }
    return render(request, "clubhouse/home.html", context)
