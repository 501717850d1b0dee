"""Replacing a member's name wherever it is written out."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet

from clubhouse.models import Member
from clubhouse.persons.parts import Text, parts
from clubhouse.rules.names import PARTICLES, SUFFIXES, fold


def admin_log_of(member: Member) -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(
        content_type__app_label="clubhouse", content_type__model="member", object_id=str(member.pk)
    )


def names_of(member: Member) -> set[str]:
    """Admin's log also has the names that they had before."""
    return {member.name, *admin_log_of(member).values_list("object_repr", flat=True)}


def replace_mentions(member: Member, names: Collection[str], new: str, *, halves: bool) -> None:
    """With `halves`, also a first name or a surname alone, in what people typed about this member."""
    words = {word for name in names for word in re.findall(r"[^\s,]+", name)}
    others = list(Member.objects.exclude(pk=member.pk).values_list("name", flat=True))
    taken, own = set(map(fold, others)), set(map(fold, names))
    # Mary Ann Lee and Tom Lee keep their names when Ann Lee loses hers.
    spared = [name for name in others if fold(name) not in own and any(fold(word) in fold(name) for word in words)]
    alone = [word for word in words if halves and len(word) > 1 and word.lower() not in PARTICLES | SUFFIXES]
    # With a namesake in the club, only what concerns this member can be known to mean them.
    anywhere = _pattern([name for name in names if fold(name) not in taken], spared)
    for text in (text for part in parts() for text in part.texts):
        rows = text.model._base_manager
        theirs = {pk for lookup in text.about for pk in rows.filter(**{lookup: member}).values_list("pk", flat=True)}
        about_them = _pattern(names, spared, alone if text.typed else ())
        for pk, *values in list(rows.values_list("pk", *text.fields)):
            pattern = about_them if pk in theirs else anywhere
            replaced = [_replaced(value, pattern, new) for value in values]
            if replaced != values:
                _save(text, pk, replaced)


def _replaced(value: Any, pattern: re.Pattern[str], new: str) -> Any:
    """A value is text, or a list of texts."""
    if isinstance(value, list):
        return [_replaced(each, pattern, new) for each in value]
    return pattern.sub(lambda found: found["spared"] or new, value)


def _pattern(names: Iterable[str], spared: Iterable[str], alone: Iterable[str] = ()) -> re.Pattern[str]:
    def any_of(choices: Iterable[str]) -> str:
        return "|".join(map(re.escape, sorted(set(choices), key=len, reverse=True))) or "(?!)"

    turned = {name: ", ".join(reversed(name.rsplit(" ", 1))) for name in names}
    spellings = [form for pair in turned.items() for name in pair for form in (name, fold(name))]
    return re.compile(rf"(?<!\w)(?:(?i:(?P<spared>{any_of(spared)})|{any_of(spellings)})|{any_of(alone)})(?!\w)")


def _save(text: Text, pk: object, values: list[str]) -> None:
    row = text.model._base_manager.get(pk=pk)
    for name, value in zip(text.fields, values, strict=True):
        setattr(row, name, value[: getattr(text.model._meta.get_field(name), "max_length", None)])
    # A name's key follows it, and must not keep the old one.
    keys = [field.name for field in text.model._meta.concrete_fields if field.name == "name_key"]
    row.save(update_fields=[*text.fields, *keys])
