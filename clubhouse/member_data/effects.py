"""What a change to members does to handicaps, ratings and sign-ins, and how to say it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.member_data.declarations import FigureKey, MemberFigure, MemberFigures
from clubhouse.member_data.registered import member_data_club_first
from clubhouse.models import Member
from clubhouse.signin import signs_in

# A message names this many figures, and counts the rest.
MOST_NAMED = 5


@dataclass(frozen=True)
class Move:
    """One figure of one member, before and after. None is no figure."""

    member: Member
    what: str
    before: MemberFigure | None
    after: MemberFigure | None

    @property
    def size(self) -> float:
        """A figure that appears or goes is the largest move of all."""
        if not self.before or not self.after:
            return float("inf")
        return abs(float(self.after.value - self.before.value))

    @property
    def difference(self) -> str:
        if not self.before or not self.after:
            return ""
        # The direction is a word, since a plus before a handicap means better than scratch.
        change = self.after.value - self.before.value
        words = _("up %(amount)s") if change > 0 else _("down %(amount)s")
        return words % {"amount": abs(change)}


def stored_figures(members: Sequence[Member]) -> MemberFigures:
    """Everybody's figures that a change to these members could move."""
    return {key: figure for app_data in member_data_club_first() for key, figure in app_data.figures(members).items()}


def moves_between(before: MemberFigures, after: MemberFigures, first: Member, without: int | None = None) -> list[Move]:
    """Those of `first`, then the largest. `without` is the id of a record that goes."""

    def has_moved(key: FigureKey) -> bool:
        return key not in before or key not in after or before[key].value != after[key].value

    keys = [key for key in {**before, **after} if has_moved(key) and key.member_id != without]
    members = Member.objects.with_namesakes().in_bulk({key.member_id for key in keys})
    moves = [
        Move(members[key.member_id], key.what, before.get(key), after.get(key))
        for key in keys
        if key.member_id in members
    ]
    return sorted(moves, key=lambda move: (move.member != first, -move.size, move.member.pk, move.what))


def moves_in_words(moves: Sequence[Move]) -> Iterator[str]:
    for move in moves[:MOST_NAMED]:
        yield _("%(name)s, %(figure)s: %(before)s to %(after)s.") % {
            "name": move.member.label,
            "figure": move.what,
            "before": move.before.shown if move.before else pgettext("no handicap or rating", "none"),
            "after": move.after.shown if move.after else pgettext("no handicap or rating", "none"),
        }
    if more := len(moves[MOST_NAMED:]):
        yield ngettext("%(count)s more figure moved.", "%(count)s more figures moved.", more) % {"count": more}


def access_in_words(before: Member, after: Member) -> Iterator[str]:
    """What one record may do after a change that it could not before, and the reverse."""
    facts = {"name": after.name, "username": after.username, "role": after.get_role_display()}
    if before.is_active and not after.is_active:
        yield _("%(name)s is a former member, and cannot sign in.") % facts
    elif after.is_active and not before.is_active:
        yield _("%(name)s is an active member again.") % facts
    if after.is_active and after.role != before.role:
        yield _("The role of %(name)s is now %(role)s.") % facts
    if signs_in(after) and signs_in(before) and after.username != before.username:
        yield _("%(name)s now signs in as %(username)s.") % facts
