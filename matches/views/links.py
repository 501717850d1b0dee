"""Links that need no account, with their QR codes."""

from typing import Any

from django.urls import reverse

from clubhouse.pages.qr_codes import link_with_code
from clubhouse.pages.requests import Request
from matches.models import Card


def link_of(request: Request, card: Card) -> dict[str, Any]:
    return link_with_code(request, reverse("card-link", args=[card.key])) if card.key else {}
