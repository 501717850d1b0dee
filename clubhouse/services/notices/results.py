"""Telling a result, which may be opened again and corrected long afterwards."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.db.models import Model, QuerySet

from clubhouse.models import Club, Notice
from clubhouse.registry.notices import NoticeKind
from clubhouse.services.notices.telling import News, Somebody, tell_each, withdraw, withdraw_notices

# Whoever enters something older than this is writing up the club's history.
NEWS_FOR = timedelta(days=30)


def tell_result(kind: NoticeKind, about: Model, news: Sequence[News], *, played_on: date, by: Somebody) -> None:
    """`news` is for everyone who has a part in it. An old result is news only to those who were told it before."""
    withdraw(kind, about=about, but_not=[each.member for each in news])
    if played_on < Club.current().today() - NEWS_FOR:
        told_before = set(notices_about(kind, about).values_list("member", flat=True))
        news = [each for each in news if each.member in told_before]
    tell_each(kind, news, by=by)


def withdraw_unseen(kind: NoticeKind, about: Model) -> None:
    """For a result that is open again. Those who have had it keep it, and hear again only if it changes."""
    withdraw_notices(unseen_about(kind, about))


def unseen_about(kind: NoticeKind, about: Model) -> QuerySet[Notice]:
    return notices_about(kind, about).filter(read_at=None, by_email=False)


def notices_about(kind: NoticeKind, about: Model) -> QuerySet[Notice]:
    return Notice.objects.filter(kind=kind.name, model=about._meta.label_lower, record_id=about.pk)
