"""How a file names a member: by full name, by number, or as "Ann Lee (ann.lee2)" for two of one name."""

from collections.abc import Container
from functools import cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.errors import Refusal
from clubhouse.files.anonymised import AnonymisedNames
from clubhouse.files.member_numbers import (
    NATIONAL_ID_HEADINGS,
    NATIONAL_NUMBER_HEADINGS,
    NUMBER_HEADINGS,
    says_member_number,
)
from clubhouse.files.national_ids import NationalIds
from clubhouse.files.numbered_names import NumberedNames
from clubhouse.identity.register import MemberRegister
from clubhouse.identity.sameness import Person, detail_key, number_key
from clubhouse.models import Member, OtherName
from clubhouse.rules.names import fold, tidy
from clubhouse.rules.sameness import Sameness
from clubhouse.rules.written_names import name_key, ordinary_case, split_title, title_first, untitled_key
from clubhouse.tables import cells
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import Column, Table, TableRow
from clubhouse.tables.unknown_names import TakenFor, UnknownName
from clubhouse.wording.lists import one_of

MEMBER_COLUMN = Column(
    "member",
    "name|member name|full name|player|player name|golfer|golfer name|member number",
    required=True,
    unless="member_number|national_id",
)
# For every kind that calls `Directory.member_of`. It comes after `MEMBER_COLUMN`.
NUMBER_COLUMN = Column("member_number", f"{NUMBER_HEADINGS}|number|{NATIONAL_NUMBER_HEADINGS}|{NATIONAL_ID_HEADINGS}")
# It comes after `NUMBER_COLUMN`, and so takes headings such as "GHIN Number" from it.
NATIONAL_ID_COLUMN = Column("national_id", f"{NATIONAL_NUMBER_HEADINGS}|{NATIONAL_ID_HEADINGS}")
NAME_PARTS = (
    Column("first_name", "forename|given name|christian name|first names|forenames|first"),
    Column("surname", "last name|family name|second name|last"),
)

_ABOUT_MEMBER_OPTION = MessageWording("member-option", gettext_lazy("--member: %(why)s"), "%(why)s")
_NOBODY = MessageWording(
    "no-such-member",
    command_line=gettext_lazy("No member is called %(name)s. To add new members, use --create."),
    browser=gettext_lazy("No member is called %(name)s."),
)
_NOBODY_BUT_NEARLY = MessageWording(
    "no-such-member",
    command_line=gettext_lazy(
        "No member is called %(name)s. Did you mean %(guess)s? To add new members, use --create."
    ),
    browser=gettext_lazy("No member is called %(name)s. Did you mean %(guess)s?"),
)


def whole_name(row: TableRow, column: str) -> str:
    """The name in this column, or in the two that a sheet may split it into."""
    name, first, surname = row.text(column), row.text("first_name"), row.text("surname")
    # Beside a column of first names, "Name" may hold only the surname.
    if first and not surname and " " not in name and fold(name) != fold(first):
        return f"{first} {name}".strip()
    if first and fold(name) in ("", fold(surname)):
        name = first
    has_surname = f" {fold(surname)} " in f" {fold(name).replace(',', ' ')} " and fold(name) != fold(surname)
    return name if has_surname else f"{name} {surname}".strip()


class Directory:
    """Every member, looked up without a query. Make one for each file.

    An importer calls `member_of(row)`, or `row.need(column, directory.find)` for any other column of names. Both know
    "Last, First", numbers and former names, and put near misses to the person importing. With `--create`, unknown
    names collect, unsaved, in `new`. An export calls `reference(member)`.
    """

    def __init__(self, options: ImportOptions | None = None) -> None:
        self.options = options or ImportOptions()
        self.register = register = MemberRegister()
        self.members = register.members
        self.new = register.new
        self.by_number = register.by_number
        self.by_name = register.by_name
        self.by_label = {
            fold(f"{member.name} ({tag})"): member
            for member in self.members
            for tag in (member.number, member.username)
        }
        self.same = {name_key(name): tidy(meant) for name, meant in self.options.same.items()}
        self.anonymised = AnonymisedNames(register, self.options)
        self.find = cache(self._find)
        self._numbered = NumberedNames(self, lambda row: whole_name(row, "member"))
        self._national_ids = NationalIds(self)
        self._find_guest = cache(self._member_or_guest)
        self._earlier_bearers = cache(register.earlier_bearers)
        # The `id()` of each member whom the file has called by their own name.
        self._named_exactly: set[int] = set()
        try:
            self.default = self.find(tidy(self.options.member)) if self.options.member else None
        except ValueError as error:
            raise Refusal(_ABOUT_MEMBER_OPTION.of(why=error)) from None

    def reference(self, member: Member) -> str:
        """What an export calls this member."""
        if len(self.by_name[member.name_key]) == 1 and member.name_key not in self.by_number:
            return member.name
        return member.number or f"{member.name} ({member.username})"

    def member_of(self, row: TableRow) -> Member | None:
        """By the name, the number or the national ID. A file that has several must not contradict the club's list."""
        if _name_is_split(row):
            row.put("member", whole_name(row, "member"))
        was_sound = row.sound
        member = self._national_ids.member_of(row)
        if not member and row.sound == was_sound:
            member = self._by_name_and_number(row)
        if member and not member.pk:
            self._national_ids.give_to_new_member(row, member)
        return member

    def _by_name_and_number(self, row: TableRow) -> Member | None:
        name, number = row.text("member"), self._numbered.number_in(row)
        if name and number:
            return row.get("member", lambda text: self._numbered.member_for(text, number))
        if number and (not self.default or self.register.numbered(number) or says_member_number(row.table)):
            return row.get("member_number", self.find)
        if self.default and not name:
            return self.default
        return row.need("member", self.find)

    def holds_back(self, table: Table, row: int, *members: Member | None) -> bool:
        """Whether to leave out a row that is not here already, because it names somebody who was anonymised."""
        return self.anonymised.holds_back(table, row, [member for member in members if member])

    def earlier_bearers(self, member: Member) -> list[Member]:
        """Others who once had this member's name or number. A row that is stored as theirs is already there."""
        bearers = self._earlier_bearers(member.pk, member.name, member.number)
        return [other for other in bearers if other.pk != member.pk]

    def known(self, text: str) -> Member | None:
        """The member with this number or name, with nothing asked. A name that several have raises ValueError."""
        if member := self.register.numbered(text):
            return member
        if not self.has_own_name(text) and (member := self.by_label.get(number_key(text))):
            return member
        called = self.register.called(text) or self.register.once_numbered(text) or self._once_labelled(text)
        if len(called) > 1:
            raise ValueError(self.ambiguity(text, called))
        return called[0] if called else None

    def named(self, text: str) -> Member:
        """For --member, where nobody is created."""
        try:
            if member := self.known(text):
                return member
        except ValueError as error:
            raise Refusal(_ABOUT_MEMBER_OPTION.of(why=error)) from None
        raise Refusal(_ABOUT_MEMBER_OPTION.of(why=_("No member is called %(name)s.") % {"name": cells.shown(text)}))

    def member_or_guest(self, text: str) -> Member | str:
        return self._find_guest(text)

    def has_own_name(self, text: str) -> bool:
        return bool(self.by_name.get(fold(text)) or self.by_name.get(name_key(text)))

    def is_answered(self, text: str) -> bool:
        """An answer wins over a name that is remembered, but not over a member's own."""
        return name_key(text) in self.same and not self.has_own_name(text)

    def answer_for(self, text: str) -> str | None:
        return self.same.get(name_key(text))

    def ambiguity(self, text: str, members: list[Member]) -> str:
        """The problem to report when the text could be any of these members."""
        facts = {
            "count": len(members),
            "name": cells.person(text),
            "choices": one_of(f"'{self.reference(member)}'" for member in members),
        }
        if self.has_own_name(text):
            problem = ngettext(
                "%(count)s member is called %(name)s. Say which: %(choices)s.",
                "%(count)s members are called %(name)s. Say which: %(choices)s.",
                len(members),
            )
            return problem % facts
        self._ask_about(Person(cells.person(text)), members, TakenFor.NEW_MEMBER, likely=None)
        return _("%(name)s could be more than one member. Say which: %(choices)s.") % facts

    def meant_by(
        self,
        text: str,
        otherwise: str = TakenFor.NEW_MEMBER,
        arriving: Person | None = None,
        taken: Container[int] = (),
    ) -> Member | None:
        """For a name that is nobody's: put it to the person importing, and give the member that they chose, if any.

        `arriving` has whatever else the row says. `taken` has the ids of members who are known to be other people.
        """
        name = cells.person(text)
        arriving = arriving or Person(name)
        near = self._near_misses(arriving)
        likely = self._likely_answer(arriving, near, taken)
        self._ask_about(arriving, near, otherwise, likely)
        meant = self.same.get(fold(name), likely if self.options.questions.in_browser else None)
        if not meant:
            if meant is not None and otherwise == TakenFor.GUEST:
                for other in near:
                    self.options.names.remember(other, name, OtherName.Origin.NOT_THIS)
            return None
        member = self.known(meant)
        # The name that it stands for may be new too, and further down the file.
        if (
            not member
            and otherwise == TakenFor.NEW_MEMBER
            and self.options.create
            and not self.same.get(name_key(meant))
        ):
            member = self.find(meant)
        if not member:
            problem = _("%(name)s is said to be %(meant)s, but no member is called that.")
            raise ValueError(problem % {"name": name, "meant": cells.shown(meant)})
        self._remember_answer(name, member)
        return member

    def new_member(self, written: str, *, keep_title: bool = False) -> Member:
        """Unsaved, in ordinary case, and without a title unless only that tells them from somebody else."""
        name = ordinary_case(title_first(written))
        title, untitled = split_title(name)
        if title and not keep_title and not self.register.sharing_untitled_name(name):
            member = Member(name=untitled, name_key=fold(untitled), imported_in=self.options.record)
            self.register.learn_title(member, name)
            self.options.names.remember(member, name, OtherName.Origin.FILE)
        else:
            member = Member(name=name, name_key=fold(name), imported_in=self.options.record)
        unknown = self.options.unknown_names.get(fold(written))
        if unknown and (unknown.answered or self.options.questions.in_browser):
            for other in self._near_misses(Person(written)):
                self.options.names.remember_as_two(member, other)
        return member

    def note_other_name(self, text: str, member: Member) -> None:
        """Whoever reads the report can then see that a real newcomer has been taken for somebody else."""
        if untitled_key(text) == untitled_key(member.name) or text.endswith(")"):
            return
        facts = {"name": cells.person(text), "member": member.label}
        if member in self.register.once_called(text):
            note = _(
                "%(name)s is taken for %(member)s, who has that as another name. "
                "If this is somebody else, an admin can add them as a member first."
            )
        else:
            note = _("%(name)s is taken for %(member)s.")
        self.options.names.note(note % facts)

    def _find(self, text: str) -> Member:
        by = self.options.by
        if by and not by.is_committee:
            return self._only_their_own(by, text)
        if member := self._recognised(text) or self.register.with_national_id(text):
            return member
        name = cells.person(text)
        if not self.is_answered(text) and (member := self.anonymised.meant_by(name, may_be_new=self.may_add(name))):
            return member
        if not any(letter.isalpha() for letter in name):
            raise ValueError(_("No member has the number %(number)s.") % {"number": cells.shown(text)})
        return self.meant_by(text, TakenFor.NEW_MEMBER) or self.add(name)

    def _once_labelled(self, text: str) -> list[Member]:
        """An export from before two namesakes were merged calls the one who went "Ann Lee (ann.lee2)"."""
        name, bracket, rest = text.rpartition(" (")
        if not bracket or not text.endswith(")"):
            return []
        tag = detail_key("username", rest[:-1])
        details = self.register.earlier_details
        return [each for each in self.register.once_called(name) if tag in details.get(each.pk, {}).get("username", ())]

    def _recognised(self, text: str) -> Member | None:
        if self.is_answered(text) and not self.register.numbered(text):
            return None
        member = self.known(text)
        if member and self.has_own_name(text):
            self._named_exactly.add(id(member))
        elif member and member is not self.register.numbered(text):
            self.note_other_name(text, member)
            if split_title(name_key(text))[0]:
                self.register.learn_title(member, text)
        return member

    def _member_or_guest(self, text: str) -> Member | str:
        name = cells.person(text)
        if member := self._recognised(text):
            return member
        if not self.is_answered(text) and (member := self.anonymised.meant_by(name, may_be_new=False)):
            return member
        return self.meant_by(text, TakenFor.GUEST) or name

    def may_add(self, name: str) -> bool:
        """The note about an anonymised member's name offers --add-anyway, which must be enough without --create."""
        return self.options.create or (self.options.questions.add_anyway and bool(self.register.forgotten.called(name)))

    def add(self, name: str) -> Member:
        """A new member, where the import may create them."""
        if not self.may_add(name):
            if close := self.options.unknown_names[fold(name)].matches:
                raise ValueError(_NOBODY_BUT_NEARLY.of(name=cells.shown(name), guess=close[0]))
            raise ValueError(_NOBODY.of(name=cells.shown(name)))
        member = self.new_member(name)
        self.register.add(member)
        return member

    def _only_their_own(self, owner: Member, text: str) -> Member:
        could_be_theirs = owner in (*self.register.called(text), self.register.with_national_id(text))
        if not could_be_theirs and self.known(text) != owner:
            problem = _(
                "This row is for %(name)s, and you can import only your own. "
                "If that is you, set this column to “Not used”."
            )
            raise ValueError(problem % {"name": cells.shown(text)})
        return self.register.by_id[owner.pk]

    def _near_misses(self, arriving: Person) -> list[Member]:
        found = [*self.register.ever_called(arriving.name), *self.register.near(arriving)]
        if arriving.national_id and (holder := self.register.with_national_id(arriving.national_id)):
            found.insert(0, holder)
        if arriving.number and (owner := self.register.numbered(arriving.number)):
            found.insert(0, owner)
        # A new member has no key yet, so repeats are told by identity.
        return list({id(member): member for member in found}.values())

    def _likely_answer(self, arriving: Person, near: list[Member], taken: Container[int]) -> str | None:
        """A member is chosen beforehand only where a second person of so like a name would be a surprise."""
        free = [member for member in near if member.pk not in taken]
        if near and not free:
            return ""
        alike = [each for each in free if self.register.verdict(arriving, each).sameness is not Sameness.DIFFERENT]
        if len(alike) == 1 and alike[0].pk and id(alike[0]) not in self._named_exactly:
            return self.reference(alike[0])
        return None

    def _ask_about(self, arriving: Person, near: list[Member], otherwise: str, likely: str | None) -> None:
        key = fold(arriving.name)
        matches = [self.reference(member) for member in near]
        unknown = UnknownName(arriving.name, matches, otherwise, answered=key in self.same, likely=likely)
        self.options.unknown_names.setdefault(key, unknown)

    def _remember_answer(self, name: str, member: Member) -> None:
        before = self.register.called(name)
        if len(before) == 1 and before[0] is member:
            return
        self.options.names.remember(member, name, OtherName.Origin.ANSWER)
        for other in self.register.once_called(name):
            if other is not member:
                self.options.names.remember(other, name, OtherName.Origin.NOT_THIS)


def _name_is_split(row: TableRow) -> bool:
    name = row.text("member")
    if name[:1].isdigit():
        return False
    return "surname" in row.table or ("first_name" in row.table and bool(name))
