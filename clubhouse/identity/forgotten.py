"""Recognising an anonymised member in a file, without keeping anything about them that can be read."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from django.utils.crypto import salted_hmac

from clubhouse.identity.sameness import detail_key
from clubhouse.models import ForgottenName, Import, Member, SkippedRows
from clubhouse.rules.likeness import name_words
from clubhouse.rules.written_names import cut_forms, untitled_key

# Each of these details, with the name, tells a member from a namesake.
TELLING = ("number", "username", "email", "born", "national_id")
# Letters, split where a capital follows a small one, as in "AnnLee.csv".
_WORD_IN_FILE_NAME = re.compile(r"[^\W\d_](?:(?<=[A-Z])[^\W\d_]|[^\W\d_A-Z])*")


def former_name(member: Member) -> str:
    """It is stored, and is how an anonymised member is recognised, so it is the same in every language."""
    return f"Former member {member.pk}"


def is_anonymised(member: Member) -> bool:
    return member.name == former_name(member)


class Forgotten:
    """Each method gives the ids of the anonymised members who fit."""

    def __init__(self) -> None:
        self._keys: set[str] = set()
        self._by_digest: dict[str, list[int]] = defaultdict(list)
        for member_id, key, digest in ForgottenName.objects.values_list("member", "key", "digest"):
            self._keys.add(key)
            self._by_digest[digest].append(member_id)

    def called(self, name: str) -> list[int]:
        return self._having([("name", untitled_key(name))])

    def numbered(self, number: str) -> list[int]:
        return self._having([("number", detail_key("number", number))])

    def described(self, name: str, details: Mapping[str, object]) -> list[int]:
        """By their name together with any one detail that tells namesakes apart."""
        stated = [field for field in TELLING if details.get(field)]
        return self._having((untitled_key(name), field, detail_key(field, details[field])) for field in stated)

    def _having(self, facts: Iterable[tuple[str, ...]]) -> list[int]:
        if not self._keys:
            return []
        digests = [_digest(key, fact) for fact in facts for key in self._keys]
        return sorted({member_id for digest in digests for member_id in self._by_digest.get(digest, [])})


def remember_unreadably(
    member: Member, names: Iterable[str], details: Mapping[str, Iterable[str]], imported_in: Import | None = None
) -> None:
    """`details` has, by field, each `detail_key` that has been theirs."""
    # One key serves the whole club, so that looking a name up takes one digest however many have left.
    key = ForgottenName.objects.values_list("key", flat=True).first() or secrets.token_hex(32)
    digests = {_digest(key, fact) for fact in _facts(names, details)}
    digests -= set(ForgottenName.objects.filter(member=member).values_list("digest", flat=True))
    ForgottenName.objects.bulk_create(
        ForgottenName(member=member, key=key, digest=digest, imported_in=imported_in) for digest in sorted(digests)
    )


def erase_from_file_names(names: Iterable[str]) -> None:
    """A file's name only helps to tell imports apart, so any word of it that may be theirs goes without asking."""
    words, joined = set(), set()
    for parts in filter(None, (name_words(untitled_key(name)) for name in names)):
        words |= {*parts, parts[0][0] + parts[-1], parts[0] + parts[-1][0]}
        if len(parts) > 1:
            joined |= {"".join(parts), parts[0] + parts[-1], parts[-1] + parts[0]}

    def erased(found: re.Match[str]) -> str:
        word = "".join(name_words(found[0]))
        theirs = word in words or word.removesuffix("s") in words or any(each in word for each in joined)
        return "…" if theirs else found[0]

    for files in (Import.objects, SkippedRows.objects):
        for pk, file_name in files.values_list("pk", "file_name"):
            without = _WORD_IN_FILE_NAME.sub(erased, file_name)
            if without != file_name:
                files.filter(pk=pk).update(file_name=without)


def _facts(names: Iterable[str], details: Mapping[str, Iterable[str]]) -> Iterator[tuple[str, ...]]:
    for number in details.get("number", ()):
        yield "number", number
    for name in names:
        labels = [f"{name} ({tag})" for field in ("number", "username") for tag in details.get(field, ())]
        for written in (name, *labels):
            for key in (untitled_key(written), *cut_forms(written)):
                yield "name", key
        for field in TELLING:
            for value in details.get(field, ()):
                yield untitled_key(name), field, value


def _digest(key: str, fact: tuple[str, ...]) -> str:
    return salted_hmac("forgotten name", "\n".join(fact), secret=key, algorithm="sha256").hexdigest()
