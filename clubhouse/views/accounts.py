from typing import Any

from axes.helpers import get_client_ip_address
from axes.utils import reset as reset_throttle
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _

from clubhouse import registry
from clubhouse.forms.accounts import ChangePasswordForm, ChoosePasswordForm, ForgottenForm, SignInForm
from clubhouse.mail.state import server_is_down
from clubhouse.models import Member
from clubhouse.pages.navigation import navigation
from clubhouse.pages.requests import Request, address_to_email, posted
from clubhouse.services import links
from clubhouse.signin import BACKEND, forget_failures, throttled_names_of


class SignIn(auth_views.LoginView):
    template_name = "clubhouse/accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=not Member.objects.admins().exists(), **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        forget_failures(form.get_user(), get_client_ip_address(self.request))
        return super().form_valid(form)


class ChoosePassword(auth_views.PasswordResetConfirmView):
    template_name = "clubhouse/accounts/choose_password.html"
    success_url = reverse_lazy("home")
    form_class = ChoosePasswordForm
    token_generator = links.tokens
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def get_user(self, uidb64: str) -> Any:
        member = super().get_user(uidb64)
        return member if member and member.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        member = form.user
        for name in throttled_names_of(member):
            reset_throttle(username=name)
        words = _("Your password is saved. Your sign-in name is %(username)s.")
        messages.success(self.request, words % {"username": member.username})
        return super().form_valid(form)


@login_not_required
def forgotten_password(request: Request) -> HttpResponse:
    form = ForgottenForm(posted(request))
    if links.can_email() and form.is_valid():
        links.request_reset(typed=form.cleaned_data["name"], site=address_to_email(request))
        # Every name gets the same answer, so that the page does not say who is a member.
        if server_is_down():
            words = _(
                "The site cannot send email just now. If the club has an email address for you, a link is queued, "
                "and will go when it can. To get in sooner, ask one of the club's admins for a link."
            )
            messages.warning(request, words)
        else:
            words = _(
                "If the club has an email address for you, a link is queued to be sent, unless you were sent one in "
                "the last few minutes. If none comes, look in your junk mail, or ask one of the club's admins."
            )
            messages.success(request, words)
        return redirect("sign-in")
    context = {"form": form, "can_email": links.can_email(), "is_mail_down": server_is_down()}
    return render(request, "clubhouse/accounts/forgotten.html", context)


def account(request: Request) -> HttpResponse:
    _in_the_bar, overflow = navigation(request.club)
    more = registry.in_use(registry.more_links, request.club)
    offered = [link for link in [*overflow, *more] if link.offered_to(request.user)]
    return render(request, "clubhouse/accounts/account.html", {"links": offered})


def change_password(request: Request) -> HttpResponse:
    form = ChangePasswordForm(request.user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed."))
        return redirect("account")
    return render(request, "clubhouse/accounts/change_password.html", {"form": form})
