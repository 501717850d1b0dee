"""Text that a page offers to copy. Give `clubhouse/partials/group_chats.html` a list of them, as `chat_texts`."""

from collections.abc import Iterable
from typing import NamedTuple

from clubhouse.pages.requests import Request, site_address


class ChatText(NamedTuple):
    """`key` and `label` tell it from any others on its page."""

    key: str
    label: str
    text: str


def chat_text(request: Request, key: str, label: str, lines: Iterable[str], path: str) -> ChatText:
    """It ends with the page's full address, which must be one that needs a sign-in."""
    return ChatText(f"-{key}", label, "\n".join([*lines, "", site_address(request) + path]))
