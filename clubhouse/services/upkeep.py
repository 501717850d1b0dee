"""Rebuilding every app's stored figures from what happened."""

from contextlib import nullcontext

from clubhouse import registry
from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.registry.order import club_first
from clubhouse.services.notices.silence import telling_nobody


@keeping_members()
def recalculate(*, stale_only: bool = False) -> int:
    """Catching up finishes what somebody did, which may be news. Rebuilding everything is not."""
    with nullcontext() if stale_only else telling_nobody():
        return sum(rebuild(stale_only=stale_only) for rebuild in club_first(registry.recalculators))
