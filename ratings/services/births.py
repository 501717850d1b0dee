"""Whether ratings rest on the dates of birth that their players have now."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date

from django.db.models import F, OuterRef, Subquery

from ratings.models import Change, Player, RatingList
from ratings.services.working_out import dates_of_birth


def births_are_unchanged(used: Mapping[int, date | None]) -> bool:
    return not used or dates_of_birth(used) == used


def birth_matters(player: Player, one: date | None, other: date | None) -> bool:
    """Whether their list's system would begin the player differently from these two dates."""
    rules = player.rating_list.rules
    return rules.start(player.start._replace(born=one)) != rules.start(player.start._replace(born=other))


def rated_from_another_birth(member_ids: Collection[int]) -> dict[int, list[int]]:
    """Members by list. A system that has no use for a member's date of birth keeps none, so never has them here."""
    # A list that is being worked out stores its earliest rows first and its standings last.
    changes = Change.objects.filter(member=OuterRef("member"), rating_list=OuterRef("rating_list"))
    rows = Player.objects.filter(member__in=member_ids)
    players = list(rows.annotate(born=F("member__born"), first_inputs=Subquery(changes.values("inputs")[:1])))
    lists = RatingList.objects.in_bulk({player.rating_list_id for player in players})
    found = defaultdict(list)
    for player in players:
        rating_list = lists.get(player.rating_list_id)
        used = Change.state_before(player.first_inputs) if player.first_inputs else player.state
        if rating_list and rating_list.rules.start(player.start._replace(born=player.born)).born != used.born:
            found[rating_list.pk].append(player.member_id)
    return found
