"""Who a list of official indexes would move, for its preview and its report."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Member
from clubhouse.tables.plans import PlannedMove
from handicaps.models import OfficialIndex, Rulebook
from handicaps.rules.official import DatedIndex
from handicaps.services.official_effects import IndexChanges
from handicaps.services.playing_off import handicaps_on
from handicaps.systems.policies import parse_policy
from handicaps.working.official import cards_left_in_words, move_between


def describe_moves(
    given: Sequence[OfficialIndex], stored: Sequence[OfficialIndex], today: date
) -> tuple[list[PlannedMove], list[str]]:
    """The moves, from the largest, and sentences about the whole. `stored` is `stored_indexes` for these members."""
    if not given:
        return [], []
    day, rules = max(today, *(each.day for each in given)), Rulebook.current()
    of_members = [each for each in given if each.member_id]
    changes = IndexChanges.of(of_members, stored=stored)
    members = {each.member_id: each.member for each in of_members}
    figures = [(member, *changes.on(day, member_id)) for member_id, member in members.items()]
    figures += _of_new_members([each for each in given if not each.member_id])
    moved = [(member, before, after) for member, before, after in figures if _value(before) != _value(after)]

    system = parse_policy(rules.policy)
    changing_source = [member for member, before, after in moved if member.pk and not (before and after)]
    own = handicaps_on(changing_source, day, system) if rules.plays_off_official else {}
    moves = [move_between(member.label, before, after, own.get(member.pk), system) for member, before, after in moved]
    moves.sort(key=lambda sized: (-sized[0], sized[1].name))

    sentences = [_count_of_moves(len(moves), day > today)]
    if overtaken := sum(_is_overtaken(each, changes) for each in _latest_of_each(of_members)):
        words = ngettext(
            "%(count)s member already has a later index, which stays in force.",
            "%(count)s members already have a later index, which stays in force.",
            overtaken,
        )
        sentences.append(words % {"count": overtaken})
    if not rules.plays_off_official:
        sentences.append(_("The club always plays off its own figures, so no card or competition changes."))
    elif cards := changes.cards_left_as_they_are():
        sentences.append(cards_left_in_words(cards))
    return [move for _size, move in moves], sentences


def _of_new_members(given: Sequence[OfficialIndex]) -> list[tuple[Member, None, DatedIndex | None]]:
    return [(each.member, None, each.dated) for each in _latest_of_each(given)]


def _latest_of_each(given: Sequence[OfficialIndex]) -> list[OfficialIndex]:
    return list({id(each.member): each for each in sorted(given, key=lambda each: each.day)}.values())


def _is_overtaken(given: OfficialIndex, changes: IndexChanges) -> bool:
    return max(changes.after[given.member_id]) > given.day


def _value(official: DatedIndex | None) -> Decimal | None:
    return official.value if official else None


def _count_of_moves(count: int, is_tomorrow: bool) -> str:
    if not count:
        return _("Nobody's official index moves.")
    if is_tomorrow:
        words = ngettext(
            "%(count)s member's official index moves by tomorrow.",
            "%(count)s members' official indexes move by tomorrow.",
            count,
        )
    else:
        words = ngettext("%(count)s member's official index moves.", "%(count)s members' official indexes move.", count)
    return words % {"count": count}
