"""Which players get back the starting figures that they had before an import."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.models import ForgottenName, Member
from clubhouse.undo.plan import UndoLine, UndoPlan
from ratings.models import Player, RatingList
from ratings.models.lists import START_FIELDS
from ratings.rules.system import StartingFigures


def choose_starts(plan: UndoPlan) -> dict[int, dict[int, StartingFigures]]:
    """The figures to go back to, by list and then by member."""
    changes = plan.changes_to(RatingList)
    # A record that others were merged into has a change for each of them.
    by_player = defaultdict(list)
    for change in changes:
        by_player[change.record_id, change.member_id or 0].append(change)
    lists = set(RatingList.objects.filter(pk__in={change.record_id for change in changes}).values_list("pk", flat=True))
    now = {(each.rating_list_id, each.member_id): each.start for each in Player.objects.filter(rating_list__in=lists)}
    members = Member.objects.with_namesakes().in_bulk({member_id for list_id, member_id in by_player})
    starts: dict[int, dict[int, StartingFigures]] = defaultdict(dict)
    put_back, staying = [], _anonymised(plan)
    for (list_id, member_id), its_changes in by_player.items():
        if list_id not in lists or member_id not in members:
            continue
        start, name = now.get((list_id, member_id), StartingFigures()), members[member_id].label
        standing = next((change for change in its_changes if _start_in(change.after) == start), None)
        if standing:
            starts[list_id][member_id] = earlier = _start_in(standing.before)
            plan.reversed_changes.update(change.pk for change in its_changes)
            facts = {"name": name, "now": _shown(start), "before": _shown(earlier)}
            put_back.append(_("%(name)s: from %(now)s back to %(before)s.") % facts)
        else:
            staying.append(_("%(name)s: they have been changed again since.") % {"name": name})
    if put_back:
        plan.put_back.append(_line_about(put_back))
    if staying:
        plan.staying.append(_line_about(staying))
    _disregard_players_with_no_start(plan, starts)
    return starts


def _anonymised(plan: UndoPlan) -> list[str]:
    """Anonymising erases what imports changed about a member, so there is nothing to go back to."""
    forgotten = Exists(ForgottenName.objects.filter(member=OuterRef("member")))
    players = plan.added(Player).filter(forgotten).exclude(start_rating=None).select_related("member")
    return [_("%(name)s has been anonymised.") % {"name": each.member.name} for each in players.order_by("pk")]


def _disregard_players_with_no_start(plan: UndoPlan, starts: Mapping[int, Mapping[int, StartingFigures]]) -> None:
    """The rest of a player's row is worked out from their games."""
    players = Player.objects.filter(Q(member__imported_in=plan.record) | Q(rating_list__imported_in=plan.record))
    rows = players.values_list("pk", "rating_list", "member", *(f"start_{name}" for name in START_FIELDS))
    blank = [
        pk
        for pk, list_id, member_id, *start in rows
        if starts.get(list_id, {}).get(member_id, StartingFigures(*start)) == StartingFigures()
    ]
    for name in ("member", "rating_list"):
        plan.disregard(f"ratings.Player.{name}", blank)
        plan.disregard(f"ratings.Change.{name}")


def _start_in(figures: Mapping[str, Any]) -> StartingFigures:
    return StartingFigures(*(figures[f"start_{name}"] for name in START_FIELDS))


def _shown(start: StartingFigures) -> str:
    return pgettext("a player's starting rating", "none") if start.rating is None else f"{start.rating:g}"


def _line_about(players: list[str]) -> UndoLine:
    count = len(players)
    # Translators: a chess player's starting figures are their rating, and so on, before their first game here.
    words = ngettext("the starting figures of %(count)s player", "the starting figures of %(count)s players", count)
    heading = ngettext("The starting figures of %(count)s player", "The starting figures of %(count)s players", count)
    return UndoLine(words % {"count": count}, players, heading=heading % {"count": count})
