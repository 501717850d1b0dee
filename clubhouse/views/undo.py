"""Past imports, and undoing one."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from clubhouse import registry
from clubhouse.errors import Refusal
from clubhouse.member_data.effects import moves_in_words
from clubhouse.models import Import
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import page_of
from clubhouse.pages.requests import Request
from clubhouse.tables.places import file_label
from clubhouse.undo.plan import UndoLine, UndoPlan
from clubhouse.undo.undoing import imports_open_to, preview_undo, undo_import
from clubhouse.views.member_data import MOVES_IN_VIEW

_IMPORTS_A_PAGE = 50


@dataclass(frozen=True)
class _PastImport:
    record: Import
    file: str
    counts: str

    @classmethod
    def of(cls, record: Import) -> "_PastImport":
        counts = registry.kinds[record.kind].words.counts(added=record.added, updated=record.updated)
        return cls(record, file_label(record.file_name), counts)


def past_imports(request: Request) -> HttpResponse:
    page = page_of(request, imports_open_to(request.user).select_related("by"), _IMPORTS_A_PAGE)
    context = {"page": page, "imports": [_PastImport.of(record) for record in page]}
    return render(request, "clubhouse/undo/past_imports.html", context)


@may_take_long(gettext_lazy("Working out what undoing the import does"))
def undo(request: Request, import_id: int) -> HttpResponse:
    record, refused = get_object_or_404(Import, pk=import_id), ""
    if request.method == "POST":
        try:
            done = undo_import(import_id=import_id, by=request.user, seen=request.POST.get("seen"))
        except Refusal as refusal:
            refused = str(refusal)
        else:
            messages.success(request, " ".join(_report(done)))
            return redirect("past-imports")
    plan = preview_undo(import_id=import_id, by=request.user)
    context = {
        "plan": plan,
        "record": plan.record,
        "file": file_label(record.file_name),
        "refused": refused,
        "moves": plan.moves[:MOVES_IN_VIEW],
        "more_moves": plan.moves[MOVES_IN_VIEW:],
    }
    return render(request, "clubhouse/undo/undo.html", context)


def _report(done: UndoPlan) -> list[str]:
    def listed(lines: list[UndoLine]) -> dict[str, str]:
        return {"list": pgettext("between the long items of a list", "; ").join(line.words for line in lines)}

    report = [_("The import of %(file)s is undone.") % {"file": file_label(done.record.file_name)}]
    if done.removed:
        report.append(_("Taken away: %(list)s.") % listed(done.removed))
    if done.lost:
        report.append(_("Lost with it: %(list)s.") % listed(done.lost))
    if done.put_back:
        report.append(_("Put back: %(list)s.") % listed(done.put_back))
    if done.staying:
        report.append(_("Left in place: %(list)s.") % listed(done.staying))
    if moves := list(moves_in_words(done.moves)):
        return [*report, *moves]
    return [*report, _("No handicap or rating moved.")]
