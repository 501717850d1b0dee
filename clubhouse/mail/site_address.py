"""What the links in an email begin with. No request is at hand when it is worded."""

from django.conf import settings


def address_for_links(queued_from: str = "") -> str:
    """`CLUBHOUSE_URL`, or else the address that the mail was queued from, or else what `clubhouse serve` printed.

    Under another server it may be empty.
    """
    address: str = settings.PUBLIC_URL or queued_from or settings.SERVED_AT
    return address
