"""The admin's side of the join link: the link itself, and answering the requests that it brings."""

import re
from dataclasses import dataclass

from django.contrib import messages
from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from clubhouse.forms.joining import OtherMemberForm
from clubhouse.identity.applicants import Applicant, can_be_claimed
from clubhouse.models import JoinLink, JoinRequest, Member, Role
from clubhouse.pages.qr_codes import link_with_code
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency
from clubhouse.services.joining import answering
from clubhouse.services.joining.asking import MOST_WAITING
from clubhouse.services.joining.link import set_join_link
from clubhouse.services.members import require_admin
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.wording.lists import all_of

_MOST_NAMED = 5
# A record's id, and the digest of what the admin was shown about it. Somebody new has the id 0.
_CHOICE = re.compile(r"([0-9]{1,18}):(\w*)")


@dataclass(frozen=True)
class _Option:
    """One thing that a request could be approved as."""

    member: Member
    digest: str

    @property
    def is_open(self) -> bool:
        return can_be_claimed(self.member)


def home_items(request: Request) -> list[HomeItem]:
    if not request.user.is_admin:
        return []
    waiting = JoinRequest.objects.waiting().aggregate(count=Count("pk"), since=Min("asked_at"))
    if not waiting["count"]:
        return []
    title = ngettext("%(count)s request to join", "%(count)s requests to join", waiting["count"]) % waiting
    detail = _("Nobody can sign in until you approve their request.")
    return [HomeItem(Urgency.WAITING, waiting["since"], title, reverse("join-requests"), detail)]


@never_cache
def join_link(request: Request) -> HttpResponse:
    require_admin(request.user)
    if request.method == "POST":
        with refusals_said(request):
            on = "revoke" not in request.POST
            had_one = set_join_link(on=on, by=request.user, seen=request.POST.get("seen"))
            messages.success(request, _link_change_in_words(has_one=on, had_one=had_one))
        return redirect("join-link")
    key = JoinLink.current_key()
    context = {
        "seen": fingerprint(key),
        "is_undecided": not key and not JoinLink.objects.exists(),
        "waiting": JoinRequest.objects.waiting().count(),
        **(link_with_code(request, reverse("join", args=[key])) if key else {}),
    }
    return render(request, "clubhouse/joining/link.html", context)


def _link_change_in_words(*, has_one: bool, had_one: bool) -> str:
    if has_one:
        return _("This is the new link. The old one has stopped working.") if had_one else _("The link is ready.")
    return _("The link is switched off.") if had_one else _("The club has no join link. You can make one at any time.")


@never_cache
def join_requests(request: Request) -> HttpResponse:
    require_admin(request.user)
    if request.method == "POST":
        _answer_many(request)
        return redirect("join-requests")
    waiting = answering.waiting_applicants()
    answered = JoinRequest.objects.kept().exclude(status=JoinRequest.Status.WAITING)
    context = {
        "waiting": waiting,
        "plain": [(each, answering.digest_of(each)) for each in waiting if each.is_plain],
        "doubtful": [each for each in waiting if not each.is_plain],
        "is_full": len(waiting) >= MOST_WAITING,
        "answered": answered.select_related("member", "answered_by").order_by("-pk")[:MOST_WAITING],
    }
    return render(request, "clubhouse/joining/requests.html", context)


def _choices(request: Request, name: str) -> dict[int, str]:
    found = (_CHOICE.fullmatch(value) for value in request.POST.getlist(name)[:MOST_WAITING])
    return {int(each[1]): each[2] for each in found if each}


def _answer_many(request: Request) -> None:
    ticked = _choices(request, "ticked")
    if not ticked:
        messages.error(request, _("Nobody was ticked, so nothing changed."))
    elif "decline" in request.POST:
        _say_declined(request, answering.decline(request_ids=list(ticked), by=request.user))
    else:
        answered = answering.approve_plain(seen=ticked, by=request.user)
        names = [str(each.member) for each in answered.done]
        if len(names) > _MOST_NAMED:
            words = ngettext("%(count)s member can now sign in.", "%(count)s members can now sign in.", len(names))
            messages.success(request, words % {"count": len(names)})
        elif names:
            words = ngettext("%(names)s can now sign in.", "%(names)s can now sign in.", len(names))
            messages.success(request, words % {"names": all_of(names)})
        _say_what_was_left(request, answered)


def _say_declined(request: Request, answered: answering.Answered) -> None:
    if count := len(answered.done):
        words = ngettext("%(count)s request was declined.", "%(count)s requests were declined.", count)
        messages.success(request, words % {"count": count})
    _say_what_was_left(request, answered)


def _say_what_was_left(request: Request, answered: answering.Answered) -> None:
    for sentence in answered.left[:_MOST_NAMED]:
        messages.warning(request, sentence)
    if more := len(answered.left[_MOST_NAMED:]):
        words = ngettext("%(count)s more was left as it is.", "%(count)s more were left as they are.", more)
        messages.warning(request, words % {"count": more})


@never_cache
def join_request(request: Request, request_id: int) -> HttpResponse:
    require_admin(request.user)
    if request.method == "POST":
        return _answer_one(request, request_id)
    applicant = next((each for each in answering.waiting_applicants() if each.request.pk == request_id), None)
    if applicant is None:
        messages.info(request, answering.why_not_waiting(request_id))
        return redirect("join-requests")
    other_form = OtherMemberForm(request.GET if "other" in request.GET else None)
    other = other_form.cleaned_data["other"] if other_form.is_valid() else None
    context = {
        "applicant": applicant,
        "asked": applicant.request,
        "options": _options(applicant, other),
        "digest": answering.digest_of(applicant),
        "other_form": other_form,
    }
    return render(request, "clubhouse/joining/request.html", context)


def _options(applicant: Applicant, other: Member | None) -> list[_Option]:
    members = dict.fromkeys([other, *applicant.members] if other else applicant.members)
    return [_Option(member, answering.digest_of(applicant, member)) for member in members]


def _answer_one(request: Request, request_id: int) -> HttpResponse:
    if "decline" in request.POST:
        _say_declined(request, answering.decline(request_ids=[request_id], by=request.user))
        return redirect("join-requests")
    if "take_back" in request.POST:
        with refusals_said(request):
            member = answering.take_back(request_id=request_id, by=request.user)
            words = _("%(name)s is signed out everywhere, and has no sign-in now. They are still on the club's list.")
            messages.success(request, words % {"name": member.name})
        return redirect("join-requests")
    for member_id, digest in _choices(request, "approve").items():
        with refusals_said(request):
            role = request.POST.get("role", Role.MEMBER)
            asked = answering.approve(
                request_id=request_id, member_id=member_id or None, by=request.user, seen=digest, role=role
            )
            messages.success(request, _approval_in_words(asked, is_new=not member_id))
            return redirect("join-requests")
    is_waiting = JoinRequest.objects.waiting().filter(pk=request_id).exists()
    return redirect(request.get_full_path() if is_waiting else "join-requests")


def _approval_in_words(asked: JoinRequest, *, is_new: bool) -> str:
    assert asked.member
    if is_new:
        words = _("%(name)s is a new member, and can now sign in.")
    elif asked.member.role != Role.MEMBER:
        words = _("%(name)s can now sign in, with the role %(role)s.")
    else:
        words = _("%(name)s can now sign in.")
    return words % {"name": asked.member.name, "role": asked.member.get_role_display()}
