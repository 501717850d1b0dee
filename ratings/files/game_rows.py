"""One row of a games file, whichever format it came from."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from clubhouse.files.directory import Directory
from clubhouse.models import Club
from clubhouse.rules.words import count
from clubhouse.tables import cells as general
from clubhouse.tables.dates import YEARS_AHEAD
from clubhouse.tables.kinds import ImportOptions
from clubhouse.tables.table import Column, Row, Table
from ratings.files import cells
from ratings.rules.fide import Fide, pace_of
from ratings.rules.results import BYES, Result
from ratings.rules.system import Start
from ratings.services.games import day_problems, pairing_problems
from ratings.services.imports import Arrival, NewGame

COLUMNS = (
    Column("date", "date played|played on|played|day|game date"),
    Column("white", "white player|white name|player 1|w", required=True),
    Column("black", "black player|black name|player 2|b"),
    Column("result", "res|outcome|score", required=True),
    Column("event", "tournament|competition"),
    Column("round", "rd|rnd|round number"),
    Column("k"),
    Column("white_rating", "white elo"),
    Column("black_rating", "black elo"),
)
# PGN's seconds: an optional number of moves, the time for them, and an optional increment.
PERIOD = re.compile(r"(?:(\d{1,3})/)?(\d{1,6})(?:\+(\d{1,4}))?", re.ASCII)
event_name = general.words(120)


class Read(NamedTuple):
    row: int
    game: NewGame
    event: str
    weight: str


class GameReader:
    """`starts` collects the earliest rating that the file gives for each player, with its day."""

    def __init__(self, table: Table, options: ImportOptions, directory: Directory, arrival: Arrival) -> None:
        self.table, self.flags, self.directory, self.arrival = table, options.flags, directory, arrival
        self.today = Club.current().today()
        self.read_date = table.dates("date", options.date_order, self.today.year + YEARS_AHEAD)
        self.given_day = date.fromisoformat(self.flags["date"]) if self.flags.get("date") else None
        self.starts: dict[int, tuple[date, Start]] = {}
        self.paces: Counter[str | None] = Counter()

    def games(self) -> Iterator[Read]:
        self.table.leave_out(_unfinished)
        for row in self.table.rows():
            if read := self._game(row):
                yield read
        rules = self.arrival.rating_list.rules
        if isinstance(rules, Fide) and (others := self.paces.total() - self.paces[rules.pace]):
            self.table.notes.append(
                f"This is a {rules.pace} list, and FIDE would not count the time control of {count(others, 'game')} "
                f"as {rules.pace}. They are rated all the same."
            )

    def _game(self, row: Row) -> Read | None:
        result = row.need("result", cells.result)
        day = self.given_day if self.given_day and not row.text("date") else row.need("date", self.read_date)
        white = row.need("white", self.directory.find)
        black = None if result in BYES and row.text("black").lower() == "bye" else row.get("black", self.directory.find)
        event = row.get("event", event_name) or ""
        number, weight = row.get("round", cells.round_number), row.get("k", cells.weight)
        if not (row.sound and result and day and white):
            return None
        game = NewGame(day, self.arrival.id_of(white), self.arrival.id_of(black) if black else None, result, number)
        row.refuse_all([*day_problems(day, self.today), *pairing_problems(game.white, game.black, result)])
        if result == Result.DOUBLE_FORFEIT:
            row.note(f"{white} v {black} is not rated: it is a double forfeit.")
        self._ratings(row, game)
        return Read(row.number, game, self.flags.get("event", event), weight or "") if row.sound else None

    def _ratings(self, row: Row, game: NewGame) -> None:
        strongest = 0.0
        for colour, player in (("white", game.white), ("black", game.black)):
            if player and (rating := row.get(f"{colour}_rating", cells.rating)):
                strongest, games = max(strongest, rating), row.get(f"{colour}_games", general.integer)
                if player not in self.starts or game.day < self.starts[player][0]:
                    self.starts[player] = game.day, Start(rating, games)
        if (minutes := minutes_for_sixty_moves(row.text("time_control"))) is not None:
            self.paces[pace_of(minutes, strongest)] += 1


def _unfinished(row: Row) -> str | None:
    with suppress(ValueError):
        if row.text("result") and cells.result(row.text("result")) == Result.NOT_YET:
            return f"{row.text('white')} v {row.text('black')} is not rated: it is unfinished."
    return None


def minutes_for_sixty_moves(control: str) -> float | None:
    seconds, moves_left = 0, 60
    for part in control.split(":"):
        if not (period := PERIOD.fullmatch(part)):
            return None
        if moves_left:
            moves = min(int(period[1] or 60), moves_left)
            seconds, moves_left = seconds + int(period[2]) + moves * int(period[3] or 0), moves_left - moves
    return seconds / 60
