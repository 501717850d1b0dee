"""Why a mail has not gone, and what an admin can do about it."""

import smtplib
from enum import StrEnum, auto

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

LONGEST_REPLY = 300


class Trouble(StrEnum):
    # These are mended in the site's settings, or by the mail provider.
    NO_SERVER = auto()
    NO_SITE_ADDRESS = auto()
    UNREACHABLE = auto()
    UNTRUSTED = auto()
    UNSUPPORTED = auto()
    LOGIN_REFUSED = auto()
    SENDER_REFUSED = auto()
    SENDER_UNUSABLE = auto()
    SERVICE_REFUSED = auto()
    # These may pass by themselves.
    HUNG_UP = auto()
    SILENT = auto()
    PUT_OFF = auto()
    # After these the mail is given up.
    ADDRESS_REFUSED = auto()
    ADDRESS_UNUSABLE = auto()
    MAIL_REFUSED = auto()
    TOO_LATE = auto()
    FAULT = auto()

    @property
    def is_final(self) -> bool:
        return self.is_with_address or self in (Trouble.MAIL_REFUSED, Trouble.TOO_LATE, Trouble.FAULT)

    @property
    def is_with_address(self) -> bool:
        return self in (Trouble.ADDRESS_REFUSED, Trouble.ADDRESS_UNUSABLE)


class MailFailure(smtplib.SMTPException):
    """Its text is for an admin. Like all of smtplib's errors, it is an `OSError`."""

    def __init__(self, trouble: Trouble, reply: str = "") -> None:
        self.trouble = trouble
        self.reply = " ".join(reply.replace("\0", "").split())[:LONGEST_REPLY]
        super().__init__(f"{cause_in_words(trouble, self.reply)} {advice_in_words(trouble)}")


_CAUSES = {
    Trouble.NO_SERVER: gettext_lazy("The site has no mail server set."),
    Trouble.NO_SITE_ADDRESS: gettext_lazy("The site does not know its own address, which the links in an email need."),
    Trouble.UNREACHABLE: gettext_lazy("The mail server cannot be reached."),
    Trouble.UNTRUSTED: gettext_lazy("The mail server's certificate is not trusted."),
    Trouble.UNSUPPORTED: gettext_lazy("The mail server does not offer the encryption or login that the site asks for."),
    Trouble.LOGIN_REFUSED: gettext_lazy("The mail server refused the site's name and password."),
    Trouble.SENDER_REFUSED: gettext_lazy("The mail server refused the address that the site sends from."),
    Trouble.SENDER_UNUSABLE: gettext_lazy("The address that the site sends from is not one email address."),
    Trouble.SERVICE_REFUSED: gettext_lazy("The mail server is taking no mail from the site."),
    Trouble.HUNG_UP: gettext_lazy("The mail server hung up."),
    Trouble.SILENT: gettext_lazy("The mail server stopped answering."),
    Trouble.PUT_OFF: gettext_lazy("The mail server asked the site to try later."),
    Trouble.ADDRESS_REFUSED: gettext_lazy("The mail server refused this address."),
    Trouble.ADDRESS_UNUSABLE: gettext_lazy("This is not an address that email can be sent to."),
    Trouble.MAIL_REFUSED: gettext_lazy("The mail server refused this email."),
    Trouble.TOO_LATE: gettext_lazy("It waited too long to be worth sending."),
    Trouble.FAULT: gettext_lazy("It met a fault in Clubhouse."),
}

_CHECK_THE_SERVER = gettext_lazy(
    "If this goes on, check the server and port in CLUBHOUSE_SMTP_URL, and ask the mail provider whether it is down."
)
_MEND_THE_ADDRESS = gettext_lazy("Ask the member for their address, mend it, and try again.")
_ADVICE = {
    Trouble.NO_SERVER: gettext_lazy("Set CLUBHOUSE_SMTP_URL, and start the site again."),
    Trouble.NO_SITE_ADDRESS: gettext_lazy("Set CLUBHOUSE_URL, and start the site again."),
    Trouble.UNREACHABLE: _CHECK_THE_SERVER,
    Trouble.UNTRUSTED: gettext_lazy("Check that CLUBHOUSE_SMTP_URL names the server exactly as its provider does."),
    Trouble.UNSUPPORTED: gettext_lazy(
        "Check CLUBHOUSE_SMTP_URL. It usually begins smtp:// for port 587, and smtps:// for port 465."
    ),
    Trouble.LOGIN_REFUSED: gettext_lazy("Correct the login in CLUBHOUSE_SMTP_URL, and start the site again."),
    Trouble.SENDER_REFUSED: gettext_lazy(
        "Set CLUBHOUSE_MAIL_FROM to an address that the mail account may use, and start the site again."
    ),
    Trouble.SENDER_UNUSABLE: gettext_lazy("Correct CLUBHOUSE_MAIL_FROM, and start the site again."),
    Trouble.SERVICE_REFUSED: gettext_lazy(
        "Check that CLUBHOUSE_SMTP_URL has a name and password, and that the mail account is within its limits."
    ),
    Trouble.HUNG_UP: _CHECK_THE_SERVER,
    Trouble.SILENT: _CHECK_THE_SERVER,
    Trouble.PUT_OFF: gettext_lazy("The member's mailbox may be full, or the mail account may be at its limit."),
    Trouble.ADDRESS_REFUSED: _MEND_THE_ADDRESS,
    Trouble.ADDRESS_UNUSABLE: _MEND_THE_ADDRESS,
    Trouble.MAIL_REFUSED: gettext_lazy("Ask the mail provider why, and then try again."),
    Trouble.TOO_LATE: gettext_lazy("If it still matters, tell the member another way."),
    Trouble.FAULT: gettext_lazy("The site's log has the details."),
}


def cause_in_words(trouble: str, reply: str = "") -> str:
    """Whole sentences. `reply` is what the mail server or the network said, which cannot be translated."""
    cause = str(_CAUSES[Trouble(trouble)])
    if reply:
        return _("%(cause)s The answer was “%(reply)s”.") % {"cause": cause, "reply": reply.rstrip(".")}
    return cause


def advice_in_words(trouble: str) -> str:
    return str(_ADVICE[Trouble(trouble)])
