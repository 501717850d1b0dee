"""Asking for a sign-in. Nothing here reads the members, so no answer can say who is one."""

import secrets
from decimal import Decimal

from django.contrib.auth.hashers import check_password, make_password
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import JoinRequest
from clubhouse.rules.names import fold
from clubhouse.services.joining.link import locked_link, opens_joining
from clubhouse.services.joining.notices import tell_admins_of_request
from clubhouse.signin import MOST_CANDIDATES

MOST_WAITING = 300
# Each request is a try at a password that the sign-in throttle does not count, so these also limit guessing.
MOST_WAITING_OF_ONE_NAME = 3
MOST_WAITING_OF_ONE_EMAIL = 6


def request_made_with(typed: str, password: str) -> JoinRequest | None:
    """The latest request under this name or email that has this password."""
    key = fold(typed)
    theirs = JoinRequest.objects.kept().filter(Q(name_key=key) | Q(email__iexact=key)).select_related("member")
    latest = theirs.order_by("-pk")[:MOST_CANDIDATES] if key else []
    return next((each for each in latest if check_password(password, each.password)), None)


def ask_to_join(
    *, key: str, name: str, password: str, email: str = "", starting_handicap: Decimal | None = None, note: str = ""
) -> tuple[JoinRequest, bool]:
    """Returns the request, and whether it is new. The same name and password again is the same request."""
    # Hashing is slow, so it is done before the lock is taken.
    earlier = request_made_with(name, password)
    request = JoinRequest(
        name=name, email=email, starting_handicap=starting_handicap, note=note, password=make_password(password)
    )
    with transaction.atomic():
        locked_link()
        if not opens_joining(key):
            raise Refusal(_("This link has just been switched off. Ask the club for the new one."))
        waiting = list(JoinRequest.objects.waiting())
        # This comes first, so that once there is no room a right password is answered as a wrong one is.
        _require_room(request, waiting)
        if earlier and (earlier.is_waiting or earlier.password_works):
            return earlier, False
        request.code = _code_other_than({each.code for each in waiting})
        request.save()
        tell_admins_of_request()
    return request, True


def _require_room(request: JoinRequest, waiting: list[JoinRequest]) -> None:
    if len(waiting) >= MOST_WAITING:
        raise Refusal(_("Too many requests are waiting. Tell one of the club's admins, and try again later."))
    if [each.name_key for each in waiting].count(fold(request.name)) >= MOST_WAITING_OF_ONE_NAME:
        problem = _("Several requests in this name are already waiting. Ask one of the club's admins to answer them.")
        raise Refusal(Problem(problem, "name"))
    if request.email and [fold(each.email) for each in waiting].count(fold(request.email)) >= MOST_WAITING_OF_ONE_EMAIL:
        problem = _("Several requests with this email are already waiting. Leave it out, or ask again later.")
        raise Refusal(Problem(problem, "email"))


def _code_other_than(taken: set[str]) -> str:
    return secrets.choice([code for code in map(str, range(1000, 10000)) if code not in taken])
