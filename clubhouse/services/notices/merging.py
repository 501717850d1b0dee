"""Other people's notices follow a member whose record is merged into another."""

from typing import Any

from django.db.models import Q

from clubhouse import registry
from clubhouse.models import Notice


def repoint_notices(*, gone_id: int, kept_id: int) -> None:
    naming_people = [name for name, kind in registry.notice_kinds.items() if kind.people]
    # The digits may be part of some other figure, so this only narrows the search.
    with_the_digits = Q(facts__regex=rf"[ \[]{gone_id}[],}}]") | Q(earlier__regex=rf"[ \[]{gone_id}[],}}]")
    changed = []
    for notice in Notice.objects.filter(with_the_digits, kind__in=naming_people):
        names = registry.notice_kinds[notice.kind].people
        facts, earlier = (
            each and each | {name: _repointed(each[name], gone_id, kept_id) for name in names if name in each}
            for each in (notice.facts, notice.earlier)
        )
        if (facts, earlier) != (notice.facts, notice.earlier):
            notice.facts, notice.earlier = facts, earlier
            changed.append(notice)
    for notice in changed:
        notice.save(update_fields=["facts", "earlier"])


def _repointed(value: Any, gone_id: int, kept_id: int) -> Any:
    if isinstance(value, list):
        return [_repointed(each, gone_id, kept_id) for each in value]
    return kept_id if value == gone_id else value
