"""The message after an organiser's action, which is made from what it changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.contrib import messages

from clubhouse.pages.requests import Request
from matches.models import Competition
from matches.services.competition.snapshots import CompetitionSnapshot, take_snapshot
from matches.views.competition.changes import changes_in_words
from matches.views.competition.group_chat import note_groups_before_change


@contextmanager
def changes_said(
    request: Request,
    competition: Competition,
    *,
    if_nothing: str = "",
    words: Callable[[CompetitionSnapshot, CompetitionSnapshot], list[str]] = changes_in_words,
) -> Iterator[None]:
    """Say what the block did to the competition. Both readings are outside its lock, so no scorer waits for them."""
    before = take_snapshot(competition.pk)
    yield
    after = take_snapshot(competition.pk)
    if before and after:
        note_groups_before_change(request, before.roster, after.roster)
        if sentences := words(before, after):
            messages.success(request, " ".join(sentences))
        else:
            messages.info(request, if_nothing)
