"""Approving and declining requests to join. An approval does only what the admin was shown that it would."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from axes.models import AccessAttempt
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.identity.applicants import Applicant, applicants
from clubhouse.models import JoinRequest, Member, Role
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.services.joining.notices import APPROVED, withdraw_if_none_waits
from clubhouse.services.members import lock_as_admin, save_members
from clubhouse.services.notices.telling import tell, withdraw
from clubhouse.signin import throttled_names_of
from clubhouse.submissions.stale_edits import fingerprint


@dataclass
class Answered:
    """The requests that were answered, and a sentence about each that was not."""

    done: list[JoinRequest] = field(default_factory=list)
    left: list[str] = field(default_factory=list)


def waiting_applicants() -> list[Applicant]:
    return applicants(list(JoinRequest.objects.waiting()))


def digest_of(applicant: Applicant, chosen: Member | None = None) -> str:
    """Of all that an admin goes by in approving it. `chosen` is a member whom they picked out themselves."""
    members = {member.pk: member for member in [*applicant.members, *([chosen] if chosen else [])]}
    facts = [(each.pk, each.name, each.role, each.is_active, each.has_usable_password()) for each in members.values()]
    return fingerprint((facts, [rival.pk for rival in applicant.rivals], applicant.was_anonymised))


@transaction.atomic
def approve_plain(*, seen: Mapping[int, str], by: Member) -> Answered:
    """Approve many at once. `seen` has the digest of each, by its id. One that is in any doubt now is left waiting."""
    waiting, answered = _begin(by), Answered()
    approvals = []
    for request_id, digest in seen.items():
        try:
            applicant = _still_waiting(waiting, request_id)
            if not applicant.is_plain or digest_of(applicant) != digest:
                raise _changed(applicant)
            approvals.append((applicant, _locked(applicant, applicant.member.pk) if applicant.member else None))
        except Refusal as refusal:
            answered.left.append(str(refusal))
        else:
            answered.done.append(applicant.request)
    _approve_each(approvals, by)
    return answered


@transaction.atomic
def approve(*, request_id: int, member_id: int | None, by: Member, seen: str, role: str = Role.MEMBER) -> JoinRequest:
    """Approve one as this member, or as somebody new. `role` is the one that the admin has agreed to hand over."""
    applicant = _still_waiting(_begin(by), request_id)
    member = _locked(applicant, member_id) if member_id else None
    if digest_of(applicant, member) != seen:
        raise _changed(applicant)
    if member and member.role not in (Role.MEMBER, role):
        words = _("%(name)s has the role %(role)s. To hand that over too, tick the box. Nothing was approved.")
        raise Refusal(words % {"name": member.name, "role": member.get_role_display()})
    _approve_each([(applicant, member)], by)
    return applicant.request


@transaction.atomic
def decline(*, request_ids: Collection[int], by: Member) -> Answered:
    lock_as_admin(by)
    waiting = JoinRequest.objects.waiting().filter(pk__in=request_ids)
    found = waiting.in_bulk()
    waiting.update(status=JoinRequest.Status.DECLINED, answered_by=by)
    withdraw_if_none_waits()
    return Answered(list(found.values()), [why_not_waiting(each) for each in request_ids if each not in found])


@transaction.atomic
def take_back(*, request_id: int, by: Member) -> Member:
    """For an approval of the wrong person. The member's record stays, with no sign-in, and the request is declined."""
    lock_as_admin(by)
    request = JoinRequest.objects.kept().filter(pk=request_id).first()
    if request is None or request.member_id is None:
        raise Refusal(_("That request is not an approved one, so nothing changed."))
    member: Member = Member.objects.select_for_update(no_key=True).get(pk=request.member_id)
    if member == by:
        raise Refusal(_("You cannot take back your own sign-in, so that the club always has an admin."))
    if member.password != request.password:
        words = _("%(name)s has another password now, so nothing changed. To keep them out, untick “Active” in admin.")
        raise Refusal(words % {"name": member.name})
    member.set_unusable_password()
    if request.gave_email and member.email == request.email:
        member.email = ""
    member.save(update_fields=["password", "email"])
    request.status, request.member, request.answered_by = JoinRequest.Status.DECLINED, None, by
    request.save()
    withdraw(APPROVED, members=[member])
    return member


def why_not_waiting(request_id: int) -> str:
    request = JoinRequest.objects.kept().filter(pk=request_id).select_related("member").first()
    if request is None:
        return _("A request is no longer here: it lapsed, or its member was anonymised or deleted.")
    if request.member:
        words = _("The request from %(name)s had already been approved, as %(member)s.")
        return words % {"name": request.name, "member": request.member.name}
    return _("The request from %(name)s had already been declined. They can ask again.") % {"name": request.name}


def _begin(by: Member) -> dict[int, Applicant]:
    """Admins answer in turn, so each sees what the one before did."""
    lock_as_admin(by)
    return {applicant.request.pk: applicant for applicant in waiting_applicants()}


def _still_waiting(waiting: Mapping[int, Applicant], request_id: int) -> Applicant:
    if request_id not in waiting:
        raise Refusal(why_not_waiting(request_id))
    return waiting[request_id]


def _changed(applicant: Applicant) -> Refusal:
    words = _("%(name)s is still waiting, because the members or the requests changed while you had the page open.")
    return Refusal(words % {"name": applicant.request.name})


def _locked(applicant: Applicant, member_id: int) -> Member:
    """They may be choosing a password through an invitation at this moment."""
    member: Member | None = Member.objects.select_for_update(no_key=True).filter(pk=member_id).first()
    facts = {"name": applicant.request.name, "member": member}
    if member is None:
        raise Refusal(_("%(name)s is still waiting, because that member has been merged or deleted.") % facts)
    if not member.is_active:
        raise Refusal(_("%(name)s is still waiting, because %(member)s is not an active member.") % facts)
    if member.has_usable_password():
        raise Refusal(_("%(name)s is still waiting, because %(member)s already has a sign-in.") % facts)
    return member


def _approve_each(approvals: Sequence[tuple[Applicant, Member | None]], by: Member) -> None:
    """Each has the member who they are, or None if they are new. It writes in bulk, since scorers may be waiting.

    A member who is already here keeps their handicap, and any email that the club has for them.
    """
    known, new, requests = [], [], []
    for applicant, chosen in approvals:
        request = applicant.request
        member = chosen or Member(name=request.name, starting_handicap=request.starting_handicap)
        request.gave_email = bool(request.email) and not member.email
        member.password, member.email = request.password, member.email or request.email
        request.status, request.member, request.answered_by = JoinRequest.Status.APPROVED, member, by
        requests.append(request)
        if chosen:
            known.append(member)
        else:
            new.append((member, applicant.members))
    Member.objects.bulk_update(known, ["password", "email"])
    if new:
        save_members([member for member, _look_alikes in new])
        remember_as_distinct(Member, [(member.pk, other.pk) for member, look_alikes in new for other in look_alikes])
    JoinRequest.objects.bulk_update(requests, ["status", "member", "answered_by", "gave_email"])
    # As choosing a password does, this lets in somebody whose name was locked by wrong tries.
    names = {name for request in requests if request.member for name in throttled_names_of(request.member)}
    AccessAttempt.objects.filter(username__in=names).delete()
    tell(APPROVED, [request.member for request in requests])
    withdraw_if_none_waits()
