"""Other people's notices follow a member whose record is merged into another."""

import re
from typing import Any

from django.db.models import Q

from clubhouse import registry
from clubhouse.models import Notice


def repoint_notices(*, gone_id: int, kept_id: int) -> None:
    naming_people = {name: kind.people for name, kind in registry.notice_kinds.items() if kind.people}
    facts_of_people = "|".join(sorted({re.escape(fact) for facts in naming_people.values() for fact in facts}))
    # In the JSON, the id alone or in a list, after the name of such a fact. This only narrows the search.
    holds_the_id = rf'"({facts_of_people})": ([^:]*[ \[])?{gone_id}[],}}]'
    likely = Notice.objects.filter(Q(facts__regex=holds_the_id) | Q(earlier__regex=holds_the_id))
    changed = []
    for notice in likely.filter(kind__in=naming_people):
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
