from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.services.joining.asking import request_made_with
from clubhouse.signin import MemberBackend


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": gettext_lazy(
            "That name and password do not match. If you share a name or an email "
            "with another member, try your sign-in name."
        ),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = gettext_lazy("Name, email or sign-in name")

    def clean(self) -> dict[str, Any]:
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if name and password and (news := self._news_of_request_to_join(name, password)):
            raise forms.ValidationError(news)
        return super().clean()

    def _news_of_request_to_join(self, name: str, password: str) -> str:
        """The password of a request is not a wrong one, so it neither counts towards a lock nor clears the count."""
        if self.request is None or not AxesProxyHandler.is_allowed(self.request, {"username": name}):
            return ""
        asked = request_made_with(name, password)
        if asked is None or MemberBackend().authenticate(self.request, name, password):
            return ""
        if asked.is_waiting:
            words = _("Your request to join is still waiting for an admin to approve it. Its code is %(code)s.")
            return words % {"code": asked.code}
        if asked.is_declined:
            return _("Your request to join was not approved. Speak to one of the club's admins.")
        if asked.member and asked.password_works:
            words = _("The club has you as %(name)s. Sign in as %(username)s, with the same password.")
            return words % {"name": asked.member.name, "username": asked.member.username}
        return ""


class NewPasswordForm(forms.Form):
    """For somebody who is not a member yet."""

    password = forms.CharField(
        label=gettext_lazy("Choose a password"),
        strip=False,
        help_text=gettext_lazy("At least 8 characters."),
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        label=gettext_lazy("The password again"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if self.cleaned_data.get("password", again) != again:
            raise forms.ValidationError(_("The two passwords are different."))
        return again


class ForgottenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name, email or sign-in name"), max_length=254)


class ChoosePasswordForm(SetPasswordForm):
    def save(self, commit: bool = True) -> Any:
        """Django saves the whole member as it was read, which would undo what an admin has changed meanwhile."""
        member = super().save(commit=False)
        if commit:
            member.save(update_fields=["password"])
        return member


class ChangePasswordForm(PasswordChangeForm, ChoosePasswordForm):
    pass
