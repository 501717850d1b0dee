"""Writing what a replay found. The caller holds the list's lock."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db.models import Field, Model

from clubhouse.database.bulk import insert_rows, overwrite_rows
from ratings.models import Change, Player, RatingList
from ratings.models.lists import dump
from ratings.rules.system import PlayerState
from ratings.services.working_out import MOST_NAMED, ChangeRow, OutdatedRow

CHANGE_COLUMNS = ("rating_list", *ChangeRow._fields)
_FIGURES = ["first_day", "before", "after", "inputs"]
_STANDING_FIELDS = ["rating", "games", "provisional", "stored_state"]


def store_changes(rating_list: RatingList, outdated: Sequence[OutdatedRow], additions: Sequence[ChangeRow]) -> None:
    """A row that has a replacement is written over. That touches no index, so it takes a fraction of the time."""
    Change.objects.filter(pk__in=[row.id for row in outdated if not row.replacement]).delete()
    figures_of = attrgetter(*_FIGURES)
    rewritten = [(*figures_of(row.replacement), row.id) for row in outdated if row.replacement]
    overwrite_rows(Change, _fields_named(Change, _FIGURES), rewritten)
    if additions:
        insert(Change, CHANGE_COLUMNS, ((rating_list.pk, *row) for row in additions))


def store_standings(rating_list: RatingList, states: Mapping[int, PlayerState]) -> None:
    """Only those that differ are written."""
    system = rating_list.rules
    rows = rating_list.players.filter(member__in=list(states)) if len(states) <= MOST_NAMED else rating_list.players
    stored = {member: figures for member, *figures in rows.values_list("member", *_STANDING_FIELDS)}
    standings = []
    for member, state in states.items():
        figures = [system.published(state) or 0, state.games, system.provisional(state), dump(state)]
        if figures != stored.get(member) and (state.day or member in stored):
            fields = dict(zip(_STANDING_FIELDS, figures, strict=True))
            standings.append(Player(rating_list_id=rating_list.pk, member_id=member, **fields))
    save_players(standings, _STANDING_FIELDS)
    # Someone with no rated game stays on the list only if they have starting figures.
    if idle := [member for member, state in states.items() if not state.day and member in stored]:
        rating_list.players.filter(member__in=idle, start_rating=None, start_floor=None, start_peak=None).delete()


def save_players(players: Sequence[Player], fields: list[str]) -> None:
    Player.objects.bulk_create(
        players, update_conflicts=True, unique_fields=["rating_list", "member"], update_fields=fields
    )


def insert(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    insert_rows(model, _fields_named(model, fields), rows)


def _fields_named(model: type[Model], names: Sequence[str]) -> list[Field]:
    by_name = {each.name: each for each in model._meta.concrete_fields}
    return [by_name[name] for name in names]
