"""A link to hand round, with its QR code, for `clubhouse/partials/link.html`."""

from typing import Any
from urllib.parse import urlsplit

import segno
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from clubhouse.pages.requests import Request, site_address


def link_with_code(request: Request, path: str) -> dict[str, Any]:
    link = site_address(request) + path
    drawing = segno.make(link, micro=False, error="m").svg_inline(
        omitsize=True, border=4, title=_("QR code of the link"), light="#fff"
    )
    return {
        "link": link,
        "qr": mark_safe(drawing),
        "local_only": urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"),
    }
