"""Every notice and job of this app, for `apps.py` to register."""

from datetime import time

from django.utils.translation import gettext_lazy

from clubhouse.registry.background import Job, Nightly
from ratings.services.notices import events, games, pairings

NOTICE_KINDS = [pairings.PAIRED, games.GAME_WAITS, games.GAME_RESULT, events.EVENT_RESULT, events.EVENT_DELETED]
JOBS = [Job(games.remind_about_chess, gettext_lazy("Reminders of chess games to confirm"), Nightly(time(8)))]
