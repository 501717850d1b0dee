"""Finding members from what a person types into a picker: part of a name, a whole name or a member number.

Everything is compared folded, so case and accents make no difference on either database. What is typed is never
taken for an id.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Case, Q, Value, When

from clubhouse.models import Member
from clubhouse.models.members import MemberQuerySet
from clubhouse.registry.partners import partner_finders
from clubhouse.rules.names import first_name_first, fold

# A name may have 100 letters, and what tells it from a namesake's may have 100 more.
LONGEST_SEARCH = 210
MOST_OFFERED = 12
_MOST_RECENT = 30
_MOST_NEAR_MISSES = 5
# A misspelt name is looked for among those that have the start of one of its first words.
_LETTERS_OF_A_START, _FIRST_WORDS = 3, 4
_LABEL = re.compile(r"(.+) \([^()]+\)")


@dataclass(frozen=True)
class Meaning:
    """Whom a typed name means. If that is not sure, `member` is None and `choices` are those that it might."""

    member: Member | None = None
    choices: Sequence[Member] = ()
    # Whether the choices only look like what was typed.
    is_guess: bool = False
    # Somebody who has exactly that name or number, but is not on offer.
    not_on_offer: Member | None = None


@dataclass(frozen=True)
class PeopleOnOffer:
    """The active members, unless it says otherwise. The collections hold ids."""

    # Only these, whether or not they have left.
    among: Collection[int] | None = None
    # These too, even if they have left.
    also: Collection[int] = ()
    without: Collection[int] = ()
    former: bool = False

    def members(self) -> MemberQuerySet:
        members: MemberQuerySet = Member.objects.listed().exclude(pk__in=list(self.without))
        if self.among is not None:
            return members.filter(pk__in=list(self.among))
        return members if self.former else members.filter(Q(is_active=True) | Q(pk__in=list(self.also)))

    def search(self, typed: str, recent: Sequence[int] = ()) -> MemberQuerySet:
        """The likeliest first: that very name or number, then the `recent`, then names with a word that starts so."""
        name = _name_in(typed)
        starts_a_word = Q()
        for word in name.split()[:_FIRST_WORDS]:
            starts_a_word &= Q(name_key__startswith=word) | Q(name_key__contains=f" {word}")
        ranks = [Q(name_key=name) | Q(number__iexact=name)] if name else []
        ranks += [Q(pk=member_id) & starts_a_word for member_id in recent]
        ranks += [starts_a_word] if name else []
        rank = Case(*(When(test, then=place) for place, test in enumerate(ranks)), default=Value(len(ranks)))
        return self.members().matching(name).annotate(rank=rank).order_by("rank", "surname_key", "id")

    def near_misses(self, typed: str) -> list[Member]:
        """Those whose name, or one word of it, is spelt nearly so."""
        name = _name_in(typed)
        shares_a_start = Q(pk=None)
        for word in name.split()[:_FIRST_WORDS]:
            shares_a_start |= Q(name_key__contains=word[:_LETTERS_OF_A_START])
        spellings: dict[str, list[int]] = {}
        for member_id, key in self.members().filter(shares_a_start).values_list("pk", "name_key"):
            for spelling in {key, *key.split()}:
                spellings.setdefault(spelling, []).append(member_id)
        close = difflib.get_close_matches(name, spellings, _MOST_NEAR_MISSES, cutoff=0.75)
        ids = list(dict.fromkeys(member_id for each in close for member_id in spellings[each]))[:_MOST_NEAR_MISSES]
        return sorted(self.members().filter(pk__in=ids), key=lambda member: ids.index(member.pk))

    def named_by_each(self, lines: Collection[str]) -> dict[str, Member]:
        """The lines that are the whole name or the number of exactly one person. A long list takes one query."""
        called: dict[str, set[Member]] = defaultdict(set)
        for member in self.members() if lines else ():
            for way in _ways_to_write(member):
                called[way].add(member)
        found = {line: called[fold(line)] | called[first_name_first(fold(line))] for line in lines}
        return {line: members.pop() for line, members in found.items() if len(members) == 1}

    def meaning_of(self, typed: str, *, whole_name_only: bool = False) -> Meaning:
        """A whole name or a member number is sure, and so are whole words, such as a surname, that fit one person."""
        exact = _named_exactly(self.members(), typed)
        if len(exact) == 1:
            return Meaning(exact[0])
        if exact:
            return Meaning(choices=exact[:MOST_OFFERED])
        found = list(self.search(typed)[:MOST_OFFERED]) if _name_in(typed) else []
        if other := named_but_not_found(typed, found):
            return Meaning(choices=found, not_on_offer=other)
        if not found:
            return Meaning(choices=self.near_misses(typed), is_guess=True)
        words = set(fold(typed).replace(",", " ").split())
        if len(found) == 1 and words <= set(found[0].name_key.split()) and not whole_name_only:
            return Meaning(found[0])
        return Meaning(choices=found)


def named_but_not_found(typed: str, found: Collection[Member]) -> Member | None:
    """Somebody who has exactly that name or number, where none of those who were `found` has it."""
    named = _named_exactly(Member.objects.listed(), typed)
    return named[0] if named and not any(member in found for member in named) else None


def recent_partners(member: Member, sport: str) -> list[int]:
    """Their ids, the latest first."""
    finder = partner_finders.get(sport)
    found = dict.fromkeys(finder(member) if finder else ())
    return [each for each in found if each != member.pk][:_MOST_RECENT]


def _name_in(typed: str) -> str:
    """Folded, with the first name first, and without the brackets that tell namesakes apart."""
    text = fold(typed[:LONGEST_SEARCH])
    label = _LABEL.fullmatch(text)
    return first_name_first(label[1] if label else text).strip(", ")


def _named_exactly(members: MemberQuerySet, typed: str) -> list[Member]:
    text = fold(typed)
    if not text:
        return []
    names = {text, first_name_first(text)}
    found = members.filter(Q(name_key__in={*names, _name_in(typed)}) | Q(number__iexact=text))
    return [member for member in found if names & _ways_to_write(member)]


def _ways_to_write(member: Member) -> set[str]:
    ways = {member.name, member.label, member.number, f"{member.name} ({member.number})"}
    return {fold(way) for way in ways}
