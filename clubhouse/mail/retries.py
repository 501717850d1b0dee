"""When a mail that has not gone is tried again, and when it is given up."""

from datetime import datetime, timedelta

from django.db.models import Min, Q
from django.utils import timezone

from clubhouse.mail.models import MailStatus, Outage, QueuedMail
from clubhouse.mail.troubles import MailFailure, Trouble

# RFC 5321 asks for four or five days, which also sees out a long weekend.
TRIED_FOR = timedelta(days=4)
_LONGEST_WAIT = timedelta(hours=1)
_FIRST_WAITS = [timedelta(seconds=seconds) for seconds in (5, 15, 30, 60, 120, 300, 600, 1800)]


def _wait_after(earlier_tries: int) -> timedelta:
    return _FIRST_WAITS[earlier_tries] if earlier_tries < len(_FIRST_WAITS) else _LONGEST_WAIT


def note_failure(mail: QueuedMail, failure: MailFailure) -> None:
    now = timezone.now()
    if failure.trouble.is_final:
        outcome = {"status": MailStatus.FAILED, "finished_at": now}
    else:
        outcome = {"next_try_at": now + _wait_after(mail.tries)}
    QueuedMail.objects.filter(pk=mail.pk).update(
        tries=mail.tries + 1, address=mail.member.email, trouble=failure.trouble, reply=failure.reply, **outcome
    )


def note_outage(failure: MailFailure, *, while_connecting: bool) -> None:
    now = timezone.now()
    # If the server has not been tried for long, as with nothing to send, this is a new one.
    Outage.objects.filter(next_try_at__lt=now - _LONGEST_WAIT).delete()
    outage = Outage.objects.first() or Outage(began_at=now)
    outage.next_try_at = now + _wait_after(outage.tries)
    outage.tries += 1
    outage.trouble, outage.while_connecting = failure.trouble, while_connecting
    # An answer to one mail may name its member, and anonymising does not look here.
    outage.reply = failure.reply if while_connecting else ""
    outage.save()


def give_up_on_old_mail() -> None:
    """Each keeps the reason that it was held up. One that met no trouble, as when the site was off, may still go."""
    now = timezone.now()
    outage = Outage.objects.first()
    tried_enough = Q(due_at__lte=now - TRIED_FOR)
    if outage is None:
        tried_enough &= ~Q(trouble="")
    old = QueuedMail.objects.waiting().filter(Q(stale_at__lte=now) | tried_enough)
    # Reading first spares SQLite's write lock.
    if old.exists():
        given_up = {"status": MailStatus.FAILED, "finished_at": now}
        old.exclude(trouble="").update(**given_up)
        old.update(
            trouble=outage.trouble if outage else Trouble.TOO_LATE, reply=outage.reply if outage else "", **given_up
        )


def next_try_at() -> datetime | None:
    soonest: datetime | None = QueuedMail.objects.waiting().aggregate(at=Min("next_try_at"))["at"]
    if soonest and (outage := Outage.objects.first()):
        return max(soonest, outage.next_try_at)
    return soonest
