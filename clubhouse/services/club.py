"""Setting a club up."""

import secrets
from decimal import Decimal

from django.db import transaction
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.identity.register import MemberRegister
from clubhouse.models import Club, Member, Role
from clubhouse.services.members import save_members


@transaction.atomic
def setup_key() -> str | None:
    """The key of the link that creates the first admin, or None once there is one."""
    if Member.objects.admins().exists():
        return None
    club, _created = Club.objects.select_for_update().get_or_create()
    if not club.setup_key:
        club.setup_key = secrets.token_urlsafe(24)
        club.save()
    return club.setup_key


def opens_setup(club: Club, key: str) -> bool:
    return bool(club.setup_key) and constant_time_compare(club.setup_key, key) and not Member.objects.admins().exists()


@transaction.atomic
def set_up_club(
    *,
    key: str,
    club_name: str,
    time_zone: str,
    name: str,
    email: str,
    password: str,
    plays_golf: bool = True,
    plays_chess: bool = True,
    starting_handicap: Decimal | None = None,
) -> Member:
    club = Club.objects.select_for_update().get()
    if not opens_setup(club, key):
        raise Refusal(_("This club has already been set up."))
    club.name, club.time_zone, club.setup_key = club_name, time_zone, ""
    club.plays_golf, club.plays_chess = plays_golf, plays_chess
    club.save()

    # A secretary who imported the member list first is already on it.
    namesakes = MemberRegister().called(name)
    admin = namesakes[0] if len(namesakes) == 1 else Member(name=name)
    admin.role, admin.is_active, admin.email = Role.ADMIN, True, email or admin.email
    if starting_handicap is not None:
        admin.starting_handicap = starting_handicap
    admin.set_password(password)
    save_members([admin])
    return admin
