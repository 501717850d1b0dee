"""The short way into the import of members: paste names, and go on to the usual preview."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from clubhouse.forms.members import PastedNamesForm
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.tables.jobs import Answers, Job
from clubhouse.tables.places import PASTED
from clubhouse.views.downloads import importable_or_404


def paste_members(request: Request) -> HttpResponse:
    kind = importable_or_404(request, "members")
    earlier = Job.find(request.GET.get("again", ""), request.user)
    initial = {"pasted": earlier.pasted_text if earlier else ""}
    form = PastedNamesForm(posted(request), initial=initial, plays_golf=request.club.plays_golf)
    if form.is_valid():
        with refusals_on(form):
            job = Job.create(kind=kind, source=PASTED, chunks=[form.cleaned_data["pasted"].encode()], by=request.user)
            job.start(Answers(encoding="utf-8", expects_shape=True))
            return redirect("import-job", job.token)
    return render(request, "clubhouse/paste_members.html", {"form": form})
