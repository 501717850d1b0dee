"""Registering a round before play."""

from datetime import timedelta

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.wording.dates import day_name
from handicaps.forms.markers import RegistrationForm
from handicaps.models import Registration
from handicaps.services.markers.registering import cancel_registration, register_round
from handicaps.working.markers import verdict_in_words

# How long one that is settled stays on its golfer's page.
_SHOWN_FOR = timedelta(days=30)


def register(request: Request) -> HttpResponse:
    member, today = request.user, request.club.today()
    form = RegistrationForm(posted(request), member=member, today=today)
    if form.is_valid():
        with refusals_on(form):
            day, course = form.cleaned_data["date"], form.cleaned_data["course"]
            registration, is_new = register_round(member=member, day=day, course=course, by=member)
            facts = {"course": registration.place, "day": day_name(day, "weekday")}
            if is_new:
                messages.success(request, _("Your round is registered: %(course)s, %(day)s.") % facts)
            else:
                messages.info(
                    request, _("Nothing changed, because it is registered already: %(course)s, %(day)s.") % facts
                )
            return redirect("home")
    own = Registration.objects.filter(member=member, cancelled_at=None).for_listing().order_by("-day", "-id")
    shown = own.filter(Q(day__gte=today - _SHOWN_FOR) | Q(round=None, verdict=""))
    registrations = [(each, verdict_in_words(each.verdict, each.reason)) for each in shown]
    context = {"form": form, "registrations": registrations, "today": today}
    return render(request, "handicaps/markers/register.html", context)


@require_POST
def cancel(request: Request, registration_id: int) -> HttpResponse:
    get_object_or_404(Registration, pk=registration_id)
    with refusals_said(request):
        if cancel_registration(registration_id=registration_id, by=request.user):
            messages.success(request, _("The registration is cancelled."))
        else:
            messages.info(request, _("Nothing changed, because the registration was already cancelled."))
    return redirect("register-round")
