"""Who a typed name and password belong to."""

from typing import Any

from axes.utils import reset as reset_throttle
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest

from clubhouse.models import Member
from clubhouse.rules.names import fold

BACKEND = "clubhouse.signin.MemberBackend"
# Each costs a password hash, so a name or an address shared by a crowd is not tried on them all.
MOST_CANDIDATES = 6


class MemberBackend(ModelBackend):
    """Sign in by sign-in name, email or full name. Where two share one, the password tells them apart."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> Member | None:
        if not username or password is None:
            return None
        known = Member.objects.known_as(username).exclude(password__startswith="!")
        candidates = list(known[:MOST_CANDIDATES])
        if not candidates:
            make_password(password)  # An unknown name must take as long as a wrong password.
        matches = [member for member in candidates if member.check_password(password)]
        if len(matches) > 1:
            matches = [member for member in matches if member.username == fold(username)]
        return matches[0] if matches else None


def signs_in(member: Member) -> bool:
    return member.is_active and member.has_usable_password()


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Every spelling that signs in as one name counts against the same limit."""
    return fold((credentials or request.POST).get("username") or "")


def throttled_names_of(member: Member) -> set[str]:
    """Each name that signs them in, as the throttle counts it."""
    return {fold(name) for name in (member.username, member.name, member.email) if name}


def forget_failures(member: Member, address: str | None) -> None:
    """After a sign-in from this address. The throttle itself forgets only the failures under the sign-in name.

    Failures under a name or an email that somebody else also signs in by stay, or one could go on guessing at the
    other's password between sign-ins of their own. Whoever asks to join can give any email.
    """
    others = Member.objects.exclude(pk=member.pk).exclude(password__startswith="!")
    for name in throttled_names_of(member):
        if name == fold(member.username) or not others.known_as(name).exists():
            reset_throttle(ip=address, username=name)
