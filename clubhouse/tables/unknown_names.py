"""A name in a file that is not exactly one member's or one course's, and what the import says about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.tables.messages import MessageWording
from clubhouse.wording.lists import one_of

_NEAR_MISS = MessageWording(
    "near-miss",
    command_line=gettext_lazy('%(taken_for)s To match them, import with --same "%(name)s=%(first)s".'),
    browser="%(taken_for)s",
)


class TakenFor(StrEnum):
    """What a name stands for if it is nobody whom the club knows.

    The first release passed these very words, and allowed any others, so each function below allows them too.
    """

    NEW_MEMBER = "a new member"
    GUEST = "a guest"
    NEW_COURSE = "a new course"
    OTHER_COURSE = "another course"
    NOT_A_MEMBER = "not a member"


@dataclass(frozen=True)
class UnknownName:
    """`matches` are the members or courses that it may mean, and `sort` is "member" or "course".

    `otherwise` is what it is `TakenFor` until the person importing says more. `likely` is the answer that the browser
    starts with: one of the matches, "" for somebody else, or None where the person must choose.
    """

    name: str
    matches: Sequence[str]
    otherwise: str
    answered: bool = False
    sort: str = "member"
    likely: str | None = None


def near_miss_note(unknown: UnknownName) -> str:
    match unknown.otherwise:
        case TakenFor.NEW_MEMBER:
            words = _("%(name)s is taken for a new member, not %(matches)s.")
        case TakenFor.GUEST:
            words = _("%(name)s is taken for a guest, not %(matches)s.")
        case TakenFor.NEW_COURSE:
            words = _("%(name)s is taken for a new course, not %(matches)s.")
        case TakenFor.OTHER_COURSE:
            words = _("%(name)s is taken for another course, not %(matches)s.")
        case TakenFor.NOT_A_MEMBER:
            words = _("%(name)s is taken for somebody who is not a member, not %(matches)s.")
        case _:
            words = _("%(name)s is taken for %(otherwise)s, not %(matches)s.")
    taken_for = words % {"name": unknown.name, "matches": one_of(unknown.matches), "otherwise": unknown.otherwise}
    return _NEAR_MISS.of(taken_for=taken_for, name=unknown.name, first=unknown.matches[0])


def near_miss_question(name: str, matches: Sequence[str], sort: str) -> str:
    if len(matches) > 1:
        return _("Is “%(name)s” one of these?") % {"name": name}
    if sort == "course":
        return _("Is “%(name)s” this course?") % {"name": name}
    return _("Is “%(name)s” this member?") % {"name": name}


def none_of_them_answer(otherwise: str) -> str:
    match otherwise:
        case TakenFor.NEW_MEMBER:
            return _("No, a new member")
        case TakenFor.GUEST:
            return _("No, a guest")
        case TakenFor.NEW_COURSE:
            return _("No, a new course")
        case TakenFor.OTHER_COURSE:
            return _("No, another course")
        case TakenFor.NOT_A_MEMBER:
            return _("No, leave them out")
    return _("No, %(otherwise)s") % {"otherwise": otherwise}


def new_names_lead_in(otherwise: str, count: int) -> str:
    """The words before a list of names that are like nobody's."""
    match otherwise:
        case TakenFor.NEW_MEMBER:
            return ngettext("This is taken for a new member:", "Each is taken for a new member:", count)
        case TakenFor.GUEST:
            return ngettext("This is taken for a guest:", "Each is taken for a guest:", count)
        case TakenFor.NOT_A_MEMBER:
            return ngettext("This is no member, and is left out:", "These are no members, and are left out:", count)
    words = ngettext("This is taken for %(otherwise)s:", "Each is taken for %(otherwise)s:", count)
    return words % {"otherwise": otherwise}
