"""Putting notices into words, with a few queries for each kind however many notices there are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.apps import apps

from clubhouse import registry
from clubhouse.models import Member, Notice
from clubhouse.registry.notices import NoticeKind, Wording


class WordedNotice(NamedTuple):
    notice: Notice
    kind: NoticeKind
    wording: Wording


def in_words(notices: Iterable[Notice], kinds: Mapping[str, NoticeKind] = registry.notice_kinds) -> list[WordedNotice]:
    """In the same order, without those that no longer hold."""
    known = [notice for notice in notices if notice.kind in kinds]
    _read_records(known, kinds)
    _read_people(known, kinds)
    worded = []
    for notice in known:
        kind = kinds[notice.kind]
        if notice.model and notice.record is None:
            continue
        if wording := kind.words(notice):
            worded.append(WordedNotice(notice, kind, wording))
    return worded


def _read_records(notices: Sequence[Notice], kinds: Mapping[str, NoticeKind]) -> None:
    alike: dict[tuple[str, str], list[Notice]] = defaultdict(list)
    for notice in notices:
        notice.record = None
        if notice.model:
            alike[notice.kind, notice.model].append(notice)
    for (name, model), group in alike.items():
        rows = kinds[name].records or apps.get_model(model)._default_manager.all
        records = rows().in_bulk({notice.record_id for notice in group})
        for notice in group:
            notice.record = records.get(notice.record_id)


def _read_people(notices: Sequence[Notice], kinds: Mapping[str, NoticeKind]) -> None:
    people = Member.objects.in_bulk(
        {member_id for notice in notices for member_id in _ids_of_people(notice, kinds[notice.kind])}
    )
    for notice in notices:
        notice.people = people


def _ids_of_people(notice: Notice, kind: NoticeKind) -> Iterator[int]:
    for facts in (notice.facts, notice.earlier or {}):
        for name in kind.people:
            value: Any = facts.get(name)
            yield from filter(None, value if isinstance(value, list) else [value])
