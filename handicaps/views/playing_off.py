"""What pages show of the handicap that a member plays off."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db.models import Case, DecimalField, Expression, F, OuterRef, Subquery, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from clubhouse.models import Member
from handicaps.models import Round
from handicaps.rules.official import DatedIndex
from handicaps.rules.replay import ScoringRecord
from handicaps.services.playing_off import indexes_played_off, official_to_play_off, officials_to_play_off
from handicaps.services.records import club_system, record_of
from handicaps.working.official import forecast_in_words, own_figure_in_words


def official_headline(record: ScoringRecord, official: DatedIndex | None, today: date) -> dict[str, Any]:
    """What `headline` lacks for a member who plays off an official index."""
    if official is None:
        return {}
    forecast = forecast_in_words(record, official, today)
    return {"official": official, "forecast": forecast, "own_figure": forecast or own_figure_in_words(record, official)}


def forecast_for(member: Member, today: date, draft: Round | None = None) -> str:
    """Blank unless they play off an official index that a round has overtaken. A `draft` is counted as if stored."""
    official = official_to_play_off(member, today)
    return forecast_in_words(record_of(member, draft=draft).record, official, today) if official else ""


def add_official_indexes(members: Sequence[Member], today: date) -> None:
    """For a page of the member list."""
    official = officials_to_play_off(today, [member.pk for member in members])
    for member in members:
        vars(member)["official"] = official.get(member.pk)


class HandicapOrder(Expression):
    """Sorts members by what they play off. It rests on today's date, so it is made only when a list is sorted by it."""

    def resolve_expression(self, *args: Any, **kwargs: Any) -> Any:
        latest = indexes_played_off().filter(member=OuterRef("pk")).latest_first(timezone.localdate())
        # Each is multiplied by the other's number of holes, so that a handicap for nine compares with an index.
        official = Subquery(latest.values("index")[:1]) * club_system().holes
        own = Case(When(standing__replay_from=None, then=F("standing__handicap") * 18))
        return Coalesce(official, own, output_field=DecimalField()).resolve_expression(*args, **kwargs)
