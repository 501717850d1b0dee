"""A link to hand round, with its QR code, for `clubhouse/partials/link.html`."""

from typing import Any

import segno
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from clubhouse.config.servers import works_only_here
from clubhouse.pages.requests import Request, site_address


def link_with_code(request: Request, path: str) -> dict[str, Any]:
    link = site_address(request) + path
    drawing = segno.make(link, micro=False, error="m").svg_inline(
        omitsize=True, border=4, title=_("QR code of the link"), light="#fff"
    )
    return {
        "link": link,
        "qr": mark_safe(drawing),
        "local_only": works_only_here(link),
    }
