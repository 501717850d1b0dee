"""Telling the handicaps app which cards a late official index would come too late for."""

from collections.abc import Collection
from datetime import date

from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from clubhouse.database.bulk import among
from handicaps.services.official_effects import FixedHandicap
from matches.models import Player, Stage


def fixed_handicaps(member_ids: Collection[int], since: date) -> list[FixedHandicap]:
    """A game fixes its handicaps when it is set up, and a competition when play starts, as at its first round."""
    first_round = Stage.objects.filter(competition=OuterRef("card__stage__competition"), number=1)
    players = (
        Player.objects.filter(member__in=among(member_ids), card__played_on__gte=since)
        .filter(Q(card__stage=None) | Q(card__stage__competition__started_at__isnull=False))
        # One that was typed, given by a file or taken from the game's own system follows no official index.
        .filter(handicap_typed=False, ball_handicap=None, card__has_own_system=False)
        .annotate(day=Coalesce(Subquery(first_round.values("played_on")), F("card__played_on")))
        .filter(day__gte=since)
    )
    return [FixedHandicap(*row) for row in players.order_by().values_list("card", "member", "day", "official_index")]
