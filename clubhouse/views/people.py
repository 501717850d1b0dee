"""One person's data: taking a copy, merging two records, and anonymising."""

import io
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify

from clubhouse.errors import Refusal
from clubhouse.forms.members import AnonymiseForm
from clubhouse.http import Request, chosen, member_or_404, posted, refusals_on
from clubhouse.models import Member
from clubhouse.persons import changes
from clubhouse.persons.download import write_download
from clubhouse.services.members import require_admin
from clubhouse.views.downloads import download


def own_data(request: Request, member_id: int) -> HttpResponseBase:
    member = member_or_404(member_id)
    if member != request.user and not request.user.is_admin:
        raise PermissionDenied("Only the member and the club's admins can download this.")
    write_download(member, file := io.BytesIO())
    return download(file, f"{slugify(member.name) or 'member'}-{request.club.today()}.zip", "application/zip")


def merge(request: Request, member_id: int) -> HttpResponse:
    require_admin(request.user)
    kept = member_or_404(member_id)
    others = Member.objects.with_namesakes().exclude(pk=kept.pk).order_by("surname_key", "id")
    gone = chosen(others, (posted(request) or request.GET).get("other"))
    objections = changes.objections_to(kept, gone, request.user) if gone else []
    if gone and request.method == "POST":
        try:
            notes = changes.merge_members(kept=kept, gone=gone, by=request.user)
        except Refusal as refusal:
            objections = str(refusal).splitlines()
        else:
            messages.success(request, " ".join([f"{gone.label} is merged into {kept.name}.", *notes]))
            return redirect(kept)
    context: dict[str, Any] = {"kept": kept, "gone": gone, "others": others, "objections": objections}
    if gone:
        mine, theirs = changes.holdings(kept), changes.holdings(gone)
        context["holdings"] = [(name, mine[name], theirs[name]) for name in mine if mine[name] or theirs[name]]
        context["pair"] = kept, gone
    return render(request, "clubhouse/people/merge.html", context)


def anonymise(request: Request, member_id: int) -> HttpResponse:
    require_admin(request.user)
    member = member_or_404(member_id)
    form = AnonymiseForm(posted(request), member=member)
    if form.is_valid():
        with refusals_on(form):
            notes = changes.anonymise_member(member=member, by=request.user)
            messages.success(request, " ".join(["The member is anonymised.", *notes]))
            return redirect(member)
    return render(request, "clubhouse/people/anonymise.html", {"member": member, "form": form})
