"""What merging two records would do, worked out without writing anything or taking any lock."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from clubhouse.identity.earlier_names import DETAILS
from clubhouse.member_data.declarations import MemberFigures, MemberMerge
from clubhouse.member_data.effects import Move, moves_between, stored_figures
from clubhouse.member_data.registered import member_data_club_first
from clubhouse.models import Member, Role
from clubhouse.models.members import ContactAudience
from clubhouse.signin import signs_in
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.tables.questions import ImportQuestion, ImportQuestions


@dataclass(frozen=True)
class MergePreview:
    """`before` has the figures as they are. `replays` are the apps' work, which the merge need not do again.

    Each of the `questions` has, as its `likely`, the answer that this preview was made with.
    """

    before: MemberFigures
    moves: list[Move]
    sign_in: list[str]
    notes: list[str]
    replays: dict[object, Any]
    questions: Sequence[ImportQuestion] = ()

    @property
    def digest(self) -> str:
        """Of all that the admin is told."""
        moves = [(move.member.pk, move.what, move.before, move.after) for move in self.moves]
        answers = [(question.key, str(question.likely)) for question in self.questions]
        return fingerprint((moves, self.sign_in, self.notes, answers))


def preview_merge(
    *,
    kept: Member,
    gone: Member,
    by: Member,
    earlier: MergePreview | None = None,
    answers: Mapping[str, str] | None = None,
) -> MergePreview:
    """An `earlier` preview is given under the lock. Then no long replay is made, and `WentStale` may be raised."""
    merge = MemberMerge(
        kept,
        gone,
        by,
        replays=dict(earlier.replays) if earlier else {},
        questions=ImportQuestions(given=answers or {}),
        under_lock=earlier is not None,
    )
    joined = combined(kept, gone)
    after = {
        key: figure
        for app_data in member_data_club_first()
        for key, figure in app_data.merged_figures(merge, joined).items()
    }
    given = {key.what for key in merge.before}
    before = {key: figure for key, figure in stored_figures([kept, gone]).items() if key.what not in given}
    before |= merge.before
    moves = moves_between(before, after, kept, without=gone.pk)
    asked = [replace(each, likely=merge.questions.answer_to(each)) for each in merge.questions.asked.values()]
    return MergePreview(before, moves, list(sign_in_after(kept, gone, joined)), merge.notes, merge.replays, asked)


def combined(kept: Member, gone: Member) -> Member:
    """The kept record as the merge leaves it, unsaved."""
    joined = copy(kept)
    for name in DETAILS:
        if getattr(kept, name) in (None, ""):
            setattr(joined, name, getattr(gone, name))
    # Whichever record the member said it on, their wish for privacy stands.
    joined.contact_shown_to = max(kept.contact_shown_to, gone.contact_shown_to, key=ContactAudience.values.index)
    # Undoing an import must not take away somebody who also arrived another way.
    if kept.imported_in_id != gone.imported_in_id:
        joined.imported_in = None
    if gone.has_usable_password() and not kept.has_usable_password():
        joined.username, joined.password, joined.last_login = gone.username, gone.password, gone.last_login
    if gone.is_active:
        # The role of somebody who has left is not given back to them.
        roles = [kept.role, gone.role] if kept.is_active else [gone.role]
        joined.role = max(roles, key=Role.values.index)
        joined.is_active = True
    return joined


def sign_in_after(kept: Member, gone: Member, joined: Member) -> Iterator[str]:
    """These sentences are as true before the merge as after it."""
    facts = {"name": joined.name, "kept": joined.username, "gone": gone.username, "role": joined.get_role_display()}
    password_moves = joined.password != kept.password
    if signs_in(gone) and password_moves:
        yield (
            _("The sign-in %(gone)s and its password pass to %(name)s, who must sign in again on each device.") % facts
        )
    elif signs_in(gone):
        yield _("The sign-in %(gone)s ends, on every device. %(name)s signs in as %(kept)s, with its password.") % facts
    elif signs_in(joined) and (password_moves or not signs_in(kept)):
        yield _("The sign-in %(kept)s works again, with the password that it had.") % facts
    else:
        yield _("No sign-in ends.")
    if gone.is_active and gone.links_made and not gone.has_usable_password():
        yield _("Any invitation link for %(gone)s stops working.") % facts
    if joined.is_active and not kept.is_active:
        yield _("%(name)s is an active member again.") % facts
    if joined.role != kept.role:
        yield _("%(name)s takes the role %(role)s.") % facts
