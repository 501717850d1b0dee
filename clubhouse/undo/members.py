"""Taking back the members that an import added, and the details that it changed."""

from collections import Counter
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.identity.sameness import detail_key
from clubhouse.models import ImportChange, Member, Role
from clubhouse.rules.golf import show_handicap
from clubhouse.undo.admin_log import edited_in_admin
from clubhouse.undo.plan import UndoLine, UndoPart, values_in
from clubhouse.wording.dates import day_name


class MembersUndo(UndoPart):
    models = (Member,)

    def choose(self) -> None:
        self._choose_new_members()
        self._choose_details()

    def after_deleting(self) -> None:
        members = self.plan.members
        # Two of them may be swapping numbers.
        Member.objects.filter(pk__in=members).update(number="", national_id="")
        for member in members.values():
            member.save()

    def _choose_new_members(self) -> None:
        plan = self.plan
        new = list(Member.objects.listed().filter(imported_in=plan.record))
        if count := plan.count_unmarked("members", len(new)):
            reason = _("Since the import, each has been merged, anonymised or deleted, and is left so.")
            plan.staying.append(UndoLine(_new_members(count), [reason]))
        if not new:
            return
        # A change by this import, or by a later one that has been undone, is no reason to keep a member.
        spent = ImportChange.objects.filter(member__imported_in=plan.record, imported_in__undone_at__isnull=False)
        own = plan.record.changes.exclude(member=None)
        plan.disregard("clubhouse.ImportChange.member", (spent | own).values_list("pk", flat=True))
        plan.disregard("clubhouse.Notice.member")
        plan.disregard("mail.QueuedMail.member")
        used, edited = plan.used_since(Member), edited_in_admin(plan, Member)
        reasons = {member: self._why_stays(member, member.pk in used, member.pk in edited) for member in new}
        going = [member for member, reason in reasons.items() if not reason]
        plan.take(Member, (member.pk for member in going))
        if going:
            plan.removed.append(UndoLine(_new_members(len(going)), [member.label for member in going]))
        if staying := [reason % {"name": member.label} for member, reason in reasons.items() if reason]:
            plan.staying.append(UndoLine(_new_members(len(staying)), staying))

    def _why_stays(self, member: Member, used: bool, edited: bool) -> str:
        """A sentence with a place for their name, or nothing if they can go."""
        if member.role != Role.MEMBER:
            return _("%(name)s helps to run the site.")
        if member.last_login or member.has_usable_password():
            return _("%(name)s has a sign-in.")
        if member.links_made:
            return _("%(name)s has been invited to sign in.")
        if used:
            return _("%(name)s is in other records, such as rounds, cards, games or a later import.")
        if edited:
            return _("%(name)s has details that an admin has changed since.")
        if not self.plan.by.is_committee:
            return _("Only the committee can take away %(name)s.")
        return ""

    def _choose_details(self) -> None:
        """An anonymised member has no changes left. Those of a record that was merged into another are passed over."""
        plan = self.plan
        changes = plan.changes_to(Member)
        members = Member.objects.with_namesakes().in_bulk([change.record_id for change in changes])
        wanted: dict[ImportChange, dict[str, Any]] = {}
        left: list[str] = []
        for change in changes:
            if member := members.get(change.record_id):
                wanted[change] = self._details_to_put_back(member, change, left)
        self._leave_in_use("number", wanted, members, left)
        self._leave_in_use("national_id", wanted, members, left)
        lines = []
        for change, details in wanted.items():
            member = members[change.record_id]
            lines += [self._in_words(member, name, value) for name, value in details.items()]
            if details:
                plan.members[member.pk] = member
            for name, value in details.items():
                setattr(member, name, value)
            if details and not self._differing(member, change):
                plan.reversed_changes.add(change.pk)
        if lines:
            count = len(plan.members)
            words = ngettext("the details of %(count)s member", "the details of %(count)s members", count)
            heading = ngettext("The details of %(count)s member", "The details of %(count)s members", count)
            plan.put_back.append(UndoLine(words % {"count": count}, lines, heading=heading % {"count": count}))
        if left:
            words = ngettext("%(count)s detail of a member", "%(count)s details of members", len(left))
            plan.staying.append(UndoLine(words % {"count": len(left)}, left))

    def _differing(self, member: Member, change: ImportChange) -> dict[str, Any]:
        """The earlier values that the member does not have now."""
        before = values_in(Member, change.before)
        return {name: before[name] for name in sorted(before) if getattr(member, name) != before[name]}

    def _details_to_put_back(self, member: Member, change: ImportChange, left: list[str]) -> dict[str, Any]:
        details, after = {}, values_in(Member, change.after)
        for name, value in self._differing(member, change).items():
            if reason := self._why_left(member, name, after[name]):
                left.append(reason % {"name": member.label, "detail": _label_of(name)})
            else:
                details[name] = value
        return details

    def _why_left(self, member: Member, name: str, imported: object) -> str:
        """A sentence with places for the member and the detail, or nothing if the detail can be put back."""
        if getattr(member, name) != imported:
            return _("%(name)s, %(detail)s: it has been changed again since.")
        if name == "is_active" and member.is_admin:
            return _("%(name)s is an admin, and so stays an active member.")
        # Whoever sets the address of one who helps to run the site can have the password link sent to it.
        guarded = member.role == Role.ADMIN or name == "is_active" or (name == "email" and member.role != Role.MEMBER)
        if not self.plan.by.holds("admin" if guarded else "committee"):
            return _("%(name)s, %(detail)s: only an admin can put it back.")
        return ""

    def _leave_in_use(
        self, name: str, wanted: dict[ImportChange, dict[str, Any]], members: dict[int, Member], left: list[str]
    ) -> None:
        """For a detail that no two members share. Leaving one can block another, so this goes on until none clashes."""
        moving = {change.record_id: details for change, details in wanted.items() if name in details}
        if not moving:
            return
        now = {pk: value for pk, value in Member.objects.values_list("pk", name) if pk not in self.plan.taken(Member)}
        if name == "number":
            words = _("%(name)s cannot have the number %(number)s back, since another member has it.")
        else:
            words = _("%(name)s cannot have their earlier national ID back, since another member has it.")
        while True:
            keys = {pk: _unique_key(name, moving[pk][name] if pk in moving else value) for pk, value in now.items()}
            holders = Counter(keys.values())
            clashing = [
                pk for pk, details in moving.items() if details[name] and holders[_unique_key(name, details[name])] > 1
            ]
            if not clashing:
                return
            for pk in clashing:
                left.append(words % {"name": members[pk].label, "number": moving.pop(pk).pop(name)})

    def _in_words(self, member: Member, name: str, value: Any) -> str:
        facts = {"name": member.label, "detail": _label_of(name)}
        if name == "is_active":
            words = _("%(name)s is an active member again.") if value else _("%(name)s is a former member again.")
            return words % facts
        if name in ("email", "gender", "born", "phone") and not self.plan.by.is_admin:
            # Only admins are sure to see these anywhere else.
            return _("%(name)s, %(detail)s.") % facts
        facts |= {"now": _shown(name, getattr(member, name)), "before": _shown(name, value)}
        return _("%(name)s, %(detail)s: from %(now)s back to %(before)s.") % facts


def _unique_key(name: str, value: str) -> str:
    return detail_key(name, value) if name == "national_id" else value


def _new_members(count: int) -> str:
    return ngettext("%(count)s new member", "%(count)s new members", count) % {"count": count}


def _label_of(name: str) -> str:
    return str(getattr(Member._meta.get_field(name), "verbose_name", name))


def _shown(name: str, value: Any) -> str:
    if value in (None, ""):
        return pgettext("the value of a member's detail", "none")
    if name == "born":
        return day_name(value)
    return show_handicap(value) if name == "starting_handicap" else str(value)
