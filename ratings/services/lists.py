"""Starting a rating list, changing its settings, and giving players their starting figures."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Member
from clubhouse.services.members import require_committee
from clubhouse.services.notices.telling import withdraw_all_about
from ratings.models import Game, Player, RatingList
from ratings.models.lists import START_FIELDS
from ratings.rules.replay import EDITION
from ratings.rules.system import HIGHEST_RATING, LOWEST_RATING, StartingFigures
from ratings.services.replays import lock, rerate, rerate_members
from ratings.services.storing import save_players
from ratings.systems.registry import SYSTEMS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SETTINGS = ("name", "name_key", "system", "bands", "pace", "minimum", "newcomer_rating")


@dataclass(frozen=True)
class _Range:
    lowest: float
    highest: float
    refusal: "StrOrPromise"


_RANGES = {
    "rating": _Range(
        LOWEST_RATING, HIGHEST_RATING, gettext_lazy("A rating must be from %(low)s to %(high)s, not %(value)s.")
    ),
    "games": _Range(0, 100_000, gettext_lazy("A count of games must be from %(low)s to %(high)s, not %(value)s.")),
    "floor": _Range(
        LOWEST_RATING, HIGHEST_RATING, gettext_lazy("A floor must be from %(low)s to %(high)s, not %(value)s.")
    ),
    "peak": _Range(
        LOWEST_RATING, HIGHEST_RATING, gettext_lazy("A peak rating must be from %(low)s to %(high)s, not %(value)s.")
    ),
    "deviation": _Range(1, 500, gettext_lazy("A deviation must be from %(low)s to %(high)s, not %(value)s.")),
    "volatility": _Range(0.001, 0.5, gettext_lazy("A volatility must be from %(low)s to %(high)s, not %(value)s.")),
}


def out_of_range(figure: str, value: float) -> str:
    """Why one of a player's figures cannot have this value, or nothing if it can."""
    allowed = _RANGES[figure]
    if allowed.lowest <= value <= allowed.highest:
        return ""
    return allowed.refusal % {"low": f"{allowed.lowest:g}", "high": f"{allowed.highest:g}", "value": f"{value:g}"}


def start_problems(start: StartingFigures) -> Iterator[Problem]:
    for figure in START_FIELDS:
        value = getattr(start, figure)
        message = "" if value is None else out_of_range(figure, value)
        if message:
            yield Problem(message, figure)
    if start.rating is None and (start.games or start.deviation or start.volatility):
        yield Problem(_("Games, deviation and volatility need a rating to go with them."), "rating")


def save_list(*, draft: RatingList, by: Member) -> RatingList:
    require_committee(by)
    _check_settings(draft)
    try:
        if not draft.pk:
            draft.edition = EDITION
            with transaction.atomic():
                draft.save()
        else:
            _change_list(draft)
    except IntegrityError:
        raise Refusal(Problem(_("There is already a list called %(name)s.") % {"name": draft.name}, "name")) from None
    return draft


def _check_settings(draft: RatingList) -> None:
    if draft.system not in SYSTEMS:
        raise Refusal(Problem(_("There is no rating system called %(name)s.") % {"name": draft.system}, "system"))
    minimum = draft.rules.lowest_published()
    if minimum and draft.newcomer_rating and draft.newcomer_rating < minimum:
        message = _("A newcomer cannot start below the list's minimum of %(minimum)s.")
        raise Refusal(Problem(message % {"minimum": minimum}, "newcomer_rating"))


@transaction.atomic
def _change_list(draft: RatingList) -> None:
    stored = lock(draft.pk)
    draft.save(update_fields=SETTINGS)
    if stored.rules != draft.rules:
        rerate(draft)


@transaction.atomic
def delete_list(*, list_id: int, by: Member) -> None:
    require_committee(by)
    rating_list = lock(list_id)
    if Game.objects.filter(rating_list=rating_list).standing().exists() or rating_list.events.exists():
        raise Refusal(_("A list that has games or events cannot be deleted."))
    withdraw_all_about([rating_list, *rating_list.games.only("pk")])
    rating_list.games.all().delete()
    rating_list.delete()


@transaction.atomic
def set_start(
    *, list_id: int, member: Member, start: StartingFigures, by: Member, figures: Collection[str] = START_FIELDS
) -> None:
    """Only these `figures` are taken from `start`. The player keeps the others that they have."""
    require_committee(by)
    rating_list = lock(list_id)
    stored = start_of(list_id, member)
    start = stored._replace(**{name: getattr(start, name) for name in figures})
    if problems := list(start_problems(start)):
        raise Refusal(*problems)
    if start != stored:
        save_starts(rating_list, {member.pk: start})
        rerate_members(rating_list, [member.pk])


def start_of(list_id: int, member: Member | None) -> StartingFigures:
    player = Player.objects.filter(rating_list=list_id, member=member).first()
    return player.start if player else StartingFigures()


def save_starts(rating_list: RatingList, starts: dict[int, StartingFigures]) -> None:
    """The caller holds the lock, and replays."""
    columns = [f"start_{name}" for name in START_FIELDS]
    players = [
        Player(rating_list=rating_list, member_id=member, **dict(zip(columns, start, strict=False)))
        for member, start in starts.items()
    ]
    save_players(players, columns)
