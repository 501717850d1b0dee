"""Django's SMTP backend, with any letter allowed in the login and every failure sorted into a `Trouble`."""

import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp
from django.utils.translation import gettext as _

from clubhouse.mail.troubles import MailFailure, Trouble
from clubhouse.serving.logs import without_keys

_SEND_THE_NEXT_PART, _LOGGED_IN, _CLOSING, _LOGIN_NEEDED = 334, 235, 421, 530
_FIRST_FINAL_CODE = 500
# A server may scan a mail before it answers, and one that is given up on then is sent twice.
_TIMES_AS_LONG_FOR_DATA = 3
# Said of one mail, but true of all: the account may not send, or has sent its fill. 5.1.x is about the address.
_ABOUT_THE_ACCOUNT = re.compile(
    r"(?!5\.1\.).*(relay(ing)? (access )?(denied|not )|to relay|authentication (is )?required|sending (quota|limit)"
    r"|client host .*(rejected|blocked))",
    re.IGNORECASE | re.DOTALL,
)
# Postfix and Exim wait to be told who a mail is for, and only then say what they have against its sender.
_ABOUT_THE_SENDER = re.compile(r"sender (address rejected|verify failed)", re.IGNORECASE)
# RFC 3463's class for security and policy, which says nothing against the address.
_BY_POLICY = "5.7."


class _Smtp(smtplib.SMTP):
    def login(self, user: str, password: str, *, initial_response_ok: bool = True) -> tuple[int, bytes]:
        """smtplib can send only ASCII, though RFC 4616 has the name and password in UTF-8."""
        if (user + password).isascii():
            return super().login(user, password, initial_response_ok=initial_response_ok)
        self.ehlo_or_helo_if_needed()
        offered = self.esmtp_features.get("auth", "").upper().split()
        if "PLAIN" in offered:
            mechanism, parts = "PLAIN", [f"\0{user}\0{password}"]
        elif "LOGIN" in offered:
            mechanism, parts = "LOGIN", [user, password]
        else:
            raise smtplib.SMTPNotSupportedError(_("The server offers neither AUTH PLAIN nor AUTH LOGIN."))
        code, reply = self.docmd("AUTH", mechanism)
        for part in parts:
            if code == _SEND_THE_NEXT_PART:
                code, reply = self.docmd(b64encode(part.encode(errors="surrogateescape")).decode())
        if code != _LOGGED_IN:
            raise smtplib.SMTPAuthenticationError(code, reply)
        return code, reply

    def data(self, msg: Any) -> tuple[int, bytes]:
        if self.sock and self.timeout:
            self.sock.settimeout(_TIMES_AS_LONG_FOR_DATA * self.timeout)
        try:
            return super().data(msg)
        finally:
            if self.sock:
                self.sock.settimeout(self.timeout)


class _SmtpOverTls(_Smtp, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> Any:
        return _SmtpOverTls if self.use_ssl else _Smtp

    def open(self) -> bool | None:
        try:
            return super().open()
        # A host name with an empty or overlong part is a UnicodeError.
        except (OSError, UnicodeError) as error:
            raise _failure_to_connect(error) from error

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        try:
            return super().send_messages(email_messages)
        except MailFailure:
            raise
        except OSError as error:
            raise _failure_to_send(error) from error
        except ValueError as error:
            usable = all("@" in address for message in email_messages for address in message.recipients())
            raise MailFailure(Trouble.SENDER_UNUSABLE if usable else Trouble.ADDRESS_UNUSABLE, str(error)) from error

    def close(self) -> None:
        """By now the server has taken or refused each email, and a failed goodbye changes neither."""
        with suppress(OSError):
            super().close()


def _failure_to_connect(error: Exception) -> MailFailure:
    if isinstance(error, smtplib.SMTPResponseException):
        reply = _reply(error.smtp_code, error.smtp_error)
        if isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code >= _FIRST_FINAL_CODE:
            return MailFailure(Trouble.LOGIN_REFUSED, reply)
        return MailFailure(Trouble.SERVICE_REFUSED, reply)
    if isinstance(error, smtplib.SMTPServerDisconnected | TimeoutError):
        return _lost_connection(error)
    if isinstance(error, ssl.SSLCertVerificationError):
        return MailFailure(Trouble.UNTRUSTED, error.verify_message)
    cause = getattr(error, "strerror", None) or str(error)
    if isinstance(error, ssl.SSLError | smtplib.SMTPException):
        return MailFailure(Trouble.UNSUPPORTED, cause)
    return MailFailure(Trouble.UNREACHABLE, cause)


def _failure_to_send(error: OSError) -> MailFailure:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return _refusal(Trouble.ADDRESS_REFUSED, *next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPSenderRefused):
        return _refusal(Trouble.SENDER_REFUSED, error.smtp_code, error.smtp_error)
    if isinstance(error, smtplib.SMTPResponseException):
        return _refusal(Trouble.MAIL_REFUSED, error.smtp_code, error.smtp_error)
    return _lost_connection(error)


def _refusal(if_final: Trouble, code: int, text: bytes | str) -> MailFailure:
    reply = _reply(code, text)
    # smtplib gives -1 for an answer that has no code, after which the two sides are out of step.
    if code in (_CLOSING, -1):
        return MailFailure(Trouble.HUNG_UP, reply)
    words = reply.partition(" ")[2]
    if _ABOUT_THE_SENDER.search(words):
        return MailFailure(Trouble.SENDER_REFUSED, reply)
    if code < _FIRST_FINAL_CODE:
        return MailFailure(Trouble.PUT_OFF, reply)
    if code == _LOGIN_NEEDED or _ABOUT_THE_ACCOUNT.match(words):
        return MailFailure(Trouble.SERVICE_REFUSED, reply)
    if if_final is Trouble.ADDRESS_REFUSED and words.startswith(_BY_POLICY):
        return MailFailure(Trouble.MAIL_REFUSED, reply)
    return MailFailure(if_final, reply)


def _lost_connection(error: Exception) -> MailFailure:
    """smtplib reports a timeout as a disconnection."""
    timed_out = isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError)
    return MailFailure(Trouble.SILENT if timed_out else Trouble.HUNG_UP)


def _reply(code: int, text: bytes | str) -> str:
    """It is stored and shown, and a spam filter may quote the link that it objects to."""
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return without_keys(" ".join([str(code), *words.split()]))
