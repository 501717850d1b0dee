"""FIDE's Tournament Report File, TRF16, in and out.

It is fixed-width, and each line begins with its type: 001 is a player, 012 the event's name, 042 and 052 its start and
end, 062 and 072 the numbers of players and of rated players, 092 its kind, and 132 the dates of its rounds. Lines of
other types are skipped. Its own words are part of the format, and are never translated.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from unicodedata import normalize

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.rules.names import last_name_first
from clubhouse.tables.cells import shown
from clubhouse.tables.kinds import ExportOptions, ImportOptions
from clubhouse.tables.table import Table
from ratings.files.player_lines import PAIRS, PlayerLine, RoundCell, add_games, too_many_rounds, unnamed_event
from ratings.files.trf_dates import FIRST_ROUND, ROUND_WIDTH, round_days
from ratings.files.trf_rounds import days_of_rounds
from ratings.models import Event
from ratings.rules.crosstable import PlayerGame
from ratings.rules.results import GameResult
from ratings.services.catching_up import bring_up_to_date
from ratings.services.crosstables import Crosstable, crosstable
from ratings.services.game_checks import MOST_ROUNDS

# A start number has four columns.
_MOST_PLAYERS = 9999
SIGNATURE = re.compile(r"^001 [ \d]{3}\d [ a-zA-Z]{4} .{33} ", re.MULTILINE)
ROUND = re.compile(
    r"(?P<opponent>[ \d]{4}) (?P<colour>[wb -]) (?P<result>[10=½+WDLUFHZ?* -])  ", re.ASCII | re.IGNORECASE
)
# Older files write a bye as a result against nobody, and Lichess writes a missed round as "-".
ALONE = {
    **dict.fromkeys("UF1W", GameResult.BYE),
    **dict.fromkeys("H=D", GameResult.HALF_BYE),
    "+": GameResult.WHITE_BY_FORFEIT,
}
# White's and Black's letters for each result, in an export. Where several pairs mean one result, the first is used.
LETTERS = {result: letters for letters, result in reversed(PAIRS.items())} | {
    GameResult.BYE: "U",
    GameResult.HALF_BYE: "H",
}


def read(text: str, table: Table, options: ImportOptions) -> None:
    headers: dict[str, tuple[int, str]] = {}
    players = []
    for number, line in enumerate(normalize("NFC", text).split("\n"), 1):
        if not line.startswith("001"):
            headers.setdefault(line[:3], (number, line))
        elif player := _player_line(table, number, line.rstrip()):
            players.append(player)
    if not players and not table.problems:
        message = _("%(source)s has no players. In a TRF, each has a line that begins with 001.")
        raise Refusal(message % {"source": table.source})
    day_of = round_days(headers, max((len(player.rounds) for player in players), default=0), table, options)
    name = headers["012"][1][4:].strip() if "012" in headers else ""
    add_games(table, players, name or unnamed_event(day_of(1)), day_of)


def _player_line(table: Table, number: int, line: str) -> PlayerLine | None:
    start, name, rating = line[4:8].strip(), line[14:47].strip(), line[48:52].strip()
    if not (start.isascii() and start.isdigit() and int(start) and name):
        table.refuse(number, None, _("A player needs a start number in columns 5 to 8, and a name in 15 to 47."))
        return None
    if len(line) > FIRST_ROUND + ROUND_WIDTH * MOST_ROUNDS:
        table.refuse(number, None, too_many_rounds())
        return None
    rounds: list[RoundCell] = []
    for at in range(FIRST_ROUND, len(line), ROUND_WIDTH):
        block = line[at : at + ROUND_WIDTH].ljust(ROUND_WIDTH)
        match = ROUND.fullmatch(block)
        if not match or " " in match["opponent"].strip():
            message = _(
                "Round %(round)s, from column %(column)s: %(text)s is not an opponent, a colour and a result. "
                "Every field has fixed columns, so check that an edit has not shifted the line."
            )
            facts = {"round": len(rounds) + 1, "column": at + 1, "text": shown(block.strip())}
            table.refuse(number, None, message % facts)
            return None
        # A question mark is an adjourned game, or one whose result is not known yet.
        letter = match["result"].upper().strip("?* ").replace("½", "=")
        opponent, colour = int(match["opponent"].strip() or 0), match["colour"].lower().strip("- ")
        rounds.append(RoundCell(opponent=opponent, colour=colour, letter=letter, alone=ALONE.get(letter)))
    return PlayerLine(line=number, number=int(start), name=name, rating=rating, games="", rounds=rounds)


def write(event: Event, options: ExportOptions) -> str:
    """Dates of birth and sex are left blank, since any member can download this."""
    bring_up_to_date(event.rating_list)
    table = crosstable(event)
    rounds = max(table.columns.values(), default=0)
    if rounds > MOST_ROUNDS or len(table.players) > _MOST_PLAYERS:
        raise Refusal(_("%(event)s has too many rounds or players for a TRF.") % {"event": event})
    days = days_of_rounds(table.games.values(), table.columns)
    start, end = min(days.values(), default=event.starts_on), max(days.values(), default=event.starts_on)
    if waiting := [game for game in table.games.values() if game.is_unsettled]:
        options.note(
            gettext_lazy("Results left blank because nobody has confirmed them: %(count)s."), count=len(waiting)
        )
    round_dates = "".join(_round_date(days.get(number)) for number in range(1, rounds + 1))
    rated = [each for each in table.showings if each.rating]
    lines = [
        f"012 {event.name}",
        f"042 {start:%Y/%m/%d}",
        f"052 {end:%Y/%m/%d}",
        f"062 {len(table.players)}",
        f"072 {len(rated)}",
        f"092 {event.behaviour.trf_type}",
        "132".ljust(FIRST_ROUND) + round_dates,
        *sorted(_player_lines(table, rounds)),
    ]
    return "".join(f"{line.rstrip()}\r\n" for line in lines)


def _round_date(day: date | None) -> str:
    text = f"{day:%y/%m/%d}" if day else ""
    return text.ljust(ROUND_WIDTH)


def _player_lines(table: Crosstable, rounds: int) -> Iterator[str]:
    members = Member.objects.with_namesakes().in_bulk(table.players)
    start_numbers = {player: number for number, player in enumerate(table.players, 1)}
    for rank, result in enumerate(table.showings, 1):
        player, points = result.placing.player, result.placing.points
        by_round = {table.columns[each.board.number]: each for each in result.placing.outings}
        head = f"001 {start_numbers[player]:4}      {_last_first(members[player]):33.33} {result.rating or '':>4}"
        blocks = [_round_block(by_round.get(number), start_numbers) for number in range(1, rounds + 1)]
        yield "  ".join([f"{head:80}{points:4.1f} {rank:4}", *blocks])


def _round_block(game: PlayerGame | None, start_numbers: Mapping[int, int]) -> str:
    """A player's opponent, colour and result in one round. Z is a round that they missed."""
    if not game:
        return "0000 - Z"
    letters = LETTERS[GameResult(game.board.result)]
    colour, letter = ("w", letters[:1]) if game.white else ("b", letters[1:])
    if not game.opponent:
        return f"0000 - {letter}"
    return f"{start_numbers[game.opponent]:4} {colour} {letter:1}"


def _last_first(member: Member) -> str:
    """A namesake's label ends with what tells them apart, and is known only as it stands."""
    return last_name_first(member.name) if member.label == member.name else member.label
