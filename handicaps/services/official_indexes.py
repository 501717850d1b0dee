"""Typing, correcting and removing an official index, and the club's choices about them."""

from collections.abc import Callable, Collection, Iterator
from datetime import date, timedelta
from decimal import Decimal

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.services.members import require_admin
from clubhouse.wording.dates import day_name
from handicaps.models import OfficialIndex, Rulebook
from handicaps.rules.checks import EARLIEST_ROUND
from handicaps.rules.official import DatedIndex
from handicaps.services.official_effects import IndexChanges
from handicaps.services.playing_off import officials_to_play_off
from handicaps.services.standings import lock

# A higher app's functions, which bring its own copies up to date.
index_followers: list[Callable[[], None]] = []


def indexes_changed() -> None:
    """Call it in the transaction that changed any. The followers wait for the commit, since members are locked last."""
    for follow in index_followers:
        transaction.on_commit(follow, robust=True)


def date_problems(day: date, today: date) -> Iterator[Problem]:
    """A national body revises overnight, so tomorrow's index may be known. A later date is a slip."""
    if day > today + timedelta(days=1):
        words = _("%(day)s is in the future. An official index can be dated tomorrow at the latest.")
        yield Problem(words % {"day": day_name(day)}, "date")
    elif day < EARLIEST_ROUND:
        years = {"year": day.year, "earliest": EARLIEST_ROUND.year}
        yield Problem(_("The year %(year)s is before %(earliest)s.") % years, "date")


def may_type_for(by: Member, member: Member, rules: Rulebook) -> bool:
    return by.is_committee or (by == member and rules.members_type_official)


def may_change(by: Member, stored: OfficialIndex, rules: Rulebook) -> bool:
    """A member can change only what they typed themselves."""
    return by.is_committee or (stored.member_id == stored.by_id == by.pk and rules.members_type_official)


@transaction.atomic
def give_index(
    *, member: Member, day: date, index: Decimal | None, by: Member, correcting: int | None = None
) -> IndexChanges | None:
    """With no `index`, they have none from that day. `correcting` is the id of one that this takes the place of.

    Returns None where that is on record already.
    """
    rules = Rulebook.current()
    if not may_type_for(by, member, rules):
        raise PermissionDenied(_("Only the committee can give an official index."))
    if problems := list(date_problems(day, Club.current().today())):
        raise Refusal(*problems)
    lock([member.pk])
    wrong = _to_change(member, correcting, by, rules) if correcting else None
    same_day = OfficialIndex.objects.filter(member=member, day=day).first()
    if same_day and same_day.index == index and wrong in (None, same_day):
        return None
    if same_day and same_day != wrong:
        if may_change(by, same_day, rules):
            words = _("That day already has one: %(stored)s. Correct that one, or choose another date.")
        else:
            words = _("That day already has one: %(stored)s. Only the committee can correct it.")
        raise Refusal(Problem(words % {"stored": same_day}, "date"))
    draft = OfficialIndex(pk=correcting, member=member, day=day, index=index, by=by, at=timezone.now())
    changes = IndexChanges.of([draft], [wrong] if wrong else [])
    # A corrected one loses its `imported_in`, so that undoing the import leaves the correction.
    draft.save()
    indexes_changed()
    return changes


@transaction.atomic
def remove_index(*, member: Member, index_id: int, by: Member) -> IndexChanges:
    lock([member.pk])
    wrong = _to_change(member, index_id, by, Rulebook.current())
    changes = IndexChanges.of(removed=[wrong])
    wrong.delete()
    indexes_changed()
    return changes


def _to_change(member: Member, index_id: int, by: Member, rules: Rulebook) -> OfficialIndex:
    stored = OfficialIndex.objects.filter(member=member, pk=index_id).first()
    if stored is None:
        raise Refusal(_("Nothing changed, because that official index has been removed."))
    if not may_change(by, stored, rules):
        raise PermissionDenied(_("Only the committee can change this official index."))
    return stored


@transaction.atomic
def choose_official_rules(*, plays_off: bool, members_type: bool, stale_after: int, by: Member) -> None:
    """No card that has started is touched, since each has its own copy of its handicaps."""
    require_admin(by)
    Rulebook.objects.update_or_create(
        defaults={
            "plays_off_official": plays_off,
            "members_type_official": members_type,
            "official_stale_after": stale_after,
        }
    )
    indexes_changed()


def stale_indexes(day: date, member_ids: Collection[int] | None = None) -> dict[int, DatedIndex]:
    """By member id, those that are played off that day and are older than the club would like."""
    official = officials_to_play_off(day, member_ids)
    most_days = Rulebook.current().official_stale_after if official else 0
    return {member_id: each for member_id, each in official.items() if each.days_old(day) > most_days}
