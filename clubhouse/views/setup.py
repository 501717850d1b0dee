from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubhouse import registry
from clubhouse.backups.restoring import has_club
from clubhouse.forms.club import SetupForm
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.club import opens_setup, set_up_club
from clubhouse.signin import BACKEND


@login_not_required
@never_cache
def setup(request: Request, key: str) -> HttpResponse:
    if not opens_setup(request.club, key):
        return render(request, "clubhouse/accounts/setup_used.html", status=404)
    form = SetupForm(posted(request))
    # Only golf has questions of its own. Another club's answers to them are neither checked nor saved.
    plays_golf = form.plays("golf")
    questions = [form_class(posted(request) if plays_golf else None) for form_class in registry.setup_questions]
    asked = questions if plays_golf else []
    if form.is_valid() and all(each.is_valid() for each in asked):
        with refusals_on(form):
            with transaction.atomic():
                admin = set_up_club(key=key, **form.answers())
                for each in asked:
                    each.save()
            login(request, admin, BACKEND)
            words = _("Your club is ready. Your sign-in name is %(username)s.")
            messages.success(request, words % {"username": admin.username})
            return redirect("home")
    context = {"form": form, "questions": questions, "key": key, "may_restore": not has_club()}
    return render(request, "clubhouse/accounts/setup.html", context)
