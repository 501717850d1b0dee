"""Every member, under each name and number that has been theirs. It finds whom to put to `same_person`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from clubhouse.identity.forgotten import Forgotten
from clubhouse.identity.sameness import (
    Person,
    Verdict,
    detail_key,
    first_names_like,
    number_key,
    same_person,
    titles_differ,
)
from clubhouse.models import Member, OtherMemberName, OtherName, StatedDetails
from clubhouse.rules.likeness import SimilarNameIndex
from clubhouse.rules.names import fold
from clubhouse.rules.sameness import Sameness
from clubhouse.rules.written_names import cut_forms, name_key, split_title, untitled_key

Index = dict[str, list[Member]]


class MemberRegister:
    """Nothing takes a query for each name, and what only an unusual name needs is read when one first comes."""

    def __init__(self) -> None:
        self.members = list(Member.objects.with_namesakes())
        self.new: list[Member] = []
        self.by_id = {member.pk: member for member in self.members}
        self.by_number = {number_key(member.number): member for member in self.members if member.number}
        self.by_name: Index = defaultdict(list)
        for member in self.members:
            self.by_name[member.name_key].append(member)
        # An unsaved member cannot be a key, so these are by `id()`.
        self._titled_names: dict[int, list[str]] = {}

    def add(self, member: Member) -> None:
        """One who is not saved yet."""
        key = untitled_key(member.name)
        self._by_untitled_name[key].append(member)
        self._likeness.add(key)
        self.by_name[member.name_key].append(member)
        self.new.append(member)

    def give_national_id(self, member: Member, national_id: str) -> None:
        """To one who is not saved yet."""
        self._by_national_id[detail_key("national_id", national_id)].append(member)
        member.national_id = national_id

    def learn_title(self, member: Member, written: str) -> None:
        """Once J Smith has been taken for Mr J Smith, he is not also taken for Mrs J Smith."""
        self._titled_names.setdefault(id(member), []).append(written)

    def person(self, member: Member) -> Person:
        others = [each.name for each in self.other_names.get(member.pk, []) if each.name]
        others += self._titled_names.get(id(member), [])
        earlier = self.earlier_details.get(member.pk, {})
        return Person(
            member.name, member.number, member.email, member.born, member.gender, others, earlier, member.national_id
        )

    def verdict(self, arriving: Person, member: Member) -> Verdict:
        return same_person(arriving, self.person(member))

    def called(self, name: str) -> list[Member]:
        """Whom this name means. A member's own name wins over anybody's other name."""
        return next(filter(None, self._bearers(name)), [])

    def ever_called(self, name: str) -> list[Member]:
        """All whom it could mean, the likeliest first."""
        return _each_once(member for bearers in self._bearers(name) for member in bearers)

    def numbered(self, number: str) -> Member | None:
        if member := self.by_number.get(number_key(number)):
            return member
        unpadded = self._by_unpadded_number.get(detail_key("number", number), [])
        return unpadded[0] if len(unpadded) == 1 else None

    def with_national_id(self, national_id: str) -> Member | None:
        """Spaces, hyphens, case and the leading zeros that a spreadsheet drops make no difference."""
        holders = self._by_national_id.get(detail_key("national_id", national_id), [])
        return holders[0] if len(holders) == 1 else None

    def once_numbered(self, number: str) -> list[Member]:
        return self._by_former_number.get(detail_key("number", number), [])

    def once_called(self, name: str) -> list[Member]:
        return self._by_other_name.get(untitled_key(name), [])

    def earlier_bearers(self, member_id: int | None, name: str, number: str) -> list[Member]:
        """Those who once had this member's name or number, and anonymised members who had any name of theirs."""
        names = [name, *(other.name for other in self.other_names.get(member_id or 0, []) if other.name)]
        bearers = [*self.once_called(name), *self.with_ids(pk for each in names for pk in self.forgotten.called(each))]
        if number:
            bearers += [*self.once_numbered(number), *self.with_ids(self.forgotten.numbered(number))]
        return _each_once(bearers)

    def sharing_untitled_name(self, name: str) -> list[Member]:
        return self._by_untitled_name.get(untitled_key(name), [])

    def near(self, arriving: Person) -> list[Member]:
        """Those whose name is nearly this one, the closest first, unless somebody has said that it is not them."""
        key = untitled_key(arriving.name)
        first, _, rest = key.partition(" ")
        nicknamed = [f"{other} {rest}" for other in sorted(first_names_like(first))] if rest else []
        keys = [each for each in (*self._likeness.near(key), *nicknamed) if each != key]
        found = [member for each in keys for member in self._by_untitled_name.get(each, [])]
        sharing_email = self._by_email.get(fold(arriving.email), []) if arriving.email else []
        found += [each for each in sharing_email if self.verdict(arriving, each).sameness is not Sameness.DIFFERENT]
        return self._not_ruled_out(arriving.name, _each_once(found))

    def already_here(self, arriving: Person) -> list[tuple[Member, Verdict]]:
        """Each member who is, or probably is, this person."""
        candidates = _each_once([*self.ever_called(arriving.name), *self.near(arriving)])
        verdicts = [(member, self.verdict(arriving, member)) for member in candidates]
        return [(member, verdict) for member, verdict in verdicts if verdict.sameness is not Sameness.DIFFERENT]

    @cached_property
    def forgotten(self) -> Forgotten:
        return Forgotten()

    def with_ids(self, ids: Iterable[int]) -> list[Member]:
        return [self.by_id[each] for each in ids if each in self.by_id]

    @cached_property
    def other_names(self) -> dict[int, list[OtherMemberName]]:
        """Those that stand, by the member's id."""
        standing: dict[int, list[OtherMemberName]] = defaultdict(list)
        for other in self._all_other_names:
            theirs = standing[other.member_id]
            if other.is_denial:
                theirs[:] = [each for each in theirs if name_key(each.name) != name_key(other.name)]
            else:
                theirs.append(other)
        return standing

    @cached_property
    def earlier_details(self) -> dict[int, dict[str, set[str]]]:
        """By the member's id and then by field, each `detail_key` that a file stated or that they once had."""
        earlier: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for member_id, details in StatedDetails.objects.values_list("member", "details"):
            for name, value in details.items():
                earlier[member_id][name].add(detail_key(name, value))
        for other in self._all_other_names:
            if other.number:
                earlier[other.member_id]["number"].add(detail_key("number", other.number))
        return earlier

    def _bearers(self, name: str) -> Iterator[list[Member]]:
        """Groups of members, from those who have this very name to those whose name it is when cut short."""
        key = name_key(name)
        yield self.by_name.get(fold(name)) or self.by_name.get(key) or []
        once = self.once_called(name)
        yield [each for each in once if any(name_key(other.name) == key for other in self.other_names[each.pk])]
        yield self._not_ruled_out(name, self.sharing_untitled_name(name))
        yield self._not_ruled_out(name, once)
        yield self._not_ruled_out(name, self._by_cut_name.get(key, []))

    def _not_ruled_out(self, name: str, members: list[Member]) -> list[Member]:
        if not members:
            return []
        denied = self._denied.get(name_key(name), ())
        members = [member for member in members if member.pk not in denied]
        if not split_title(name_key(name))[0]:
            return members
        return [member for member in members if not titles_differ(Person(name), self.person(member))]

    @cached_property
    def _all_other_names(self) -> list[OtherMemberName]:
        return [other for other in OtherMemberName.objects.all() if other.member_id in self.by_id]

    def _standing(self) -> Iterator[tuple[OtherMemberName, Member]]:
        for member_id, others in self.other_names.items():
            for other in others:
                yield other, self.by_id[member_id]

    @cached_property
    def _denied(self) -> dict[str, set[int]]:
        denied = defaultdict(set)
        for other in self._all_other_names:
            if other.origin == OtherName.Origin.NOT_THIS:
                denied[name_key(other.name)].add(other.member_id)
        return denied

    @cached_property
    def _by_other_name(self) -> Index:
        return _index((untitled_key(other.name), member) for other, member in self._standing())

    @cached_property
    def _by_former_number(self) -> Index:
        return _index((detail_key("number", other.number), member) for other, member in self._standing())

    @cached_property
    def _by_unpadded_number(self) -> Index:
        return _index((detail_key("number", member.number), member) for member in self.members)

    @cached_property
    def _by_national_id(self) -> Index:
        holders = (member for member in self.members if member.national_id)
        return _index((detail_key("national_id", member.national_id), member) for member in holders)

    @cached_property
    def _by_untitled_name(self) -> Index:
        return _index((untitled_key(member.name), member) for member in self.members)

    @cached_property
    def _by_email(self) -> Index:
        return _index((fold(member.email), member) for member in self.members)

    @cached_property
    def _by_cut_name(self) -> Index:
        names = [(name, member) for member in self.members for name in {member.name, member.label}]
        names += [(other.name, member) for other, member in self._standing()]
        return _index((key, member) for name, member in names for key in cut_forms(name))

    @cached_property
    def _likeness(self) -> SimilarNameIndex:
        likeness = SimilarNameIndex()
        for key in self._by_untitled_name:
            likeness.add(key)
        return likeness


def _index(entries: Iterable[tuple[str, Member]]) -> Index:
    by_id: dict[str, dict[int, Member]] = defaultdict(dict)
    for key, member in entries:
        if key:
            by_id[key][member.pk] = member
    return defaultdict(list, {key: list(members.values()) for key, members in by_id.items()})


def _each_once(members: Iterable[Member]) -> list[Member]:
    return list({id(member): member for member in members}.values())
