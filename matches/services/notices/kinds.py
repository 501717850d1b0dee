"""Every notice and job of this app, for `apps.py` to register."""

from datetime import time

from django.utils.translation import gettext_lazy

from clubhouse.registry.background import Job, Nightly
from matches.services.notices import cards, messages, reminders, results, starts, waiting

NOTICE_KINDS = [
    starts.START,
    starts.CANCELLED,
    waiting.UNFINISHED,
    waiting.ROUND_TO_CONFIRM,
    waiting.DISPUTE,
    waiting.REQUEST_TO_REOPEN,
    waiting.TO_CLOSE,
    cards.CARD_RESULT,
    results.RESULT,
    messages.MESSAGE,
]
JOBS = [
    Job(results.tell_result_of_large_field, gettext_lazy("Telling a competition's entrants its result")),
    Job(reminders.remind_about_golf, gettext_lazy("Reminders of unfinished cards and competitions"), Nightly(time(8))),
]
