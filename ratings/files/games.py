"""Chess games, in from CSV, PGN, TRF or a US Chess crosstable, and out as CSV or TRF."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from clubhouse.errors import Problem, Refusal
from clubhouse.files.directory import Directory
from clubhouse.models import Member
from clubhouse.rules.names import fold
from clubhouse.tables.cells import shown
from clubhouse.tables.kinds import ExportFormat, ExportOptions, ImportOptions, ImportWords, Kind, Plan, Rows
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.questions import ImportQuestions
from clubhouse.tables.table import Table
from ratings.files import game_formats, trf
from ratings.files.footprints import Footprint
from ratings.files.game_rows import COLUMNS, GameReader, ImportedGameRow
from ratings.files.lists import LIST, list_to_export, list_to_import, namesakes_added
from ratings.files.placing import EventPlacer
from ratings.models import Event, Game, Player
from ratings.services.imports import ListImport

# So many can be compared with the list again while its lock is held.
_FEW_ROWS = 2_000
_WHICH_EVENT = MessageWording(
    "which-event",
    # Translators: a TRF is the chess federation's Tournament Report File.
    gettext_lazy("A TRF holds one event. Say which with --event."),
    gettext_lazy("A TRF holds one event. Download it from the event's page."),
    options=("event",),
)

# An export of this many takes about three seconds.
_MOST_GAMES_WHILE_WAITING = 200_000


def plan(table: Table, options: ImportOptions) -> Plan:
    rating_list, directory = list_to_import(options.flags, table), Directory(options)
    arrival = ListImport(rating_list, directory.new, record=options.record)
    reader = GameReader(table, options, directory, arrival)
    game_rows = list(reader.games())
    members = {arrival.id_of(member): member for member in (*directory.members, *directory.new)}
    anonymised: set[ImportedGameRow] = set()

    def names_someone_anonymised(game_row: ImportedGameRow) -> bool:
        if directory.holds_back(
            table, game_row.row, members[game_row.game.white], members.get(game_row.game.black or 0)
        ):
            anonymised.add(game_row)
        return game_row in anonymised

    footprint = Footprint(rating_list.pk, game_rows) if rating_list.pk and len(game_rows) > _FEW_ROWS else None
    placer = EventPlacer(table, arrival, options.questions, _name_heirs(directory, members, game_rows))
    placer.place(game_rows, names_someone_anonymised)

    playing = {player for game in arrival.games for player in (game.white, game.black)}
    directory.new[:] = [member for member in directory.new if arrival.id_of(member) in playing]
    joining = playing - set(Player.objects.filter(rating_list=rating_list.pk).values_list("member", flat=True))
    arrival.starts = {player: start for player, (_day, start) in reader.starts.items() if player in joining}
    if arrival.starts:
        message = _("Players new to the list who start from the file's rating: %(count)s.")
        table.notes.append(message % {"count": len(arrival.starts)})

    def still_fits() -> bool:
        # Somebody who has joined the list meanwhile must not start from the file's rating.
        if arrival.rating_list.players.filter(member__in=list(arrival.starts)).exists() or namesakes_added(directory):
            return False
        return bool(footprint and footprint.is_unchanged()) or _adds_the_same(placer, game_rows, anonymised)

    arrival.still_fits = still_fits
    return Plan(
        store=arrival.store,
        added=len(arrival.games) - len(placer.linked),
        already_there=len(placer.there),
        updated=len(placer.linked),
        new_members=len(directory.new),
        prepare=arrival.prepare,
        rows_there=placer.there,
        rows_updated=placer.linked,
    )


def _name_heirs(
    directory: Directory, members: Mapping[int, Member], game_rows: Sequence[ImportedGameRow]
) -> dict[int, list[int]]:
    """For each member who once had the name of one of the file's players: those players."""
    heirs = defaultdict(list)
    for player in sorted(
        {player for game_row in game_rows for player in (game_row.game.white, game_row.game.black) if player}
    ):
        for earlier in directory.earlier_bearers(members[player]):
            heirs[earlier.pk].append(player)
    return dict(heirs)


def _adds_the_same(
    placer: EventPlacer, game_rows: Sequence[ImportedGameRow], left_out: Collection[ImportedGameRow]
) -> bool:
    """Whether the same games would be new, in the same events, although the list has changed since it was read."""
    planned, asked = placer.arrival, placer.questions
    again = ListImport(planned.rating_list, planned.members)
    answers = ImportQuestions(asked.given, asked.add_anyway, asked.in_browser)
    EventPlacer(Table.of(""), again, answers, placer.name_heirs).place(game_rows, lambda game_row: game_row in left_out)

    def additions(arrival: ListImport) -> tuple[object, ...]:
        new_events = {key: event.name for key, event in arrival.events.items() if key < 0}
        return arrival.games, arrival.filled, arrival.distinct, new_events

    return additions(again) == additions(planned)


def export(options: ExportOptions) -> Rows:
    """In order of date and then of entry, which an import keeps."""
    directory = Directory()
    members = {member.pk: member for member in directory.members}

    @cache
    def reference(member_id: int | None) -> str | None:
        return directory.reference(members[member_id]) if member_id else None

    games = Game.objects.filter(rating_list=list_to_export(options.flags))
    if options.flags.get("event"):
        games = games.filter(event=_event(options))
    if waiting := games.unsettled().count():
        options.note(gettext_lazy("Games left out because nobody has confirmed them: %(count)s."), count=waiting)
    confirmed = games.decided().filter(status=Game.Status.CONFIRMED)
    rows = confirmed.values_list(
        "played_on", "white", "black", "result", "event__name", "round", "event__weight", named=True
    )
    count = confirmed.count()
    return (
        {
            "date": game.played_on,
            "white": reference(game.white),
            "black": reference(game.black),
            "result": game.result,
            "event": game.event__name,
            "round": game.round,
            "k": game.event__weight,
        }
        for game in options.work_through(rows.iterator(), count, is_long=count > _MOST_GAMES_WHILE_WAITING)
    )


def _event(options: ExportOptions) -> Event:
    name = options.flags.get("event")
    if not name:
        raise Refusal(Problem(_WHICH_EVENT.of(), "event"))
    event = Event.objects.filter(rating_list=list_to_export(options.flags), name_key=fold(name)).first()
    if not event:
        raise Refusal(Problem(_("This list has no event called %(name)s.") % {"name": shown(name)}, "event"))
    return event


KIND = Kind(
    "games",
    ["date", "white", "black", "result", "event", "round", "k"],
    export,
    columns=COLUMNS,
    counts_equal_rows=True,
    plan=plan,
    import_options=game_formats.IMPORT_OPTIONS,
    export_options=[LIST, game_formats.EVENT],
    read=game_formats.read,
    shapes=game_formats.SHAPES,
    accepts=game_formats.ENDINGS,
    formats=[ExportFormat("trf", lambda options: trf.write(_event(options), options))],
    label=gettext_lazy("Chess games"),
    about=game_formats.ABOUT,
    import_words=ImportWords(
        heading=gettext_lazy("Import chess games"),
        preview=gettext_lazy("Preview of chess games"),
        checking=gettext_lazy("Checking chess games"),
        importing=gettext_lazy("Importing chess games"),
        to_add=gettext_lazy("Chess games to add"),
        added=ngettext_lazy("Games: %(count)s added", "Games: %(count)s added", "count"),
    ),
    examples=[
        {"date": "2025-03-04", "white": "Ann Sample", "black": "Bob Sample", "result": "1-0", "event": "", "round": ""},
        {
            "date": "2025-03-11",
            "white": "Bob Sample",
            "black": "Ann Sample",
            "result": "1/2-1/2",
            "event": "Cup",
            "round": 1,
        },
    ],
    sport="chess",
)
