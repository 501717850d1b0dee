"""Counting a round once when it has two records. The caller holds the golfer's lock, and replays afterwards.

Both records are kept. The copy is deleted and points at the one that counts, so it can come back if that one goes.
"""

from collections.abc import Iterable, Sequence

from django.utils import timezone

from clubhouse.database.bulk import update_rows
from clubhouse.models import Member
from clubhouse.services.distinct_pairs import remember_as_distinct
from handicaps.models import Round, RoundChange
from handicaps.services.competition_cards import origins_of
from handicaps.services.markers.copies import keep_dismissals, rounds_counted_once
from handicaps.services.round_writes import log_changes, restore_rounds
from handicaps.services.sameness import precedence, said_to_differ

_COPIES_AT_ONCE = 500


def in_order_of_precedence(rounds: Sequence[Round]) -> list[Round]:
    """The one that should count comes first. Equals keep their order."""
    origins = origins_of(rounds)
    return sorted(rounds, key=lambda each: precedence(each, origins.get(each.pk)), reverse=True)


def with_its_other_nine(copy: Round, alike: Iterable[Round], *, within: Round) -> list[Round]:
    """An eighteen that takes the place of one of its nines takes the place of the other too."""
    other_nines = [each for each in alike if each.is_other_nine_of(copy)] if within.holes > copy.holes else []
    return [copy, *other_nines[:1]]


def set_aside(copies: Sequence[tuple[Round, Round]], by: Member) -> None:
    """Each pair is a copy, then the round that counts in its place."""
    if not copies:
        return
    _make_copies(copies)
    rounds_counted_once(copies)
    log_changes([copy for copy, _kept in copies], RoundChange.Action.SET_ASIDE, by)
    # Undoing an import must not take away a round that also arrived another way.
    also_elsewhere = [kept.pk for copy, kept in copies if kept.imported_in_id not in (None, copy.imported_in_id)]
    Round.with_deleted.filter(pk__in=also_elsewhere).update(imported_in=None)


def give_way_to_import(copies: Sequence[tuple[Round, Round]]) -> set[int]:
    """As `set_aside`, for rounds that an import has just added. Undoing it brings the copies back.

    The import is the record of who did it, and the command line has nobody to name in a round's history.
    Returns the ids of the members for whom this changed a round's hold.
    """
    holds_changed: set[int] = set()
    for start in range(0, len(copies), _COPIES_AT_ONCE):
        some = copies[start : start + _COPIES_AT_ONCE]
        keep_dismissals(some)
        _make_copies(some)
        holds_changed.update(rounds_counted_once(some))
    return holds_changed


def _make_copies(copies: Sequence[tuple[Round, Round]]) -> None:
    kept_for, now = {copy.pk: kept for copy, kept in copies}, timezone.now()
    earlier_copies = list(Round.with_deleted.filter(copy_of__in=kept_for))
    for earlier in earlier_copies:
        earlier.copy_of = kept_for[earlier.copy_of_id or 0]
    for copy, kept in copies:
        copy.deleted_at, copy.copy_of = now, kept
    Round.with_deleted.filter(pk__in=kept_for).update(deleted_at=now)
    update_rows(Round, [*earlier_copies, *(copy for copy, _kept in copies)], ["copy_of"])
    distinct = said_to_differ(kept_for)
    remember_as_distinct(
        Round, [(kept.pk, other) for copy, kept in copies for other in distinct[copy.pk] if other != kept.pk]
    )


def copies_of(rounds: Sequence[Round]) -> dict[int, list[Round]]:
    """By the id of each round: its copies, the best first."""
    found: dict[int, list[Round]] = {each.pk: [] for each in rounds}
    copies = Round.with_deleted.filter(copy_of__in=found).select_related("tee__course")
    for copy in in_order_of_precedence(list(copies)):
        found[copy.copy_of_id or 0].append(copy)
    return found


def those_that_return(copies: Sequence[Round]) -> list[Round]:
    """Which of a round's copies count again when it goes: the best, and where that is a nine, the other nine too."""
    return [*copies[:1], *[each for each in copies if each.is_other_nine_of(copies[0])][:1]]


def hand_over(copies_of_each: Iterable[Sequence[Round]], by: Member) -> list[Round]:
    """For the copies of rounds that no longer stand for what those record. Returns the ones that count again."""
    returning, staying = [], []
    for copies in copies_of_each:
        counting = those_that_return(copies)
        returning += counting
        for copy in copies:
            if copy not in counting:
                copy.copy_of = copies[0]
                staying.append(copy)
    restore_rounds(returning, by)
    update_rows(Round, staying, ["copy_of"])
    return returning


def hand_over_to_copies(leaving: Round, by: Member) -> list[Round]:
    return hand_over(copies_of([leaving]).values(), by)
