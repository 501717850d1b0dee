"""What the links in an email begin with. No request is at hand when it is worded."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings


def address_for_links() -> str:
    """`CLUBHOUSE_URL`, or else the address that `clubhouse serve` printed. It is empty under another server."""
    address: str = settings.PUBLIC_URL or settings.SERVED_AT
    return address


def works_only_here(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
