"""One person's data: taking a copy, merging two records, and anonymising."""

import io
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.errors import Refusal
from clubhouse.forms.members import AnonymiseForm, OtherRecordForm
from clubhouse.identity.forgotten import former_name
from clubhouse.member_data import changes
from clubhouse.member_data.declarations import FigureKey
from clubhouse.member_data.download import write_download
from clubhouse.member_data.effects import stored_figures
from clubhouse.member_data.mentions import Mention
from clubhouse.member_data.merge_preview import MergePreview, preview_merge
from clubhouse.models import Member
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import chosen, member_or_404
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_admin
from clubhouse.views.downloads import download

# The smaller moves are behind one tap.
MOVES_IN_VIEW = 8
# The start of the name of each field that answers one of a merge's questions.
_ANSWER = "answer-"


@dataclass(frozen=True)
class _SideBySideRow:
    """One row of the table that has two records side by side."""

    label: str
    kept: object
    gone: object


@dataclass(frozen=True)
class _MentionsInPlace:
    """A card, competition or event in words, with its mentions."""

    place: str
    mentions: list[Mention]


@may_take_long(gettext_lazy("Making your file"), one_at_a_time=True)
def own_data(request: Request, member_id: int) -> HttpResponseBase:
    member = member_or_404(member_id)
    if member != request.user and not request.user.is_admin:
        raise PermissionDenied(_("Only the member and the club's admins can download this."))
    file = io.BytesIO()
    write_download(member, file)
    return download(file, f"{slugify(member.name) or 'member'}-{request.club.today()}.zip", "application/zip")


@may_take_long(gettext_lazy("Working out the merge"))
def merge(request: Request, member_id: int) -> HttpResponse:
    require_admin(request.user)
    kept = member_or_404(member_id)
    others = Member.objects.with_namesakes().exclude(pk=kept.pk)
    form = OtherRecordForm(posted(request) or request.GET, kept=kept)
    gone = form.other()
    refused = []
    answers = {name.removeprefix(_ANSWER): str(request.POST[name]) for name in request.POST if name.startswith(_ANSWER)}
    if gone and request.method == "POST" and "check" not in request.POST:
        try:
            seen = request.POST.get("seen")
            notes = changes.merge_members(kept=kept, gone=gone, by=request.user, seen=seen, answers=answers)
        except Refusal as refusal:
            refused = str(refusal).splitlines()
            # Either record may have changed or gone while the merge waited its turn.
            kept, gone = member_or_404(member_id), chosen(others, str(gone.pk))
        else:
            done = _("%(gone)s is merged into %(kept)s.") % {"gone": gone.label, "kept": kept.name}
            messages.success(request, " ".join([done, *notes]))
            return redirect(kept)
    elif not gone and request.method == "POST":
        refused = [_("Nothing was merged, because the other record is not there. It may have been merged already.")]
    objections = changes.objections_to(kept, gone, request.user) if gone else []
    context: dict[str, Any] = {
        "kept": kept,
        "gone": gone,
        "form": form,
        "objections": objections,
        "refused": [words for words in refused if words not in objections],
    }
    if gone and not objections:
        context |= _what_would_happen(preview_merge(kept=kept, gone=gone, by=request.user, answers=answers))
    if gone:
        context |= _side_by_side(kept, gone)
    return render(request, "clubhouse/member_data/merge.html", context)


def _side_by_side(kept: Member, gone: Member) -> dict[str, Any]:
    stored = stored_figures([kept, gone])

    def shown(member: Member, what: str) -> str:
        figure = stored.get(FigureKey(member.pk, what))
        return figure.shown if figure else "–"

    figure_names = dict.fromkeys(key.what for key in stored if key.member_id in (kept.pk, gone.pk))
    rows = [_SideBySideRow(what, shown(kept, what), shown(gone, what)) for what in figure_names]
    of_kept, of_gone = changes.labelled_holdings(kept), changes.labelled_holdings(gone)
    rows += [
        _SideBySideRow(label, of_kept[label], of_gone[label]) for label in of_kept if of_kept[label] or of_gone[label]
    ]
    return {"pair": (kept, gone), "comparisons": rows}


def _what_would_happen(preview: MergePreview) -> dict[str, Any]:
    return {"preview": preview, "moves": preview.moves[:MOVES_IN_VIEW], "more_moves": preview.moves[MOVES_IN_VIEW:]}


@may_take_long(gettext_lazy("Anonymising the member"))
def anonymise(request: Request, member_id: int) -> HttpResponse:
    require_admin(request.user)
    member = member_or_404(member_id)
    form = AnonymiseForm(posted(request), member=member)
    # A page that listed no mentions sends no digest, and then only the sure ones are replaced.
    seen = request.POST.get("seen")
    ticked = None if seen is None else set(request.POST.getlist("mention"))
    if form.is_valid():
        with refusals_on(form):
            notes = changes.anonymise_member(member=member, by=request.user, ticked=ticked, seen=seen)
            done = _("The member is anonymised as “%(name)s”, and cannot sign in.")
            messages.success(request, " ".join([done % {"name": former_name(member)}, *notes]))
            return redirect(member)
    mentions = changes.mentions_to_erase(member)
    sure = [mention for mention in mentions if mention.sure]
    context = {
        "member": member,
        "form": form,
        "former_name": former_name(member),
        "seen": changes.digest_of_mentions(mentions),
        "doubtful": _by_place([mention for mention in mentions if not mention.sure]),
        "sure": _by_place(sure),
        "sure_count": len(sure),
        "ticked": {mention.key for mention in sure} if ticked is None else ticked,
    }
    return render(request, "clubhouse/member_data/anonymise.html", context)


def _by_place(mentions: list[Mention]) -> list[_MentionsInPlace]:
    places = defaultdict(list)
    for mention in mentions:
        places[mention.place].append(mention)
    return [_MentionsInPlace(here[0].text.describe(place), here) for place, here in places.items()]
