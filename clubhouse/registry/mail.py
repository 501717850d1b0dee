"""The sorts of email that the site sends. `clubhouse/mail/__init__.py` shows how to add one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.utils.functional import Promise

    from clubhouse.mail.models import QueuedMail


@dataclass(frozen=True)
class Letter:
    """The words of one email, as plain text. The sender makes them safe for a header, so they need no escaping.

    `unsubscribe_path` begins with "/". The sender puts it in the standard headers and in a last line of the body.
    """

    subject: str
    body: str
    unsubscribe_path: str


def _nothing(mail: QueuedMail) -> None:
    pass


@dataclass(frozen=True)
class MailKind:
    """`name` is stored in the queue, and `label` tells an admin what the mail was, as in "An invitation".

    `write` is called just before sending, for an active member who has an address. It reads `mail.member` and
    `mail.about`, begins its links with `mail.site`, and gives None if the mail is no longer wanted. It may be called
    more than once, so it changes nothing. `after_sending` may.

    A mail is not sent once it has been due for `keeps_for`. One that `is_urgent` has somebody waiting for it, and
    goes before the others.
    """

    name: str
    label: str | Promise
    write: Callable[[QueuedMail], Letter | None]
    keeps_for: timedelta = timedelta(days=7)
    is_urgent: bool = False
    after_sending: Callable[[QueuedMail], None] = _nothing
