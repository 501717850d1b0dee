"""Which stored member each row of a list of members is: one for one, and the surest pairs first."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.files.directory import Directory
from clubhouse.files.member_rows import MemberRow
from clubhouse.files.numbered_names import NUMBER_TAKEN
from clubhouse.identity.forgotten import is_anonymised
from clubhouse.identity.sameness import Resemblance, detail_key, number_key
from clubhouse.models import Member, OtherName
from clubhouse.rules.sameness import Sameness
from clubhouse.rules.written_names import untitled_key
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.questions import HELD_BACK, ImportQuestion
from clubhouse.tables.unknown_names import TakenFor

_NEW_EMAIL = MessageWording(
    "new-email",
    command_line=gettext_lazy(
        "%(name)s is probably the member %(member)s, with a new email. "
        'To update them, use --same "%(name)s=%(reference)s".'
    ),
    browser=gettext_lazy("%(name)s is probably the member %(member)s, with a new email."),
)
_ID_TAKEN = MessageWording(
    "national-id-taken",
    command_line=gettext_lazy(
        "%(id)s is the national ID of %(owner)s, not of %(name)s. "
        'If they are one person, use --same "%(name)s=%(reference)s".'
    ),
    browser=gettext_lazy(
        "%(id)s is the national ID of %(owner)s, not of %(name)s. Correct the file, or say that they are one person."
    ),
)


class _Answer(StrEnum):
    UPDATE = "update"
    KEEP = "keep"
    ADD = "add"


class MemberMatching:
    """`members` has the stored member of each row that has one, and `new` the rows of people who are not here.

    A row in neither is held back or refused. Rows in `changing_nothing` are a member's but must not update them, and
    those in `renaming` give a member a new name.
    """

    def __init__(self, rows: list[MemberRow], directory: Directory) -> None:
        self.directory, self.register, self.options = directory, directory.register, directory.options
        self.members: dict[MemberRow, Member] = {}
        self.changing_nothing: set[MemberRow] = set()
        self.renaming: set[MemberRow] = set()
        # Whom a new row was said not to be.
        self.told_apart: dict[MemberRow, Member] = {}
        self._matched: set[int] = set()
        self._rows_under: Counter[tuple[int, str]] = Counter()
        self._candidates = {
            entry: [] if directory.is_answered(entry.name) else self.register.ever_called(entry.name) for entry in rows
        }
        # Each step returns whether it has settled a row. The rows that it has not go on to the next.
        steps = (
            self._match_where(self._same_number),
            self._match_where(self._same_username),
            self._match_where(self._nothing_new),
            self._described_as_anonymised,
            self._match_where(self._compatible),
            self._renamed,
            self._ambiguous,
            self._probably_here,
            self._called_as_anonymised,
            self._answered,
        )
        self.new = rows
        for settles in steps:
            self.new = [entry for entry in self.new if not settles(entry)]
        self._check_unique(rows)
        self._number_by_id(rows)

    def _match_where(self, agrees: Callable[[MemberRow, Member], bool]) -> Callable[[MemberRow], bool]:
        def settles(entry: MemberRow) -> bool:
            fitting = (member for member in self._free_candidates(entry) if agrees(entry, member))
            if not (first := next(fitting, None)):
                return False
            # Namesakes are taken in turn, but a cut or untitled name that fits two different names is nobody's yet.
            if not self.directory.has_own_name(entry.name) and first not in self.register.once_called(entry.name):
                alike = self.register.called(entry.name)
                if any(other.name_key != first.name_key and other in alike for other in fitting):
                    return False
            self.directory.note_other_name(entry.name, first)
            return self._match(entry, first)

        return settles

    def _free_candidates(self, entry: MemberRow) -> list[Member]:
        """A member has one row under each of their names, and another for each record of it that was merged in."""
        if not (candidates := self._candidates[entry]):
            return []
        key = untitled_key(entry.name)
        return [member for member in candidates if self._rows_under[member.pk, key] < self._rows_due(member, key)]

    def _rows_due(self, member: Member, key: str) -> int:
        others = self.register.other_names.get(member.pk, [])
        merged = sum(other.origin == OtherName.Origin.MERGE and untitled_key(other.name) == key for other in others)
        if not merged:
            return 1
        return merged + 1 if untitled_key(member.name) == key else merged

    def _match(self, entry: MemberRow, member: Member) -> bool:
        self.members[entry] = member
        self._matched.add(member.pk)
        self._rows_under[member.pk, untitled_key(entry.name)] += 1
        if is_anonymised(member):
            self.changing_nothing.add(entry)
        return True

    def _same_number(self, entry: MemberRow, member: Member) -> bool:
        has_a_number = entry.person.number or entry.person.national_id
        return bool(has_a_number) and self.register.verdict(entry.person, member).why is Resemblance.NAME_AND_NUMBER

    def _same_username(self, entry: MemberRow, member: Member) -> bool:
        return member.username == entry.details.get("username") and self._compatible(entry, member)

    def _nothing_new(self, entry: MemberRow, member: Member) -> bool:
        earlier = self.register.earlier_details.get(member.pk, {})
        return all(
            detail_key(name, value) in (detail_key(name, getattr(member, name)), *earlier.get(name, ()))
            for name, value in entry.details.items()
            if name not in ("name", "username", "is_active")
        )

    def _compatible(self, entry: MemberRow, member: Member) -> bool:
        return self.register.verdict(entry.person, member).sameness is Sameness.SAME

    def _renamed(self, entry: MemberRow) -> bool:
        owner = self.register.numbered(entry.person.number) if entry.person.number else None
        owner = owner or self.register.with_national_id(entry.person.national_id)
        if not owner or owner.pk in self._matched or self.directory.is_answered(entry.name):
            return False
        # Where the name is another member's, a slip in the number is likelier than a new surname.
        if self.directory.has_own_name(entry.name):
            return False
        if self.register.verdict(entry.person, owner).why is not Resemblance.NEW_SURNAME:
            return False
        self.renaming.add(entry)
        return self._match(entry, owner)

    def _ambiguous(self, entry: MemberRow) -> bool:
        fitting = [member for member in self._free_candidates(entry) if self._compatible(entry, member)]
        if len(fitting) == 1:
            return self._match(entry, fitting[0])
        if fitting:
            entry.row.refuse("name", self.directory.ambiguity(entry.name, fitting))
        return bool(fitting)

    def _described_as_anonymised(self, entry: MemberRow) -> bool:
        return self._anonymised(entry, self.register.forgotten.described(entry.name, entry.details))

    def _called_as_anonymised(self, entry: MemberRow) -> bool:
        return self._anonymised(entry, self.register.forgotten.called(entry.name))

    def _anonymised(self, entry: MemberRow, ids: list[int]) -> bool:
        if not ids or self.directory.is_answered(entry.name):
            return False
        members = self.register.with_ids(ids)
        if not members:
            return False
        if not is_anonymised(members[-1]):
            return self._match(entry, members[-1])
        if self.directory.anonymised.is_somebody_else(entry.name):
            return False
        self.directory.anonymised.hold_back(entry.row.table, entry.row.number, members[-1], entry.name)
        return True

    def _probably_here(self, entry: MemberRow) -> bool:
        """A member of this name has no row of their own, and differs from this one in some detail."""
        verdicts = {member: self.register.verdict(entry.person, member) for member in self._free_candidates(entry)}
        if said := self._said_to_be(entry, list(verdicts)):
            return self._match(entry, said)
        likely = [member for member, verdict in verdicts.items() if verdict.sameness is Sameness.PROBABLY]
        if not likely or entry in self.told_apart:
            return False
        if self.options.questions.in_browser:
            return self._ask(entry, likely)
        if verdicts[likely[0]].why is not Resemblance.NEW_EMAIL:
            return False
        if self.options.questions.add_anyway:
            self.told_apart[entry] = likely[0]
            return False
        facts = {"name": entry.name, "member": likely[0].label, "reference": self.directory.reference(likely[0])}
        entry.row.note(HELD_BACK.of(why=_NEW_EMAIL.of(**facts)))
        self.options.questions.rows_held_back.append(entry.row.number)
        return True

    def _said_to_be(self, entry: MemberRow, namesakes: list[Member]) -> Member | None:
        if not namesakes or not (meant := self.directory.answer_for(entry.name)):
            return None
        try:
            member = self.directory.known(meant)
        except ValueError as error:
            entry.row.refuse("name", str(error))
            return None
        return member if member in namesakes else None

    def _ask(self, entry: MemberRow, likely: list[Member]) -> bool:
        """Of several namesakes, the next is offered when the answer for one is no."""
        for member in likely:
            if self.register.verdict(entry.person, member).why is Resemblance.NEW_EMAIL:
                text = _("%(member)s is here with another email. Is the one with %(email)s the same person?")
            else:
                text = _("%(member)s is here with other details. Is this the same person?")
            by = self.options.by
            question = ImportQuestion(
                key=fingerprint(("member", member.pk, entry.person)),
                topic=_("The same person?"),
                text=text % {"member": member.label, "email": entry.person.email},
                choices={
                    _Answer.UPDATE: _("Yes, update their details"),
                    _Answer.KEEP: _("Yes, but keep their details"),
                    _Answer.ADD: _("No, add a new member"),
                },
                likely=_Answer.UPDATE if not by or by.may_change_email_of(member) else _Answer.KEEP,
                row=entry.row.number,
            )
            answer = self.options.questions.ask(question)
            if answer == _Answer.KEEP:
                self.changing_nothing.add(entry)
            if answer != _Answer.ADD:
                return self._match(entry, member)
            self.told_apart[entry] = member
        return False

    def _answered(self, entry: MemberRow) -> bool:
        """A near miss is a member only if the person importing says so."""
        if self.directory.has_own_name(entry.name) or self._candidates[entry]:
            return False
        try:
            member = self.directory.meant_by(entry.name, TakenFor.NEW_MEMBER, entry.person, self._matched)
        except ValueError as error:
            entry.row.refuse("name", str(error))
            return True
        return member is not None and self._match(entry, member)

    def _check_unique(self, rows: list[MemberRow]) -> None:
        new = set(self.new)
        for column in ("number", "username", "national_id"):
            key = partial(detail_key, column) if column == "national_id" else number_key
            owners = {key(getattr(member, column)): member for member in self.register.members}
            seen: dict[str, MemberRow] = {}
            for entry in rows:
                member = self.members.get(entry)
                if column not in entry.details or not (entry in new or (member and column != "username")):
                    continue
                # One cell may be both the number and the ID, and is refused only once.
                if entry.spare_number and not entry.row.sound:
                    continue
                value = entry.details[column]
                first, owner = seen.setdefault(key(value), entry), owners.get(key(value))
                # Once a merged record's number has gone to somebody else, its old row changes nothing.
                if member and self._once_had(member, column, value):
                    continue
                if first is not entry and not (member and self.members.get(first) == member):
                    problem = _("%(value)s is also on row %(row)s.")
                    entry.row.refuse(entry.column_of(column), problem % {"value": value, "row": first.row.number})
                elif owner and owner != member:
                    entry.row.refuse(entry.column_of(column), self._already_taken(entry, column, owner))

    def _number_by_id(self, rows: list[MemberRow]) -> None:
        """Only now is it known who has no number. An ID never replaces a number that the club gave."""
        stated = {number_key(entry.details["number"]) for entry in rows if "number" in entry.details}
        for entry in rows:
            if not entry.spare_number:
                continue
            member = self.members.get(entry)
            if member and member.number:
                if member.national_id and self.register.with_national_id(member.number) is not member:
                    entry.details.pop("number", None)
            elif number_key(entry.spare_number) not in stated and not self.register.numbered(entry.spare_number):
                entry.details["number"] = entry.spare_number

    def _once_had(self, member: Member, column: str, value: str) -> bool:
        earlier = self.register.earlier_details.get(member.pk, {})
        return detail_key(column, value) in earlier.get(column, ())

    def _already_taken(self, entry: MemberRow, column: str, owner: Member) -> str:
        if column != "username" and not self.directory.has_own_name(entry.name):
            if column == "national_id":
                return _ID_TAKEN.of(
                    id=entry.details[column],
                    owner=owner.name,
                    name=entry.name,
                    reference=self.directory.reference(owner),
                )
            return NUMBER_TAKEN.of(number=entry.details[column], owner=owner.name, name=entry.name)
        return _("%(value)s already belongs to %(owner)s.") % {"value": entry.details[column], "owner": owner.name}
