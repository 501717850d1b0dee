"""Making each member's weekly digest. `clubhouse/registry/digest.py` says how an app adds to it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Any

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from clubhouse import registry
from clubhouse.background.catching_up import catch_up
from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.database.turns import give_way
from clubhouse.models import Club, Member, Notice
from clubhouse.registry.digest import Week
from clubhouse.registry.notices import DIGEST, Facts
from clubhouse.services.notices.choices import answers_about
from clubhouse.services.notices.digest_words import WEEKLY_DIGEST
from clubhouse.services.notices.telling import News, tell_each

_MEMBERS_AT_ONCE = 200
_MOST_LINES_OF_A_PART = 10


@task(queue_name="upkeep")
def send_digests() -> None:
    """A member's digest and its email are written together, so a second run does just what the first did not."""
    # A digest keeps figures, so none may be waiting to be worked out.
    catch_up.call()
    club = Club.current()
    week = Week(club.today())
    digests = iter(gather_digests(week, club).items())
    while some := dict(islice(digests, _MEMBERS_AT_ONCE)):
        with keeping_members(), transaction.atomic():
            tell_digests(week, some)
        give_way()


def gather_digests(week: Week, club: Club) -> dict[int, Facts]:
    """By member id, for each who has no digest of this week yet, and something to be told. It writes nothing."""
    done = Notice.objects.filter(kind=WEEKLY_DIGEST.name, part=week.key).values("member")
    due = set(Member.objects.active().exclude(pk__in=done).values_list("pk", flat=True))
    lines: dict[Any, list[dict[str, Any]]] = defaultdict(list)
    left_out: dict[Any, Counter[str]] = defaultdict(Counter)
    with_news: set[Any] = set()
    for part in registry.digest_parts.values():
        if not club.plays(part.sport):
            continue
        counts: Counter[object] = Counter()
        for news in part.gather(week):
            counts[news.member] += 1
            if counts[news.member] > _MOST_LINES_OF_A_PART:
                left_out[news.member][part.name] += 1
            else:
                lines[news.member].append(_line(part.name, news))
        if part.is_enough_alone:
            with_news.update(counts)
    return {pk: {"lines": lines[pk], "left_out": left_out[pk]} for pk in sorted(due & with_news)}


def _line(part: str, news: News) -> dict[str, Any]:
    model, record_id = (news.about._meta.label_lower, news.about.pk) if news.about else ("", None)
    return {"part": part, "model": model, "record_id": record_id, "facts": news.facts}


def tell_digests(week: Week, digests: Mapping[int, Facts]) -> None:
    told = tell_each(WEEKLY_DIGEST, (News(pk, facts, part=week.key) for pk, facts in digests.items()))
    _leave_only_wanted_ones_unread(week, [notice.member for notice in told])


def _leave_only_wanted_ones_unread(week: Week, members: Collection[Member]) -> None:
    """Earlier weeks' do not pile up on Home, and a member who has said no to the digest is not prompted to read it."""
    unread = Notice.objects.filter(kind=WEEKLY_DIGEST.name, member__in=members, read_at=None)
    unread.exclude(part=week.key).update(read_at=timezone.now())
    said_no = [pk for pk, wants_it in answers_about(DIGEST.key, members).items() if not wants_it]
    unread.filter(member__in=said_no).update(read_at=timezone.now())
