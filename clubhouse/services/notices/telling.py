"""Making notices and withdrawing them. `clubhouse/registry/notices.py` has an example, and the rules."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from clubhouse.models import Club, Member, Notice
from clubhouse.registry.notices import Facts, NoticeKind
from clubhouse.services.notices.emails import drop_emails, may_be_leaving, queue_emails
from clubhouse.services.notices.silence import is_telling
from clubhouse.services.notices.words import in_words

# A member, a member's id, or None for a guest.
Somebody = Member | int | None


@dataclass(frozen=True)
class News:
    """What one member is to be told."""

    member: Somebody
    facts: Facts = field(default_factory=dict)
    about: Model | None = None
    part: str = ""


class _Subject(NamedTuple):
    member_id: int | None
    model: str
    record_id: int | None
    part: str


def tell(
    kind: NoticeKind,
    members: Iterable[Somebody],
    *,
    about: Model | None = None,
    part: str = "",
    facts: Facts | None = None,
    by: Somebody = None,
) -> list[Notice]:
    """Tell them all the same thing."""
    return tell_each(kind, (News(member, facts or {}, about, part) for member in members), by=by)


def tell_each(
    kind: NoticeKind,
    news: Iterable[News],
    *,
    by: Somebody = None,
    email_waits: timedelta | None = None,
    last_day_to_email: date | None = None,
) -> list[Notice]:
    """Returns the notices that were made, which leaves out whoever already knew.

    `email_waits` replaces the topic's. An email that is held up beyond `last_day_to_email` is not sent.
    """
    if not is_telling():
        return []
    told = {_subject_of(each): _as_stored(each.facts) for each in news if each.member is not None}
    if not told:
        return []
    club = Club.current()
    with transaction.atomic(savepoint=False):
        active = Member.objects.active().filter(pk__in={subject.member_id for subject in told})
        members = {member.pk: member for member in active if kind.is_for(member, club)}
        drafts = _replace_older(kind, {subject: told[subject] for subject in told if subject.member_id in members})
        for draft in drafts:
            draft.member = members[draft.member_id]
            if draft.member_id == _id_of(by):
                draft.read_at = timezone.now()
        notices = Notice.objects.bulk_create(drafts)
        stale_at = (
            datetime.combine(last_day_to_email, time.max, ZoneInfo(club.time_zone)) if last_day_to_email else None
        )
        queue_emails(kind.topic, [notice for notice in notices if not notice.has_reached_member], email_waits, stale_at)
    return notices


def _replace_older(kind: NoticeKind, told: dict[_Subject, Facts]) -> list[Notice]:
    """Delete the unread notices and unsent emails that these facts overtake, and give a draft for each that is news."""
    history = _notices_about(kind, list(told))
    changed = {
        subject: facts for subject, facts in told.items() if not history[subject] or history[subject][-1].facts != facts
    }
    overtaken = [history[subject][-1] for subject in changed if history[subject]]
    leaving = may_be_leaving(kind.topic, overtaken)
    drafts = []
    for subject, facts in changed.items():
        if values := _successor(kind, facts, history[subject], leaving):
            drafts.append(Notice(kind=kind.name, **subject._asdict(), **values))
    drop_emails(overtaken)
    Notice.objects.filter(pk__in=[older.pk for older in overtaken if older.read_at is None]).delete()
    return drafts


def _successor(kind: NoticeKind, facts: Facts, history: Sequence[Notice], leaving: set[int]) -> dict[str, Any] | None:
    """The values of the notice that is to follow those of `history`, if there is to be one."""
    if not history:
        return {"facts": facts}
    *before, older = history
    has_stood = kind.known_after is not None and older.told_at + kind.known_after <= timezone.now()
    if older.has_reached_member or (has_stood and older.pk not in leaving):
        return {"facts": facts, "earlier": older.facts}
    combined = kind.combine(older.facts, facts) if kind.combine else facts
    if combined is not None and _as_stored(combined) != older.earlier:
        return {"facts": _as_stored(combined), "earlier": older.earlier}
    # Things are back as the member knew them, unless it is too late to stop the email that says otherwise.
    if older.pk in leaving:
        return {"facts": facts, "earlier": older.facts}
    if older.earlier is not None and not (before and before[-1].facts == older.earlier):
        # They knew by an email whose unread notice was then replaced. It comes back, and is not sent again.
        return {"facts": older.earlier, "by_email": True}
    return None


def _notices_about(kind: NoticeKind, subjects: Sequence[_Subject]) -> dict[_Subject, list[Notice]]:
    """Each subject's, from the oldest."""
    rows = Notice.objects.filter(
        kind=kind.name,
        member__in={subject.member_id for subject in subjects},
        part__in={subject.part for subject in subjects},
    )
    if all(subject.model for subject in subjects):
        rows = rows.filter(record_id__in={subject.record_id for subject in subjects})
    found = defaultdict(list)
    for row in rows.order_by("pk"):
        found[_Subject(row.member_id, row.model, row.record_id, row.part)].append(row)
    return found


def withdraw(
    kind: NoticeKind,
    *,
    about: Model | Iterable[Model] | None = None,
    part: str | None = None,
    members: Iterable[Somebody] | None = None,
    but_not: Iterable[Somebody] = (),
) -> None:
    """Take back the notices of a kind about these records, read or not, and any email of them that has not left.

    That is for every part and every member, unless they are given. The same news can then be told again.
    """
    rows = Notice.objects.filter(kind=kind.name).exclude(member__in=_ids_of(but_not))
    if part is not None:
        rows = rows.filter(part=part)
    if members is not None:
        rows = rows.filter(member__in=_ids_of(members))
    if about is None:
        withdraw_notices(rows.filter(model=""))
    else:
        _delete_those_about([about] if isinstance(about, Model) else about, rows)


def withdraw_all_about(records: Iterable[Model]) -> None:
    """Notices of every kind. Call it before deleting the records, while they still have their ids."""
    _delete_those_about(records, Notice.objects.all())


def _delete_those_about(records: Iterable[Model], rows: QuerySet[Notice]) -> None:
    ids_by_model = defaultdict(list)
    for record in records:
        ids_by_model[record._meta.label_lower].append(record.pk)
    for model, ids in ids_by_model.items():
        withdraw_notices(rows.filter(model=model, record_id__in=ids))


def withdraw_untrue(rows: QuerySet[Notice]) -> None:
    """Take back those of them that can no longer be put into words. The list leaves those out, but Home counts them."""
    notices = list(rows)
    untrue = {notice.pk for notice in notices} - {each.notice.pk for each in in_words(notices)}
    withdraw_notices(Notice.objects.filter(pk__in=untrue))


def withdraw_notices(rows: QuerySet[Notice]) -> None:
    if notices := list(rows.only("kind", "by_email")):
        with transaction.atomic(savepoint=False):
            drop_emails(notices)
            rows.delete()


def _subject_of(news: News) -> _Subject:
    if news.about is None:
        return _Subject(_id_of(news.member), "", None, news.part)
    return _Subject(_id_of(news.member), news.about._meta.label_lower, news.about.pk, news.part)


def _as_stored(facts: Facts) -> Any:
    """As the database will give them back, so that they can be compared with what it holds."""
    return json.loads(json.dumps(dict(facts), cls=DjangoJSONEncoder))


def _id_of(somebody: Somebody) -> int | None:
    return somebody.pk if isinstance(somebody, Member) else somebody


def _ids_of(people: Iterable[Somebody]) -> list[int]:
    return [member_id for member_id in map(_id_of, people) if member_id is not None]
