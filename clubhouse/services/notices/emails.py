"""A notice as an email. The queue holds only the notice's id, and it is worded at the moment of sending."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse import registry
from clubhouse.mail.models import QueuedMail
from clubhouse.mail.queue import drop_mail, has_mail_server, queue_mail
from clubhouse.models import Club, Notice
from clubhouse.registry.mail import Letter, MailKind
from clubhouse.registry.notices import TOPICS, Topic, Wording
from clubhouse.services.notices.choices import emailed_about
from clubhouse.services.notices.reading import notices_of
from clubhouse.services.notices.silence import is_emailing
from clubhouse.services.notices.unsubscribing import unsubscribe_path
from clubhouse.services.notices.words import in_words


def _write(mail: QueuedMail) -> Letter | None:
    """The notice may have ceased to hold while it waited, and the member may have unsubscribed."""
    club, member = Club.current(), mail.member
    worded = in_words(notices_of(member, club).filter(pk=mail.about))
    if not worded:
        return None
    [(notice, kind, wording)] = worded
    if not emailed_about(kind.topic, [member]):
        return None
    news = kind.email_text(notice, mail.site) if kind.email_text else _as_text(wording, mail.site)
    if not news:
        return None
    body = "\n\n".join([_("Hello %(name)s,") % {"name": member.name}, news, club.name])
    # Translators: the subject of an email, which is a notice's title and then the club's name.
    subject = _("%(title)s (%(club)s)") % {"title": wording.title, "club": club.name}
    return Letter(subject, body, unsubscribe_path(member, kind.topic))


def _as_text(wording: Wording, site: str) -> str:
    return "\n\n".join(filter(None, [wording.title, wording.detail, site + wording.address]))


def _note_sent(mail: QueuedMail) -> None:
    Notice.objects.filter(pk=mail.about).update(by_email=True)


# One for each topic, so that an admin can see what sort of news could not be sent.
MAIL_KINDS = {
    topic.key: MailKind(f"notice.{topic.key}", topic.label, _write, after_sending=_note_sent) for topic in TOPICS
}


def queue_emails(topic: Topic, notices: Sequence[Notice], waits: timedelta | None, stale_at: datetime | None) -> None:
    """For those whose members want them. Each notice has its `member` loaded."""
    if not is_emailing():
        return
    wanting = set(emailed_about(topic, {notice.member for notice in notices}))
    mails = [(notice.member_id, str(notice.pk)) for notice in notices if notice.member in wanting]
    not_before = timezone.now() + (topic.email_waits if waits is None else waits)
    queue_mail(MAIL_KINDS[topic.key], mails, not_before=not_before, stale_at=stale_at)


def drop_emails(notices: Iterable[Notice]) -> None:
    """Those that have not left. One that stays in the queue by some other way is dropped when it is worded."""
    ids_by_topic = defaultdict(list)
    for notice in notices:
        if has_mail_server() and notice.kind in registry.notice_kinds and not notice.by_email:
            ids_by_topic[registry.notice_kinds[notice.kind].topic.key].append(str(notice.pk))
    for topic_key, ids in ids_by_topic.items():
        drop_mail(MAIL_KINDS[topic_key], ids)


def may_be_leaving(topic: Topic, notices: Sequence[Notice]) -> set[int]:
    """The ids of those whose email has fallen due. It may be leaving now, or have arrived on a try that broke off."""
    if not (notices and has_mail_server()):
        return set()
    due = QueuedMail.objects.waiting().filter(kind=MAIL_KINDS[topic.key].name, due_at__lte=timezone.now())
    return set(map(int, due.filter(about__in=[str(notice.pk) for notice in notices]).values_list("about", flat=True)))
