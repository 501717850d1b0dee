"""A kind of mail whose subject is what it is about."""

from clubhouse.mail.queue import queue_mail
from clubhouse.registry.mail import Letter, MailKind


def _write(mail):
    if mail.about == "fault":
        raise KeyError(mail.about)
    if mail.about == "unwanted":
        return None
    return Letter(mail.about, f"Hello {mail.member.name}, see {mail.site}/news/", "/stop/")


NEWS = MailKind("news", "Some news", _write)


def queue_news(*members, about="News", **options):
    return queue_mail(NEWS, [(member.pk, about) for member in members], **options)
