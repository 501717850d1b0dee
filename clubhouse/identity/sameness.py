"""Is this person already here? Every import, every form and the search for duplicates asks `same_person`."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from nicknames import NickNamer

from clubhouse.models import Member
from clubhouse.rules.likeness import is_slip_for, name_words
from clubhouse.rules.names import SUFFIXES, fold
from clubhouse.rules.sameness import Sameness
from clubhouse.rules.written_names import TITLES, cut_forms, name_key, split_title, untitled_key
from clubhouse.tables.cells import plain_number

# Where two people of one name differ in one of these, they may be two people.
IDENTIFYING = ("number", "email", "born", "gender", "national_id")
# Chris is short for Christopher, whereas Paul is not short for Paula.
FEWEST_LETTERS_DROPPED = 3


@dataclass(frozen=True)
class Person:
    """What is known of somebody. `earlier` has, by field, each `detail_key` that was theirs before."""

    name: str
    number: str = ""
    email: str = ""
    born: date | None = None
    gender: str = ""
    other_names: Sequence[str] = ()
    earlier: Mapping[str, Collection[str]] = field(default_factory=dict)
    # Answers to an import's questions are remembered by this class's `repr`, which must therefore stay as it was.
    national_id: str = field(default="", repr=False)

    @classmethod
    def of(cls, member: Member) -> "Person":
        return cls(member.name, member.number, member.email, member.born, member.gender, national_id=member.national_id)


class Resemblance(Enum):
    """What two descriptions of a person have in common."""

    # Here and below, the number is the member number or the national ID.
    NAME_AND_NUMBER = auto()
    # Nothing else that is known of them differs.
    NAME = auto()
    # The number and the first name are theirs.
    NEW_SURNAME = auto()
    NUMBER_AND_LIKE_NAME = auto()
    NEW_EMAIL = auto()
    # Some detail differs, but the email or the date of birth is theirs.
    NAME_AND_A_DETAIL = auto()
    LIKE_NAME = auto()
    FIRST_NAME_AND_EMAIL = auto()
    NOTHING = auto()


class Verdict(NamedTuple):
    sameness: Sameness
    why: Resemblance


DIFFERENT = Verdict(Sameness.DIFFERENT, Resemblance.NOTHING)


def same_person(arriving: Person, stored: Person) -> Verdict:
    agreeing, clashing = _compare_details(arriving, stored)
    if titles_differ(arriving, stored):
        return DIFFERENT
    if _has_name(stored, arriving.name):
        return _of_one_name(agreeing, clashing)
    if clashing & {"born", "gender"}:
        return DIFFERENT
    if _share("number", arriving, stored) or _share("national_id", arriving, stored):
        if _same_first_name(arriving.name, stored.name):
            return Verdict(Sameness.SAME, Resemblance.NEW_SURNAME)
        if _clearly_alike(arriving.name, stored.name):
            return Verdict(Sameness.PROBABLY, Resemblance.NUMBER_AND_LIKE_NAME)
    elif not clashing and _clearly_alike(arriving.name, stored.name):
        return Verdict(Sameness.PROBABLY, Resemblance.LIKE_NAME)
    elif not clashing and "email" in agreeing and _same_first_name(arriving.name, stored.name):
        return Verdict(Sameness.PROBABLY, Resemblance.FIRST_NAME_AND_EMAIL)
    return DIFFERENT


def number_key(text: str) -> str:
    return fold(plain_number(text))


def detail_key(name: str, value: object) -> str:
    """The form in which a detail is compared. A spreadsheet drops the zeros of the number 007."""
    if value is None:
        return ""
    key = number_key(str(value))
    if name in ("national_id", "phone"):
        key = re.sub(r"[\W_]", "", key)
    if name in ("number", "national_id", "phone") and key.isdigit():
        return key.lstrip("0") or key
    return key


def titles_differ(arriving: Person, stored: Person) -> bool:
    """Mr J Smith is not Mrs J Smith, and nor is Dr J Smith. Dr Jane Smith may well be Mrs Jane Smith."""
    key = name_key(arriving.name)
    title, rest = split_title(key)
    if not title:
        return False
    keys = [name_key(name) for name in (stored.name, *stored.other_names)]
    if key in keys:
        return False
    theirs = {split_title(each)[0] for each in keys} - {""}
    genders = {stored.gender} if stored.gender else {TITLES[each] for each in theirs} - {""}
    if TITLES[title] and genders and TITLES[title] not in genders:
        return True
    return bool(theirs) and title not in theirs and len(name_words(rest)[0]) == 1


@cache
def first_names_like(first_name: str) -> frozenset[str]:
    """Robert for Bob, and Bob and Rob for Robert. The list is of English names."""
    return frozenset(_nick_namer().canonicals_of(first_name) | _nick_namer().nicknames_of(first_name))


@cache
def _nick_namer() -> NickNamer:
    return NickNamer()


def _compare_details(arriving: Person, stored: Person) -> tuple[set[str], set[str]]:
    """The details that agree, and those that clash. One that either lacks does neither."""
    agreeing, clashing = set(), set()
    for name in IDENTIFYING:
        stated = detail_key(name, getattr(arriving, name))
        if not stated:
            continue
        held = detail_key(name, getattr(stored, name))
        if stated == held or stated in stored.earlier.get(name, ()):
            agreeing.add(name)
        elif held:
            clashing.add(name)
    if _is_numbered_by_id(stored, arriving.national_id) or _is_numbered_by_id(arriving, stored.national_id):
        agreeing.add("national_id")
    return agreeing, clashing


def _is_numbered_by_id(person: Person, national_id: str) -> bool:
    """A club may have used the ID as the member number, before there was a place for it."""
    if not national_id or person.national_id:
        return False
    return detail_key("national_id", national_id) == detail_key("national_id", person.number)


def _share(name: str, arriving: Person, stored: Person) -> bool:
    """Whether this detail is theirs now, which says more than its having been theirs once."""
    stated = detail_key(name, getattr(arriving, name))
    return bool(stated) and stated == detail_key(name, getattr(stored, name))


def _of_one_name(agreeing: set[str], clashing: set[str]) -> Verdict:
    if agreeing & {"number", "national_id"}:
        return Verdict(Sameness.SAME, Resemblance.NAME_AND_NUMBER)
    if not clashing:
        return Verdict(Sameness.SAME, Resemblance.NAME)
    if clashing == {"email"}:
        return Verdict(Sameness.PROBABLY, Resemblance.NEW_EMAIL)
    # A father and son can share a name and an email, but not a date of birth.
    if agreeing & {"email", "born"} and "born" not in clashing:
        return Verdict(Sameness.PROBABLY, Resemblance.NAME_AND_A_DETAIL)
    return DIFFERENT


def _has_name(stored: Person, name: str) -> bool:
    key = untitled_key(name)
    return any(key == untitled_key(each) or key in cut_forms(each) for each in (stored.name, *stored.other_names))


def _same_first_name(one: str, other: str) -> bool:
    """Of two whole names. An initial does not count, and Player 1 is not Player 2."""
    ours, theirs = name_words(untitled_key(one)), name_words(untitled_key(other))
    if min(len(ours), len(theirs)) < 2 or re.search(r"\d", one + other):
        return False
    # Tom Lee Jr is likelier to be Tom Lee's son than his new name.
    if ours[-1] != theirs[-1] and SUFFIXES & {ours[-1], theirs[-1]}:
        return False
    return ours[0] == theirs[0] and len(ours[0]) > 1 and len(ours[-1]) > 1


def _clearly_alike(one: str, other: str) -> bool:
    """Stricter than a near miss: Mark Lee and Mary Lee differ by a letter, and are plainly two people."""
    ours, theirs = name_words(untitled_key(one)), name_words(untitled_key(other))
    if re.findall(r"\d+", one) != re.findall(r"\d+", other) or not ours or not theirs:
        return False
    if sorted(ours) == sorted(theirs) or "".join(ours) == "".join(theirs):
        return True
    if min(len(ours), len(theirs)) < 2:
        return False
    if ours[:-1] == theirs[:-1]:
        return is_slip_for(ours[-1], theirs[-1]) or (len(ours[0]) > 1 and _is_initial_of(ours[-1], theirs[-1]))
    # Ann B Lee is not Ann C Lee, though either may be Ann Lee.
    middles = zip(ours[1:-1], theirs[1:-1], strict=False)
    if ours[-1] != theirs[-1] or not all(mine == its or _is_initial_of(mine, its) for mine, its in middles):
        return False
    return _first_names_alike(ours[0], theirs[0])


def _is_initial_of(one: str, other: str) -> bool:
    return one != other and (one == other[0] or other == one[0])


def _first_names_alike(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if one == other or _is_initial_of(one, other) or other in first_names_like(one):
        return True
    if longer.startswith(shorter):
        adds_only_an_e = longer == f"{shorter}e"
        is_cut_short = len(longer) - len(shorter) >= FEWEST_LETTERS_DROPPED and not first_names_like(shorter)
        return adds_only_an_e or is_cut_short
    # An ending tells Francis from Frances, and Mario from Maria.
    return one[-2:] == other[-2:] and is_slip_for(one, other)
