"""Taking data out, and the page that lists every way in and out."""

from dataclasses import dataclass
from tempfile import TemporaryFile

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse import registry
from clubhouse.backups.saving import write_backup
from clubhouse.errors import Refusal
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.requests import Request
from clubhouse.services.members import require_admin
from clubhouse.tables.kinds import ExportOptions, Kind, export_file, find_format
from clubhouse.tables.messages import for_browser
from clubhouse.views.downloads import download, kind_or_404, text_download


@dataclass(frozen=True)
class _DownloadLink:
    kind: Kind
    label: str
    query: dict[str, str]


def overview(request: Request) -> HttpResponse:
    kinds = [kind for kind in registry.kinds.values() if request.club.plays(kind.sport)]
    context = {
        "imports": [kind for kind in kinds if kind.imported_by(request.user)],
        "downloads": [link for kind in kinds if kind.exported_by(request.user) for link in _download_links(kind)],
    }
    return render(request, "clubhouse/files/overview.html", context)


def _download_links(kind: Kind) -> list[_DownloadLink]:
    """A kind that is kept in several lists has a download for each. Its first option suggests the lists."""
    option = kind.export_options[0] if kind.export_options else None
    if option is None or option.suggest is None:
        return [_DownloadLink(kind, kind.title, {})]
    # Translators: a download, as in "Games: Rapid".
    label = _("%(kind)s: %(list)s")
    return [
        _DownloadLink(kind, label % {"kind": kind.title, "list": name}, {option.name: name})
        for name in option.suggest()
    ]


@may_take_long(gettext_lazy("Making your file"), one_at_a_time=True)
def export(request: Request, kind: str) -> HttpResponseBase:
    chosen = kind_or_404(request, kind)
    if not chosen.exported_by(request.user):
        raise PermissionDenied(_("Only the committee can download these."))
    flags = {each.name: request.GET[each.name] for each in chosen.every_export_option if request.GET.get(each.name)}
    options = ExportOptions(flags, by=request.user)
    try:
        format = find_format(chosen, request.GET.get("format") or "csv")
        stem = slugify(" ".join([chosen.name, *flags.values()]))[:80]
        return text_download(
            f"{stem}-{request.club.today()}.{format.name if format else 'csv'}",
            lambda out: export_file(chosen, out, options, format),
            format.content_type if format else "text/csv",
        )
    except Refusal as refusal:
        problems = [for_browser(problem.message) for problem in refusal.problems]
        return render(request, "clubhouse/files/refused.html", {"problems": problems}, status=400)


def backup(request: Request) -> HttpResponseBase:
    require_admin(request.user)
    file = TemporaryFile(dir=settings.DATA_FOLDER)  # noqa: SIM115 The response closes it.
    write_backup(file)
    return download(
        file, f"{slugify(request.club.name) or 'club'}-backup-{request.club.today()}.zip", "application/zip"
    )
