"""How a file names a member: by full name, by number, or as "Ann Lee (ann.lee2)" for two of one name."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cache

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.rules.names import fold, in_words, tidy
from clubhouse.tables import cells
from clubhouse.tables.kinds import ImportOptions
from clubhouse.tables.table import Column, Row

MEMBER_COLUMN = Column("member", "name|member name|full name|player|player name|golfer|member number", required=True)


class Directory:
    """Every member, looked up without a query. With `--create`, unknown names collect, unsaved, in `new`."""

    def __init__(self, options: ImportOptions | None = None) -> None:
        self.options = options or ImportOptions()
        self.members = list(Member.objects.with_namesakes())
        self.new: list[Member] = []
        self.by_number = {fold(member.number): member for member in self.members if member.number}
        self.by_label = {
            fold(f"{member.name} ({tag})"): member
            for member in self.members
            for tag in (member.number, member.username)
        }
        self.by_name: dict[str, list[Member]] = defaultdict(list)
        for member in self.members:
            self.by_name[member.name_key].append(member)
        self.find = cache(self._find)
        try:
            self.default = self.find(tidy(self.options.member)) if self.options.member else None
        except ValueError as error:
            raise Refusal(f"--member: {error}") from None

    def reference(self, member: Member) -> str:
        """What an export calls this member."""
        if len(self.by_name[member.name_key]) == 1 and member.name_key not in self.by_number:
            return member.name
        return member.number or f"{member.name} ({member.username})"

    def member_of(self, row: Row) -> Member | None:
        if self.default and not row.text("member"):
            return self.default
        return row.need("member", self.find)

    def known(self, text: str) -> Member | None:
        key, name = fold(cells.without_point_zero(text)), cells.person(text)
        if member := self.by_number.get(key) or self._by_unpadded_number(key):
            return member
        namesakes = self.by_name.get(key) or self.by_name.get(fold(name)) or []
        if len(namesakes) == 1:
            return namesakes[0]
        if namesakes:
            choices = in_words([f"'{self.reference(member)}'" for member in namesakes], "or")
            raise ValueError(f"{len(namesakes)} members are called {name}. Say which: {choices}.")
        return self.by_label.get(key)

    def _find(self, text: str) -> Member:
        if member := self.known(text):
            return member
        name = cells.person(text)
        if not any(letter.isalpha() for letter in name):
            raise ValueError(f"No member has the number {cells.shown(text)}.")
        if not self.options.create:
            close = get_close_matches(fold(name), self.by_name, n=1, cutoff=0.8)
            guess = f" Did you mean {self.by_name[close[0]][0].name}?" if close else ""
            raise ValueError(f"No member is called {cells.shown(name)}.{guess} To add new members, use --create.")
        self.new.append(Member(name=name))
        self.by_name[fold(name)].append(self.new[-1])
        return self.new[-1]

    def _by_unpadded_number(self, key: str) -> Member | None:
        """A spreadsheet drops the zeros of 007."""
        if not key.isdigit():
            return None
        found = [member for number, member in self.by_number.items() if number.lstrip("0") == key.lstrip("0")]
        return found[0] if len(found) == 1 else None
