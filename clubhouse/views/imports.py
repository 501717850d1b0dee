"""Importing from the browser: choose a file, look over what it would do, and watch it go in."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from clubhouse.errors import Refusal
from clubhouse.forms.import_questions import TopicPage
from clubhouse.forms.imports import AnswersForm, UploadForm
from clubhouse.models import Import, Member
from clubhouse.pages.parameters import chosen
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.tables.findings import FINDINGS_COLUMNS, findings_rows, shared_problems
from clubhouse.tables.jobs import Answers, Job, StopReason
from clubhouse.tables.kinds import Kind
from clubhouse.tables.messages import for_browser
from clubhouse.tables.places import unit_heading
from clubhouse.tables.preview import ImportPreview
from clubhouse.tables.writer import same_at_every_club, write_table
from clubhouse.views.downloads import importable_or_404, text_download
from clubhouse.wording.lists import all_of

MOST_LISTED = 100
_MOVES_IN_VIEW = 20


def start(request: Request, kind: str) -> HttpResponse:
    importing = importable_or_404(request, kind)
    initial = _initial_options(request, importing)
    form = UploadForm(posted(request), request.FILES or None, kind=importing, by=request.user, initial=initial)
    if form.is_valid():
        source, chunks = form.content()
        with refusals_on(form):
            job = Job.create(kind=importing, source=source, chunks=chunks, by=request.user)
            job.start(form.with_options(Answers(encoding="" if form.cleaned_data["file"] else "utf-8")))
            return redirect("import-job", job.token)
    only_their_own = not request.user.is_committee
    needed = [column.name for column in importing.columns if column.required]
    if only_their_own:
        needed = [name for name in needed if name != "member"]
    context = {
        "kind": importing,
        "form": form,
        "only_their_own": only_their_own,
        "needed_count": len(needed),
        "needed_columns": _in_bold(needed),
    }
    return render(request, "clubhouse/files/start.html", context)


def _initial_options(request: Request, kind: Kind) -> dict[str, str]:
    """From the address, or from an earlier upload that is being tried again."""
    given = [option.name for option in kind.import_options if option.name in request.GET]
    initial = {f"option_{name}": request.GET[name] for name in given}
    if member := chosen(Member.objects.all(), request.GET.get("member")):
        initial["member"] = member.tag
    if earlier := Job.find(request.GET.get("again", ""), request.user):
        initial |= {f"option_{name}": value for name, value in earlier.answers.flags.items()}
        initial["member"] = earlier.answers.member
        initial["pasted"] = earlier.pasted_text
    return initial


def _in_bold(columns: list[str]) -> str:
    if not columns:
        return ""
    # Each name is escaped, and only a translation's own words go between them.
    return mark_safe(all_of(format_html('<strong translate="no">{}</strong>', name) for name in columns))


def _job(request: Request, token: str) -> Job | None:
    if job := Job.find(token, request.user):
        importable_or_404(request, job.kind.name)
    return job


@never_cache
def review(request: Request, token: str) -> HttpResponse:
    # A job's files can go at any moment: they are cleared after a day, and a tidy admin may be sooner.
    with suppress(FileNotFoundError):
        if job := _job(request, token):
            return _review(request, job)
    return _gone(request)


def _gone(request: Request) -> HttpResponse:
    if request.htmx:
        return HttpResponseClientRefresh()
    return render(request, "clubhouse/files/gone.html", status=404)


def _review(request: Request, job: Job) -> HttpResponse:
    """One address shows a job at every stage: at work, done, previewed or stopped."""
    context: dict[str, Any] = {"job": job, "kind": job.kind}
    if job.running:
        if request.method == "POST":
            return redirect(request.path)
        template_name = "clubhouse/partials/progress.html" if request.htmx else "clubhouse/files/working.html"
        return render(request, template_name, context)
    if request.htmx:
        return HttpResponseClientRefresh()
    outcome = job.outcome
    if "report" in outcome:
        return _done(request, job, outcome)
    if "discard" in request.POST:
        job.discard()
        messages.info(request, _("Nothing was imported."))
        return redirect(_page_it_came_from(job))
    if preview := ImportPreview.from_json(outcome.get("preview", {})):
        return _preview(request, job, preview)
    # A preview from before an upgrade is simply made again.
    if request.method == "POST" or "preview" in outcome:
        job.start(job.answers)
        return redirect(request.path)
    is_stored = job.stop is StopReason.STORED_WITHOUT_REPORT
    context["heading"] = _("The file is imported") if is_stored else _("The import stopped")
    return render(request, "clubhouse/files/stopped.html", context)


def _page_it_came_from(job: Job) -> str:
    return reverse("paste-members") if job.answers.expects_shape else reverse("import", args=[job.kind.name])


def _done(request: Request, job: Job, outcome: dict[str, Any]) -> HttpResponse:
    if request.POST.get("next_sheet") in job.sheets_left:
        return _next_sheet(request, job, request.POST["next_sheet"])
    *notes, counts = outcome["report"]
    record = Import.objects.filter(pk=outcome.get("import") or 0).first()
    context = {"job": job, "kind": job.kind, "counts": counts, "notes": notes, "record": record}
    return render(request, "clubhouse/files/done.html", context)


def _next_sheet(request: Request, done: Job, sheet: str) -> HttpResponse:
    answers = done.answers.for_sheet(sheet)
    try:
        job = Job.create(kind=done.kind, source=done.source, chunks=[done.upload.read_bytes()], by=request.user)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(request.path)
    done.upload.unlink(missing_ok=True)
    job.start(answers)
    return redirect("import-job", job.token)


def _answered(request: Request, job: Job, form: AnswersForm) -> HttpResponse:
    preview, answers = form.preview, form.new_answers()
    changed = answers != job.answers
    # Only what has been shown is stored, so a changed answer is previewed first.
    store = "store" in request.POST and preview.ready and not changed and not form.is_stale
    if "store" in request.POST and not store:
        if form.is_stale:
            messages.info(request, _("The preview has changed since that page was drawn. Nothing is stored yet."))
        else:
            messages.info(request, _("You changed an answer, so the file is checked again. Nothing is stored yet."))
    if store and answers.sheet:
        answers.sheets_left = [name for name in answers.sheets_left or preview.sheets if name != preview.sheet]
    turned_to = TopicPage.read(request.POST.get("turn_to", ""))
    if changed or not turned_to:
        job.start(answers, store=store)
    return redirect(f"{request.path}?at={turned_to}#topic-{turned_to.topic}" if turned_to else request.path)


def _preview(request: Request, job: Job, preview: ImportPreview) -> HttpResponse:
    place = TopicPage.read(request.GET.get("at", ""))
    form = AnswersForm(
        posted(request), kind=job.kind, by=request.user, preview=preview, answers=job.answers, place=place
    )
    if form.is_valid():
        return _answered(request, job, form)
    faults = shared_problems(preview)
    context = {
        "job": job,
        "kind": job.kind,
        "row_count": f"{preview.row_count:,}",
        "unit_heading": unit_heading(preview.unit),
        "preview": preview,
        "form": form,
        "refusal": [for_browser(line) for line in preview.refusal],
        "faults": faults[:MOST_LISTED],
        "more_faults": len(faults) > MOST_LISTED or any(fault.rows_not_listed for fault in faults),
        "notes": [for_browser(line) for line in preview.notes[:MOST_LISTED]],
        "encoding_notes": [for_browser(line) for line in preview.encoding_notes],
        "also": [for_browser(line) for line in preview.also],
        "first_moves": preview.moves[:_MOVES_IN_VIEW],
        "other_moves": preview.moves[_MOVES_IN_VIEW:],
        "again_url": f"{_page_it_came_from(job)}?again={job.token}",
    }
    return render(request, "clubhouse/files/preview.html", context)


def problems(request: Request, token: str) -> HttpResponseBase:
    job = _job(request, token)
    if job is None:
        return _gone(request)
    preview = job.preview
    if preview is None and "preview" in job.outcome:
        return redirect("import-job", job.token)
    rows = findings_rows(preview or ImportPreview())
    return text_download("problems.csv", lambda out: write_table(out, FINDINGS_COLUMNS, rows))


def template(request: Request, kind: str) -> HttpResponseBase:
    """An example file to fill in. Like an export, it is the same in every language."""
    importing = importable_or_404(request, kind)
    columns, rows = importing.template_columns, importing.examples
    if not request.user.is_committee:
        columns = [name for name in columns if name != "member"]
        rows = [{name: value for name, value in row.items() if name != "member"} for row in rows]
    with same_at_every_club():
        return text_download(f"{importing.name}-template.csv", lambda out: write_table(out, columns, rows))
