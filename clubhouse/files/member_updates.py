"""What the rows of a list of members change about those who are already here."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from clubhouse.files.member_matching import MemberMatching
from clubhouse.files.member_rows import MemberRow
from clubhouse.identity.forgotten import is_anonymised
from clubhouse.identity.sameness import IDENTIFYING, detail_key
from clubhouse.models import ImportChange, Member, StatedDetails
from clubhouse.rules.written_names import ordinary_case, split_title, title_first, untitled_key
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.tables.questions import ImportQuestion
from clubhouse.wording.lists import all_of, with_commas

# A file can add a member with a sign-in name, or one who has left, but by itself it cannot lock anybody out.
UPDATED_FIELDS = (*IDENTIFYING, "starting_handicap", "phone", "category")
_STAY, _LEAVE = "stay", "leave"


@dataclass
class MemberUpdate:
    """`before` has the old value of each field that changes. The member has the new ones."""

    row: int
    before: dict[str, Any]


class MemberUpdates:
    """`stated` is what the rows say that no earlier file had said, so that a later correction can be recognised."""

    def __init__(self, matching: MemberMatching) -> None:
        self.matching, self.register, self.options = matching, matching.register, matching.options
        self.by_member: dict[Member, MemberUpdate] = {}
        self.stated: list[StatedDetails] = []
        described: set[int] = set()
        # Where two rows are one member's, as after a merge, the row with their own name is the one that counts.
        for entry, member in sorted(matching.members.items(), key=_own_name_first):
            if member.pk not in described and entry not in matching.changing_nothing:
                described.add(member.pk)
                self._update(entry, member)
            self._keep_what_is_stated(entry, member)

    @property
    def leavers(self) -> list[Member]:
        return [member for member, update in self.by_member.items() if "is_active" in update.before]

    def _update(self, entry: MemberRow, member: Member) -> None:
        differing = [
            name
            for name in UPDATED_FIELDS
            if name in entry.details
            and detail_key(name, entry.details[name]) != detail_key(name, getattr(member, name))
        ]
        corrected = [name for name in differing if self._was_corrected(entry, member, name)]
        changes = {name: entry.details[name] for name in differing if name not in corrected}
        if corrected:
            # Translators: the details are a list such as "email and gender".
            note = _("The %(details)s of %(name)s: corrected here since, so left as it is.")
            entry.row.note(note % {"name": member.name, "details": all_of(map(_label, corrected))})
        if "email" in changes and self.options.by and not self.options.by.may_change_email_of(member):
            problem = _("%(name)s helps to run the site, so only an admin can change their email.")
            entry.row.refuse("email", problem % {"name": member.name})
        if changes:
            # Translators: the details are a list such as "email, gender".
            note = _("%(name)s has a new %(details)s.")
            entry.row.note(note % {"name": member.name, "details": with_commas(map(_label, changes))})
        if entry in self.matching.renaming:
            changes["name"] = split_title(ordinary_case(title_first(entry.name)))[1]
            note = _("%(name)s, number %(number)s, is now called %(new)s. The old name is kept as another name.")
            if not member.number:
                note = _("%(name)s is now called %(new)s. The old name is kept as another name.")
            entry.row.note(note % {"name": member.name, "number": member.number, "new": changes["name"]})
        if self._leaves(entry, member):
            changes["is_active"] = False
        if changes:
            self.by_member[member] = MemberUpdate(entry.row.number, {name: getattr(member, name) for name in changes})
            for name, value in changes.items():
                setattr(member, name, value)

    def _was_corrected(self, entry: MemberRow, member: Member, name: str) -> bool:
        """Whether the row only repeats what has been replaced since.

        One file may put back what another replaced, as when a handicap returns to last month's. For a detail that
        identifies somebody, it takes their present number to be sure of that.
        """
        if detail_key(name, entry.details[name]) not in self._earlier(member, name):
            return False
        if name == "national_id" and self.register.with_national_id(entry.details[name]):
            # It has since gone to somebody else.
            return True
        from_a_file = self._last_imported[member.pk].get(name) == detail_key(name, getattr(member, name))
        numbered = member.number and detail_key("number", entry.person.number) == detail_key("number", member.number)
        return not (from_a_file and (numbered or name not in IDENTIFYING))

    def _earlier(self, member: Member, name: str) -> set[str]:
        return self.register.earlier_details.get(member.pk, {}).get(name, set())

    @cached_property
    def _last_imported(self) -> dict[int, dict[str, str]]:
        written: dict[int, dict[str, str]] = defaultdict(dict)
        changes = ImportChange.objects.filter(model=Member._meta.label_lower, imported_in__undone_at=None)
        for member_id, after in changes.values_list("record_id", "after"):
            written[member_id] |= {name: detail_key(name, value) for name, value in after.items()}
        return written

    def _keep_what_is_stated(self, entry: MemberRow, member: Member) -> None:
        details = {
            name: text
            for name, text in stated_in(entry).items()
            if detail_key(name, text) not in self._earlier(member, name)
        }
        if details and not is_anonymised(member):
            # An import that changed nothing leaves nothing to undo.
            record = self.options.record if member in self.by_member else None
            self.stated.append(StatedDetails(member=member, details=details, imported_in=record))

    def _leaves(self, entry: MemberRow, member: Member) -> bool:
        said_to_be_active = entry.details.get("is_active")
        by, facts = self.options.by, {"name": member.label}
        if said_to_be_active is None or said_to_be_active == member.is_active:
            return False
        if said_to_be_active:
            note = _("%(name)s is a former member here, and stays one. An admin can make them active again.")
        elif member == by:
            note = _("The file says that you have left. Only another admin can make you a former member.")
        elif by and by.is_admin and self.options.questions.in_browser:
            question = ImportQuestion(
                key=fingerprint(("leaves", member.pk)),
                topic=_("The file says that these members have left"),
                text=_("%(name)s: “%(status)s”") % {**facts, "status": _status_of(entry)},
                choices={_STAY: _("Keep as a member"), _LEAVE: _("Make a former member")},
                likely=_STAY,
                row=entry.row.number,
            )
            return self.options.questions.ask(question) == _LEAVE
        else:
            note = _(
                "The file says that %(name)s has left. They stay active until an admin ticks them, "
                "in the preview of this file or on their page in admin."
            )
        entry.row.note(note % facts)
        return False


def stated_in(entry: MemberRow) -> dict[str, str]:
    return {name: str(entry.details[name]) for name in UPDATED_FIELDS if name in entry.details}


def _own_name_first(match: tuple[MemberRow, Member]) -> tuple[bool, int]:
    entry, member = match
    return untitled_key(entry.name) != untitled_key(member.name), entry.row.number


def _label(name: str) -> str:
    labels = {
        "number": pgettext("a member's detail", "number"),
        "email": pgettext("a member's detail", "email"),
        "gender": pgettext("a member's detail", "gender"),
        "born": pgettext("a member's detail", "date of birth"),
        "starting_handicap": pgettext("a member's detail", "starting handicap"),
        "phone": pgettext("a member's detail", "phone"),
        "category": pgettext("a member's detail", "category"),
        "national_id": pgettext("a member's detail", "national ID"),
    }
    return labels[name]


def _status_of(entry: MemberRow) -> str:
    if active := entry.row.text("active"):
        return _("Active: %(answer)s") % {"answer": active[:40]}
    return entry.row.text("status")[:40]
