"""Rounds to sign and registrations, for the home page. A club that asks for neither makes no query here."""

from collections.abc import Iterator
from datetime import date

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency
from clubhouse.wording.dates import nearby_day
from handicaps.models import Attestation, Registration
from handicaps.working.marker_notices import next_step, request_to_return


def home_items(request: Request) -> Iterator[HomeItem]:
    club, today = request.club, request.club.today()
    if club.marker_rule:
        yield from _unsigned(request, today)
    if club.registration_rule:
        yield from _registrations(request, today)
    if club.uses_markers and request.user.is_committee:
        yield from _for_committee(request, today)


def _unsigned(request: Request, today: date) -> Iterator[HomeItem]:
    to_sign = Q(marker=request.user, answer="")
    to_see_to = Q(round__member=request.user) & (Q(marker=None) | ~Q(answer=""))
    waiting = Attestation.objects.outstanding().unsigned().filter(to_sign | to_see_to)
    # Usually none waits, and this is much the quicker query to make.
    for each in waiting.for_listing() if waiting.exists() else ():
        played, step = each.round, next_step(each)
        detail = f"{nearby_day(played.played_on, today)} · {played.place}"
        yield HomeItem(Urgency.WAITING, played.played_on, step.title, step.address, detail)


def _registrations(request: Request, today: date) -> Iterator[HomeItem]:
    for each in Registration.objects.open().filter(member=request.user).select_related("course"):
        detail = f"{nearby_day(each.day, today)} · {each.place}"
        if each.day < today:
            step = request_to_return(each)
            yield HomeItem(Urgency.WAITING, each.day, step.title, step.address, detail)
        elif not each.is_from_card:
            # A card that is in play has its own place on the page.
            yield HomeItem(Urgency.NEXT, each.day, _("Your registered round"), reverse("register-round"), detail)


def _for_committee(request: Request, today: date) -> Iterator[HomeItem]:
    """Most of today's rounds will be signed by the evening, so they are not counted yet."""
    overdue = Q(round__played_on__lt=today) | Q(answer=Attestation.Answer.NOT_RIGHT) | Q(is_unregistered=True)
    count = Attestation.objects.outstanding().filter(overdue).count()
    if request.club.registration_rule:
        count += Registration.objects.unreturned(today).count()
    if count:
        title = ngettext("%(count)s round to check", "%(count)s rounds to check", count) % {"count": count}
        yield HomeItem(
            Urgency.WAITING, None, title, reverse("rounds-to-check"), _("Unsigned, unregistered or not returned")
        )
