"""Making, replacing and switching off the join link."""

from django.db import transaction
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from clubhouse.models import JoinLink, Member
from clubhouse.models.joining import new_key
from clubhouse.services.members import require_admin
from clubhouse.submissions.stale_edits import fingerprint, require_unchanged


def opens_joining(key: str) -> bool:
    current = JoinLink.current_key()
    return bool(current) and constant_time_compare(current, key)


def locked_link() -> JoinLink:
    return JoinLink.objects.select_for_update().get_or_create()[0]


@transaction.atomic
def set_join_link(*, on: bool, by: Member, seen: str | None = None) -> bool:
    """Make a new link, or have none. Returns whether an earlier link has stopped working.

    `seen` is the fingerprint of the key that the admin saw, so that they do not end one that another has just posted.
    """
    require_admin(by)
    link = locked_link()
    changed = _("Another admin changed the link while you had this page open, so nothing was changed.")
    require_unchanged(seen=seen, now=fingerprint(link.key), message=changed)
    had_one = bool(link.key)
    link.key = new_key() if on else ""
    link.save()
    return had_one
