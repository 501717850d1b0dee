"""The job that sends the queue's mail, one at a time down one connection, with no lock held while the server talks.

A mail is marked as sent only after the server has taken it. So a kill loses none, and at worst one goes twice.
"""

import logging
from datetime import datetime

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django_tasks import task

from clubhouse import registry
from clubhouse.background.queues import is_queued_for
from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.mail import retries
from clubhouse.mail.messages import message_for, sender_address
from clubhouse.mail.models import MailStatus, Outage, QueuedMail
from clubhouse.mail.site_address import address_for_links
from clubhouse.mail.troubles import MailFailure, Trouble

# When so many mails in a row are held up, the fault is taken to be the server's, and the rest are left for later.
_MOST_HELD_UP_IN_A_ROW = 3

_log = logging.getLogger(__name__)


@task(queue_name="mail")
def send_waiting_mail(*, even_in_outage: bool = False) -> None:
    if even_in_outage or not Outage.objects.filter(next_try_at__gt=timezone.now()).exists():
        _send_what_is_due(must_connect=even_in_outage)
    # Only after a try, since the site may have been off, and the trouble mended meanwhile.
    retries.give_up_on_old_mail()
    if (next_try_at := retries.next_try_at()) and not is_queued_for(send_waiting_mail, next_try_at):
        send_waiting_mail.using(run_after=next_try_at).enqueue()


def wake_sender(*, at: datetime | None = None, even_in_outage: bool = False) -> None:
    """`even_in_outage` is for when somebody is waiting. The server is then tried even if there is nothing to send."""
    if at and at > timezone.now():
        send_waiting_mail.using(run_after=at).enqueue()
    elif even_in_outage:
        send_waiting_mail.enqueue(even_in_outage=True)
    else:
        send_waiting_mail.enqueue()


def _send_what_is_due(*, must_connect: bool) -> None:
    courier = _Courier()
    try:
        if must_connect:
            courier.connect()
        while mail_and_message := _next_message():
            courier.deliver(*mail_and_message)
        if courier.has_connected:
            Outage.objects.all().delete()
    except _ServerIsOut as out:
        _log.error("No mail can be sent: %s", out.failure)
        retries.note_outage(out.failure, while_connecting=out.while_connecting)
    finally:
        courier.hang_up()


def _next_message() -> tuple[QueuedMail, EmailMessage] | None:
    """The queue is read again for each, so that a password link goes ahead of a batch that has already begun."""
    while True:
        with keeping_members():
            now = timezone.now()
            due = QueuedMail.objects.waiting().filter(next_try_at__lte=now, stale_at__gt=now)
            mail = due.select_related("member").order_by("-is_urgent", "next_try_at", "pk").first()
            if mail is None:
                return None
            if message := _word_or_dismiss(mail):
                return mail, message


def _word_or_dismiss(mail: QueuedMail) -> EmailMessage | None:
    mail.site = address_for_links(queued_from=mail.site)
    kind = registry.mail_kinds.get(mail.kind)
    try:
        if kind and mail.member.is_active and mail.member.email and (letter := kind.write(mail)):
            if not mail.site:
                raise MailFailure(Trouble.NO_SITE_ADDRESS)
            return message_for(mail, letter)
        QueuedMail.objects.filter(pk=mail.pk).delete()
    except MailFailure as failure:
        retries.note_failure(mail, failure)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        # A fault in one sort of mail must not stop the others.
        _log.exception("Mail %s could not be worded", mail.pk)
        retries.note_failure(mail, MailFailure(Trouble.FAULT))
    return None


class _ServerIsOut(Exception):
    def __init__(self, failure: MailFailure, *, while_connecting: bool) -> None:
        self.failure, self.while_connecting = failure, while_connecting


class _Courier:
    """The connection to the mail server, which is made when it is first needed, and again after a drop."""

    def __init__(self) -> None:
        self.has_connected = False
        self._connection: BaseEmailBackend | None = None
        self._held_up_in_a_row = 0

    def connect(self) -> BaseEmailBackend:
        if self._connection is None:
            try:
                if not settings.EMAIL_HOST:
                    raise MailFailure(Trouble.NO_SERVER)
                if not sender_address():
                    raise MailFailure(Trouble.SENDER_UNUSABLE)
                self._connection = get_connection()
                self._connection.open()
            except MailFailure as failure:
                raise _ServerIsOut(failure, while_connecting=True) from failure
            self.has_connected = True
        return self._connection

    def hang_up(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def deliver(self, mail: QueuedMail, message: EmailMessage) -> None:
        try:
            self._send(message)
        except MailFailure as failure:
            _log.warning("Mail %s to member %s was not sent: %s", mail.pk, mail.member_id, failure.trouble)
            retries.note_failure(mail, failure)
            self._stop_if_server_is_at_fault(mail, failure)
        else:
            self._held_up_in_a_row = 0
            _note_sent(mail)

    def _send(self, message: EmailMessage) -> None:
        was_open = self._connection is not None
        try:
            self.connect().send_messages([message])
        except MailFailure as failure:
            if failure.trouble in (Trouble.HUNG_UP, Trouble.SILENT):
                self.hang_up()
            # Many servers take only so many mails on one connection.
            if not (was_open and failure.trouble is Trouble.HUNG_UP):
                raise
            self._send(message)

    def _stop_if_server_is_at_fault(self, mail: QueuedMail, failure: MailFailure) -> None:
        if failure.trouble.is_final:
            self._held_up_in_a_row = 0
        # A few full mailboxes come round together at each try, and say nothing of the server.
        elif not (failure.trouble is Trouble.PUT_OFF and mail.tries):
            self._held_up_in_a_row += 1
        if self._held_up_in_a_row >= _MOST_HELD_UP_IN_A_ROW:
            raise _ServerIsOut(failure, while_connecting=False)


@transaction.atomic
def _note_sent(mail: QueuedMail) -> None:
    registry.mail_kinds[mail.kind].after_sending(mail)
    QueuedMail.objects.filter(pk=mail.pk).update(
        status=MailStatus.SENT,
        finished_at=timezone.now(),
        tries=mail.tries + 1,
        address=mail.member.email,
        trouble="",
        reply="",
    )
    Outage.objects.all().delete()
