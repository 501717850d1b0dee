"""What an admin does with the mail queue."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.errors import Refusal
from clubhouse.mail.models import MailStatus, QueuedMail
from clubhouse.mail.queue import has_mail_server, queue_mail
from clubhouse.mail.sender import wake_sender
from clubhouse.models import Club, Member
from clubhouse.registry.mail import Letter, MailKind
from clubhouse.services.members import require_admin
from clubhouse.services.notices.unsubscribing import unsubscribe_path


@transaction.atomic
def try_again(*, mails: QuerySet[QueuedMail], by: Member) -> int:
    """Says how many will be tried. It leaves those that have been sent, are not due yet, or have gone stale."""
    require_admin(by)
    _require_mail_server()
    now = timezone.now()
    worth_trying = mails.filter(due_at__lte=now, stale_at__gt=now)
    count = worth_trying.filter(status=MailStatus.WAITING).update(next_try_at=now)
    count += worth_trying.filter(status=MailStatus.FAILED).update(
        status=MailStatus.WAITING, due_at=now, next_try_at=now, finished_at=None, tries=0, trouble="", reply=""
    )
    if count:
        wake_sender(even_in_outage=True)
    return count


def discard(*, mails: QuerySet[QueuedMail], by: Member) -> int:
    """Says how many there were."""
    require_admin(by)
    count, _by_model = mails.exclude(status=MailStatus.SENT).delete()
    return count


def queue_test_mail(*, by: Member) -> None:
    require_admin(by)
    _require_mail_server()
    if not queue_mail(TEST_MAIL, [(by.pk, "")]):
        raise Refusal(_("The club has no email address for you. Add one to your details first."))


def _require_mail_server() -> None:
    if not has_mail_server():
        raise Refusal(_("The site has no mail server set, so nothing was queued."))


def _write_test_mail(mail: QueuedMail) -> Letter:
    subject = _("A test: %(club)s") % {"club": Club.current()}
    words = _("The club's site can send email. Check that this link opens it, on a phone too:")
    return Letter(subject, f"{words}\n\n{mail.site}/", unsubscribe_path(mail.member))


TEST_MAIL = MailKind("test", gettext_lazy("A test"), _write_test_mail, keeps_for=timedelta(days=1), is_urgent=True)
