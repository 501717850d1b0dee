"""The committee's message to a competition's entrants."""

from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.notices import Wording
from matches.models import Message
from matches.models.messages import LONGEST_MESSAGE


def message_words(notice: Notice) -> Wording:
    message = notice.record
    address = reverse("competition-messages", args=[message.competition_id])
    return Wording(_heading(message), address, message.text, chat=message_for_chat(message))


def message_for_chat(message: Message) -> str:
    return f"{_heading(message)}\n\n{message.text}"


def _heading(message: Message) -> str:
    return _("%(competition)s: a message from %(name)s") % {"competition": message.competition, "name": message.by.name}


def too_long_in_words(length: int) -> str:
    words = _("The message is too long. The most characters that it can have is %(most)s, and it has %(length)s.")
    return words % {"most": LONGEST_MESSAGE, "length": length}
