"""What somebody sees who has the join link and no sign-in."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubhouse.forms.joining import JoinForm
from clubhouse.models import JoinRequest
from clubhouse.models.joining import DAYS_KEPT
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.joining.asking import ask_to_join
from clubhouse.services.joining.link import opens_joining


@login_not_required
@never_cache
def join(request: Request, key: str) -> HttpResponse:
    if not opens_joining(key):
        return render(request, "clubhouse/joining/link_off.html", status=404)
    form = JoinForm(posted(request), plays_golf=request.club.plays_golf)
    if form.is_valid():
        with refusals_on(form):
            asked, is_new = ask_to_join(key=key, **form.answers())
            if not is_new:
                messages.info(request, _("You had already asked, so this is the request that you made before."))
            return redirect(asked)
    return render(request, "clubhouse/joining/join.html", {"form": form})


@login_not_required
@never_cache
def progress(request: Request, key: str) -> HttpResponse:
    asked = JoinRequest.objects.kept().filter(key=key).select_related("member").first()
    context = {"asked": asked, "days": DAYS_KEPT}
    return render(request, "clubhouse/joining/progress.html", context, status=200 if asked else 404)
