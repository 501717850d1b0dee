"""The `standings` export's rows for closed competitions, kept in the data folder so that each is worked out once.

A file is used only while its competition's rows and the code are exactly what it was made from.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from clubhouse.data_folder.code_digest import digest_of_code
from clubhouse.data_folder.kept_files import KeptFiles
from clubhouse.database.bulk import among
from clubhouse.models import Member
from matches.models import Card, Competition, Entry, Player, Stage
from matches.models.sides import names_of, sides_of
from matches.services.competition.boards import field_of
from matches.services.competition.roster import Roster, tell_apart

_Rows = Sequence[Mapping[str, Any]]


class KeptStandings:
    """Take each competition's rows from `rows` if they are there, and otherwise from `work_out`. End with `save`."""

    def __init__(self, competitions: Sequence[Competition]) -> None:
        closed = [each.pk for each in competitions if each.closed_at and each.kind.standings_can_be_kept]
        # Versions are read first, so that any change while the rest is being read shows.
        self._own_versions = {each.pk: each.version for each in competitions}
        self._versions = _board_versions(closed)
        self._digests = _digests(closed)
        self._new: dict[int, _Rows] = {}
        names = _names_of_sides(closed)
        self.rows: dict[int, _Rows] = {}
        for pk in self._unchanged():
            if kept := _files().read(pk, made_from=self._digests[pk]):
                self.rows[pk] = [row | {"players": names[pk][row["players"]]} for row in kept["rows"]]

    def work_out(self, roster: Roster) -> _Rows:
        field = field_of(roster)
        rows = list(field.competition.kind.standings_rows(field))
        side_named: dict[object, int] = {names_of(entries): side for side, entries in field.sides.items()}
        if field.competition.pk in self._digests and len(side_named) == len(field.sides):
            self._new[field.competition.pk] = [{**row, "players": side_named[row["players"]]} for row in rows]
        return rows

    def save(self) -> None:
        for pk in self._unchanged() & self._new.keys():
            _files().write(pk, {"rows": self._new[pk]}, made_from=self._digests[pk])

    def _unchanged(self) -> set[int]:
        now = _board_versions(self._versions)
        own = Competition.objects.filter(pk__in=among(now)).values_list("pk", "version")
        return {pk for pk, version in own if version == self._own_versions[pk] and now[pk] == self._versions[pk]}


def clear_unused_files() -> None:
    """Those of competitions that have been reopened or deleted, or that a restore has taken away."""
    _files().delete_all_but(Competition.objects.exclude(closed_at=None).values_list("pk", flat=True))


def _files() -> KeptFiles:
    return KeptFiles("standings")


def _board_versions(ids: Collection[int]) -> dict[int, int]:
    return {pk: version for pk, _key, version in Competition.objects.filter(pk__in=among(ids)).board_versions()}


def _names_of_sides(ids: Collection[int]) -> dict[int, dict[int, str]]:
    entries = Entry.objects.filter(competition__in=among(ids))
    members = Member.objects.filter(pk__in=entries.values("member")).in_bulk()
    fields = defaultdict(list)
    for entry in entries:
        entry.member = members.get(entry.member_id)
        fields[entry.competition_id].append(entry)
    return {
        pk: {side: names_of(partners) for side, partners in sides_of(tell_apart(field)).items()}
        for pk, field in fields.items()
    }


def _digests(ids: Collection[int]) -> dict[int, str]:
    """Versions would not do. They go up whenever an entrant's details are saved, and go back with a restore."""
    # A change to the rules shows at once on past boards, and so it must here.
    digests = {pk: sha256(digest_of_code("clubhouse", "handicaps", "matches")) for pk in ids}
    for rows in (
        _as_text(Competition.objects.all(), "pk", ids),
        _as_text(Stage.objects.all(), "competition", ids),
        _as_text(Entry.objects.all(), "competition", ids),
        _as_text(Card.objects.all(), "stage__competition", ids),
        # A player has a copy of their tee, but for whether it is the women's.
        _as_text(Player.objects.all(), "card__stage__competition", ids, "tee__gender"),
    ):
        for row in rows:
            digests[row[0]].update(repr(row).encode())
    return {pk: digest.hexdigest() for pk, digest in digests.items()}


def _as_text(rows: QuerySet[Any], competition: str, ids: Collection[int], *more: str) -> Iterator[tuple[Any, ...]]:
    """Each row's competition, and then its columns as text, which is several times quicker to read."""
    names = [field.attname for field in rows.model._meta.concrete_fields if field.name != "version"]
    columns = [Cast(name, TextField()) for name in (*names, *more)]
    return (
        rows.filter(**{f"{competition}__in": among(ids)}).order_by("pk").values_list(competition, *columns).iterator()
    )
