"""From a letter to the message that is sent. Whatever people typed stays text, in a header and in the body."""

import re
from email.charset import QP, Charset
from email.header import Header
from email.policy import compat32
from email.utils import format_datetime, formataddr, parseaddr
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.mail.message import sanitize_address
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.encoding import punycode
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from clubhouse.mail.models import QueuedMail
from clubhouse.mail.troubles import MailFailure, Trouble
from clubhouse.registry.mail import Letter

_LONGEST_SUBJECT = 300
# RFC 5322's limit. At the usual 78, the unsubscribe address would be moved to a line of its own.
_LONGEST_LINE = 998
# All but the tab and the line feed.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUOTED_PRINTABLE = Charset("utf-8")
_QUOTED_PRINTABLE.body_encoding = QP


class _Message(EmailMessage):
    addressee = ""

    def message(self) -> Any:
        message = super().message()
        message.policy = compat32.clone(max_line_length=_LONGEST_LINE)
        if not _is_plain(subject := str(self.subject)):
            message.replace_header("Subject", _encoded(subject, "Subject"))
        message.replace_header("To", _with_name(self.addressee, self.to[0]))
        if not self.body.isascii():
            # Django would send eight bits, without asking whether the server takes them.
            del message["Content-Transfer-Encoding"]
            message.set_payload(self.body, _QUOTED_PRINTABLE)
        return message


def message_for(mail: QueuedMail, letter: Letter) -> EmailMessage:
    address = _usable(mail.member.email)
    if not address:
        raise MailFailure(Trouble.ADDRESS_UNUSABLE)
    unsubscribe_url = _in_ascii(mail.site) + letter.unsubscribe_path
    last_line = _("To unsubscribe, open this link:")
    message = _Message(
        subject=_cut(_one_line(letter.subject)),
        body=f"{_lines(letter.body)}\n\n-- \n{last_line}\n{unsubscribe_url}\n",
        to=[address],
        headers={
            "Date": format_datetime(timezone.localtime()),
            "Message-ID": f"<{mail.token.hex}@{sender_address().rpartition('@')[2]}>",
            # RFC 3834: an out-of-office reply is not wanted.
            "Auto-Submitted": "auto-generated",
            # RFC 2369 and RFC 8058.
            "List-Unsubscribe": f"<{unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )
    message.addressee = _one_line(mail.member.name)
    # Whatever cannot be written is found here, as this mail's own fault, and not half way through sending.
    if sender_address():
        message.message().as_bytes()
    return message


def sender_address() -> str:
    """With no name, or empty if `CLUBHOUSE_MAIL_FROM` is not one address."""
    try:
        return parseaddr(sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8").replace("\n", ""))[1]
    except ValueError:
        return ""


def _usable(address: str) -> str:
    """As SMTP spells it, or empty if it cannot."""
    try:
        validate_email(address)
        return sanitize_address(address, "utf-8") if address.rpartition("@")[0].isascii() else ""
    except (ValidationError, ValueError):
        return ""


def _in_ascii(site: str) -> str:
    """A header cannot hold a host name in another alphabet."""
    parts = urlsplit(site)
    if site.isascii() or not parts.hostname:
        return site
    return site.replace(parts.hostname, punycode(parts.hostname))


def _one_line(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("", " ".join(text.split()))


def _lines(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("", "\n".join(text.splitlines())).strip("\n")


def _cut(subject: str) -> str:
    return Truncator(subject).chars(_LONGEST_SUBJECT) if len(subject) > _LONGEST_SUBJECT else subject


def _is_plain(text: str) -> bool:
    """A mail program would decode whatever looks like one of RFC 2047's encoded words."""
    return text.isascii() and "=?" not in text


def _encoded(text: str, header: str) -> str:
    return Header(text, "utf-8", maxlinelen=76, header_name=header).encode()


def _with_name(name: str, address: str) -> str:
    if _is_plain(name):
        return formataddr((name, address))
    return f"{_encoded(name, 'To')}\n <{address}>"
