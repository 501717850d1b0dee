"""Players' starting figures, in and out, and the ratings that they have now."""

import re
from collections.abc import Iterable
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, ngettext_lazy

from clubhouse.files.directory import MEMBER_COLUMN, NUMBER_COLUMN, Directory, whole_name
from clubhouse.tables.cells import shown
from clubhouse.tables.kinds import ExportOptions, ImportOptions, ImportWords, Kind, Plan, Rows
from clubhouse.tables.margins import margin
from clubhouse.tables.table import Column, Table, TableRow
from ratings.files import cells
from ratings.files.lists import LIST, SYSTEM, list_to_export, list_to_import, namesakes_added
from ratings.files.placeholders import is_nobody
from ratings.models import Player, RatingList
from ratings.models.lists import START_FIELDS
from ratings.rules.fide import Fide
from ratings.rules.system import StartingFigures
from ratings.services.catching_up import bring_up_to_date
from ratings.services.imports import ListImport
from ratings.services.lists import start_problems

COLUMNS = (
    MEMBER_COLUMN,
    NUMBER_COLUMN,
    Column(
        "rating", "starting rating|start rating|elo|rtg|grade|current rating|club rating|initial rating", required=True
    ),
    Column("games", "games played|rated games|played"),
    Column("floor", "rating floor"),
    Column("peak", "peak rating|highest|highest rating"),
    Column("deviation", "rd|rating deviation"),
    Column("volatility", "vol|sigma"),
)
READERS = {name: cells.figure(name) for name in START_FIELDS}
# How US Chess writes a rating of 1403 that rests on five games.
PROVISIONAL = re.compile(r"(\d{3,4}) ?[Pp/](\d\d?)", re.ASCII)


def plan(table: Table, options: ImportOptions) -> Plan:
    rating_list, directory = list_to_import(options.flags, table), Directory(options)
    arrival = ListImport(rating_list, directory.new, record=options.record)
    stored = _stored_starts(rating_list)
    seen: dict[int, tuple[int, StartingFigures]] = {}
    there, updated = [], []
    table.leave_out(lambda row: margin(row, "member") or _not_a_player(row, directory))
    for row in table.rows():
        member = directory.member_of(row)
        key = arrival.id_of(member) if member else 0
        old = stored.get(key, StartingFigures())
        start = _start(row, old)
        if not row.sound:
            continue
        first_row, first = seen.setdefault(key, (row.number, start))
        if first != start:
            message = _("%(name)s has different figures on row %(row)s.")
            row.refuse("member", message % {"name": member, "row": first_row})
        elif start == old or first_row != row.number:
            there.append(row.number)
        elif not directory.holds_back(table, row.number, member):
            arrival.starts[key] = start
            _note_cleared(row, old, start)
            if old != StartingFigures():
                updated.append(row.number)
    _note_ratings_too_low(table, rating_list, arrival.starts.values())

    def still_fits() -> bool:
        now = _stored_starts(rating_list)
        untouched = all(
            now.get(member, StartingFigures()) == stored.get(member, StartingFigures()) for member in arrival.starts
        )
        return untouched and not namesakes_added(directory)

    arrival.still_fits = still_fits
    return Plan(
        store=arrival.store,
        added=len(arrival.starts) - len(updated),
        already_there=len(there),
        updated=len(updated),
        new_members=len(directory.new),
        prepare=arrival.prepare,
        rows_there=there,
        rows_updated=updated,
    )


def _stored_starts(rating_list: RatingList) -> dict[int, StartingFigures]:
    return {each.member_id: each.start for each in Player.objects.filter(rating_list=rating_list.pk)}


def _note_ratings_too_low(table: Table, rating_list: RatingList, starts: Iterable[StartingFigures]) -> None:
    rules = rating_list.rules
    if not isinstance(rules, Fide):
        return
    too_low = [start for start in starts if start.rating and start.rating < rules.minimum]
    if too_low:
        message = ngettext(
            "%(count)s player would become unrated on playing, being below %(minimum)s. "
            "To keep them rated, lower the minimum in the list's settings.",
            "%(count)s players would become unrated on playing, being below %(minimum)s. "
            "To keep them rated, lower the minimum in the list's settings.",
            len(too_low),
        )
        table.notes.append(message % {"count": len(too_low), "minimum": rules.minimum})


def _not_a_player(row: TableRow, directory: Directory) -> str | None:
    """A pairing program's list of players may have a "Bye" to make up an even number."""
    name = whole_name(row, "member")
    if is_nobody(name, row.text("rating"), directory):
        return _("%(name)s is not a player, and is left out.") % {"name": shown(name)}
    return None


def _start(row: TableRow, old: StartingFigures) -> StartingFigures:
    """A column that the file lacks keeps what is stored."""
    if not row.text("rating"):
        # Translators: "unrated" is what the file must hold, so it stays in English.
        row.refuse("rating", _("The rating is blank. For a player who has none, write unrated."))
    provisional = PROVISIONAL.fullmatch(row.text("rating"))
    names = [name for name in START_FIELDS if name in row.table and not (provisional and name == "rating")]
    figures = {name: row.get(name, READERS[name]) for name in names}
    if provisional:
        figures |= {"rating": float(provisional[1]), "games": figures.get("games") or int(provisional[2])}
    start = old._replace(**figures)  # type: ignore[arg-type]
    if row.sound:
        row.refuse_all(start_problems(start))
    return start


def _note_cleared(row: TableRow, old: StartingFigures, new: StartingFigures) -> None:
    for name in START_FIELDS:
        if getattr(old, name) is not None and getattr(new, name) is None and not row.text(name):
            message = _("The %(column)s cell is blank, which clears the stored %(figure)s.")
            row.note(message % {"column": name, "figure": _plain(getattr(old, name))})


def export_starts(options: ExportOptions) -> Rows:
    """What each player began from, so that this file and the games make the list again."""
    rating_list, directory = list_to_export(options.flags), Directory()
    for player in Player.objects.filter(rating_list=rating_list).select_related("member").order_by("member"):
        if player.start != StartingFigures():
            figures = {name: _plain(value) for name, value in zip(START_FIELDS, player.start, strict=False)}
            yield {"member": directory.reference(player.member), **figures, "rating": figures["rating"] or "unrated"}


def export_ratings(options: ExportOptions) -> Rows:
    """Three decimals under the systems that keep them, so that rounding adds nothing to a check at 0.01."""
    rating_list, directory = list_to_export(options.flags), Directory()
    if rating_list:
        bring_up_to_date(rating_list)
    keeps_decimals = rating_list is not None and rating_list.rules.keeps_decimals
    for player in Player.objects.filter(rating_list=rating_list).select_related("member").order_by("-rating", "member"):
        yield {
            "member": directory.reference(player.member),
            "rating": _exported_rating(player, keeps_decimals),
            "games": player.games,
            "provisional": player.provisional,
        }


def _exported_rating(player: Player, keeps_decimals: bool) -> Decimal | int | None:
    exact = player.state.rating
    if exact is None:
        return None
    return Decimal(f"{exact:.3f}") if keeps_decimals else player.rating


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


STARTS = Kind(
    "chess-players",
    ["member", *START_FIELDS],
    export_starts,
    columns=COLUMNS,
    plan=plan,
    things="Players",
    import_options=[LIST, SYSTEM],
    export_options=[LIST],
    label=gettext_lazy("Chess starting ratings"),
    about=gettext_lazy("The rating that each player had before their first game on a list."),
    import_words=ImportWords(
        heading=gettext_lazy("Import chess starting ratings"),
        preview=gettext_lazy("Preview of chess starting ratings"),
        checking=gettext_lazy("Checking chess starting ratings"),
        importing=gettext_lazy("Importing chess starting ratings"),
        to_add=gettext_lazy("Players to add"),
        added=ngettext_lazy("Players: %(count)s added", "Players: %(count)s added", "count"),
    ),
    examples=[
        {"member": "Ann Sample", "rating": 1620, "games": 85, "floor": 1400},
        {"member": "Bob Sample", "rating": 1105, "games": 6},
    ],
    sport="chess",
)
RATINGS = Kind(
    "ratings",
    ["member", "rating", "games", "provisional"],
    export_ratings,
    export_options=[LIST],
    label=gettext_lazy("Chess ratings"),
    about=gettext_lazy("Where everyone on a list stands now."),
    sport="chess",
)
