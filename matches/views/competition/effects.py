"""The message after an organiser's action, which is made from what it changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.contrib import messages

from clubhouse.background.long_work import expect_long_work
from clubhouse.pages.requests import Request
from matches.models import Competition
from matches.services.competition.many_rosters import most_rounds_played
from matches.services.competition.snapshots import CompetitionSnapshot, take_snapshot
from matches.views.competition.changes import changes_in_words
from matches.views.competition.group_chat import note_groups_before_change

# Working out a larger field's result twice takes a few seconds. It matters only in a view that `may_take_long`.
_MOST_ROUNDS_WHILE_WAITING = 1200


@contextmanager
def changes_said(
    request: Request,
    competition: Competition,
    *,
    if_nothing: str = "",
    words: Callable[[CompetitionSnapshot, CompetitionSnapshot], list[str]] = changes_in_words,
) -> Iterator[None]:
    """Say what the block did to the competition. Both readings are outside its lock, so no scorer waits for them."""
    if most_rounds_played(competition) > _MOST_ROUNDS_WHILE_WAITING:
        expect_long_work()
    before = take_snapshot(competition.pk)
    yield
    after = take_snapshot(competition.pk)
    if before and after:
        note_groups_before_change(request, before.roster, after.roster)
        if sentences := words(before, after):
            messages.success(request, " ".join(sentences))
        else:
            messages.info(request, if_nothing)
