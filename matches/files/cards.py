"""The `cards` kind: a row per ball, with the game's terms on each."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from itertools import zip_longest
from math import ceil

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy, pgettext

from clubhouse.database.bulk import Batch
from clubhouse.files.anonymised import AnonymisedNames
from clubhouse.files.courses import COURSE_HEADINGS, TEE_HEADINGS
from clubhouse.files.directory import Directory
from clubhouse.models import Club, Member
from clubhouse.rules.names import fold
from clubhouse.services import progress
from clubhouse.tables import cells
from clubhouse.tables.dates import YEARS_AHEAD
from clubhouse.tables.kinds import ExportOptions, ImportOptions, ImportWords, Kind, Plan, Rows
from clubhouse.tables.table import Column, Table, TableRow
from handicaps.files.round_cells import LIKELY_COLUMN, write_numbers
from handicaps.rules.card import write_score
from matches.files.card_cells import HANDICAP_PLACES, HOLE_COLUMNS, column_of, write_options
from matches.files.card_matching import CardMatching, on_ball
from matches.files.card_rows import CardReader
from matches.files.results import named_cards
from matches.models import Card, Player
from matches.rules.allowances import allowances
from matches.rules.formats import Format
from matches.rules.game import Ball, GolfGame, Pairing, Status, closed

COLUMNS = (
    Column("match", "match name|game|card", required=True),
    Column("date", "date played", required=True),
    Column("course", COURSE_HEADINGS, required=True),
    Column("tee", TEE_HEADINGS, required=True),
    Column("format", required=True),
    Column("pairing"),
    Column("allowance", "handicap allowance"),
    Column("cap"),
    Column("starting_hole", "start|start hole|starting tee"),
    Column("player", "players|name|player name|golfer", required=True),
    Column("side", "team"),
    Column("handicap", "course handicap|hcp"),
    Column("status"),
    *(Column(name, f"hole {n}|{n}") for n, name in enumerate(HOLE_COLUMNS, 1)),
    *map(Column, ("gender", "holes", "extra_holes", "skins", "skins_carry", "nassau")),
    *map(Column, ("hole_putts", "pars", "stroke_indexes", "field_pars")),
    LIKELY_COLUMN,
    Column("options"),
)


def export(options: ExportOptions) -> Rows:
    directory = Directory()
    for name, card in named_cards(options):
        game = closed(card.game())
        of_the_card = _card_columns(name, card)
        for ball, allowance in zip(game.balls, allowances(card.terms, game.balls), strict=True):
            # It is rounded up, so that a handicap exactly on a half still rounds the same way.
            handicap = Decimal(ceil(allowance.full * 10**HANDICAP_PLACES)).scaleb(-HANDICAP_PLACES).normalize()
            # Adding 0 turns 1E+1 into 10.
            yield of_the_card | _ball_columns(card, game, ball, directory) | {"handicap": handicap + 0}


def _card_columns(name: str, card: Card) -> dict[str, object]:
    return {
        "match": name,
        "date": card.played_on,
        "course": card.course.name,
        "holes": card.part,
        "starting_hole": card.starting_hole,
        "format": card.format,
        "pairing": card.pairing,
        "allowance": card.allowance,
        "extra_holes": card.extra_holes,
        "skins": card.skins,
        "skins_carry": card.skins_carry,
        "nassau": card.nassau,
        "cap": card.cap if card.terms.format is Format.MAXIMUM else "",
        "field_pars": write_numbers(card.field_pars),
        "options": write_options(card.options),
    }


def _ball_columns(card: Card, game: GolfGame, ball: Ball, directory: Directory) -> dict[str, object]:
    players = on_ball(card, ball)
    # Partners in a competition may be on different tees, and their ball goes by one of them.
    on_its_tee = next(each for each in players if each.layout == ball.layout)
    # Only a match can be conceded, so an import would refuse that status on any other card.
    hides_status = ball.status is Status.CONCEDED and not game.terms.format.head_to_head
    return {
        "tee": on_its_tee.tee.name,
        "gender": on_its_tee.tee.gender,
        "player": " & ".join(directory.reference(each.member) if each.member else each.name for each in players),
        "side": ball.side_name or _side_name(game, ball),
        "status": "" if hides_status else ball.status.value,
        "hole_putts": write_numbers(ball.putts),
        "likely_scores": write_numbers(card.likely_scores_of(players[0])),
        "pars": write_numbers(on_its_tee.pars),
        "stroke_indexes": write_numbers(on_its_tee.stroke_indexes),
        **{column_of(slot, game): write_score(score) for slot, score in enumerate(ball.scores)},
    }


def _side_name(game: GolfGame, ball: Ball) -> str:
    """A competition's sides are not always rows 1 and 2 against 3 and 4. Results call such a side by its players."""
    if game.terms.pairing not in (Pairing.BETTERBALL, Pairing.ADDITIVE) or _sides_are_consecutive_pairs(game):
        return ""
    return " & ".join(each.name for each in game.balls if each.side == ball.side)[:100]


def _sides_are_consecutive_pairs(game: GolfGame) -> bool:
    """An import takes them to be so where no side is named."""
    sides = [ball.side for ball in game.balls]
    pairs = [set(sides[at : at + 2]) for at in range(0, len(sides), 2)]
    return all(len(pair) == 1 for pair in pairs) and len(set(sides)) == len(pairs)


def plan(table: Table, options: ImportOptions) -> Plan:
    today = Club.current().today()
    groups = _rows_by_card(table, options, today)
    reader = CardReader(today, options)
    matching, anonymised = CardMatching(), reader.directory.anonymised
    not_there, rows_there, already_there = [], set[int](), 0
    unit = pgettext("what a progress bar counts", "cards")
    for (_name, day), rows in progress.track(groups.items(), _("Checking the cards"), len(groups), unit):
        draft = reader.read(rows, day)
        if not draft:
            continue
        is_there = matching.is_there(draft)
        made_guests = [] if is_there else _anonymised_to_guests(draft, anonymised)
        if is_there or (made_guests and matching.is_there(draft)):
            already_there += 1
            rows_there.update(row.number for row in rows)
        elif held := [each for each in made_guests if not _is_a_guest(each, anonymised)]:
            anonymised.holds_back(table, rows[0].number, held)
        else:
            draft.imported_in = options.record
            not_there.append((rows[0], draft))
    new = [draft for _row, draft in matching.not_held_back(not_there, options.questions)]
    batches: list[Batch] = []

    def prepare() -> None:
        for card in new:
            for player in card.group:
                player.card = card
        batches.extend([Batch(Card, new), Batch(Player, [player for card in new for player in card.group])])

    def store() -> None:
        if not batches:
            prepare()
        for batch in batches:
            batch.insert()

    return Plan(store=store, added=len(new), already_there=already_there, prepare=prepare, rows_there=rows_there)


def _rows_by_card(table: Table, options: ImportOptions, today: date) -> dict[tuple[str, date], list[TableRow]]:
    """Rows are of one card if they have the same match name and day."""
    read_date = table.dates("date", options.date_order, today.year + YEARS_AHEAD)
    groups = defaultdict(list)
    for row in table.rows():
        name, day = row.need("match", cells.words(100)), row.need("date", read_date)
        if name and day:
            groups[fold(name), day].append(row)
    return groups


def _anonymised_to_guests(draft: Card, anonymised: AnonymisedNames) -> list[Member]:
    """Nothing new goes on an anonymised record, so a namesake is a guest. Returns the records that were named."""
    named = []
    for player in draft.group:
        if not player.member:
            continue
        if name := anonymised.name_held(player.member):
            named.append(player.member)
            player.member, player.handicap, player.guest_name = None, None, name
    return named


def _is_a_guest(namesake_of: Member, anonymised: AnonymisedNames) -> bool:
    return anonymised.is_somebody_else(anonymised.name_held(namesake_of), as_guest=True)


EXAMPLE = {"match": "Sample Cup", "date": "2025-05-31", "course": "Sample Heath", "tee": "Yellow", "format": "match"}
KIND = Kind(
    "cards",
    [column.name for column in COLUMNS],
    export,
    columns=COLUMNS,
    plan=plan,
    label=gettext_lazy("Match cards"),
    about=gettext_lazy("A row for each player's ball in each match, with its hole scores. The course must be on file."),
    import_words=ImportWords(
        # Translators: a card is the scorecard of one group's game of golf.
        heading=gettext_lazy("Import match cards"),
        preview=gettext_lazy("Preview of match cards"),
        checking=gettext_lazy("Checking match cards"),
        importing=gettext_lazy("Importing match cards"),
        to_add=gettext_lazy("Match cards to add"),
        added=ngettext_lazy("Cards: %(count)s added", "Cards: %(count)s added", "count"),
    ),
    examples=[
        EXAMPLE
        | {"pairing": "singles", "player": name, "handicap": strokes}
        | dict(zip_longest(HOLE_COLUMNS[:18], scores))
        for name, strokes, scores in (
            ("Ann Sample", 9, (5, 6, 4, 6, 5, 5, 3, 7, 6)),
            ("Bob Sample", 6, (4, 5, 4, "x", 5, 6, 4, 5, 6)),
        )
    ],
    sport="golf",
)
