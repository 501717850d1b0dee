"""The tags of a PGN file. Of the moves it asks only whether there are any, and how they end."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from clubhouse.errors import Refusal
from clubhouse.tables.cells import shown
from clubhouse.tables.limits import MOST_ROWS, too_long
from clubhouse.tables.table import Table
from ratings.files import cells
from ratings.rules.results import RATED, Result

SIGNATURE = re.compile(r'^[ \t\ufeff]*\[ ?(Event|Site|Date|White|Black|Result)[ \t]*"', re.MULTILINE | re.IGNORECASE)
TOKEN = re.compile(
    r"""\[[ \t]*(?P<tag>\w{1,60})[ \t]*"(?P<value>(?:\\.|[^\\\n]){0,500}?)"[ \t]*\]
    |(?P<broken>\[[ \t]*\w{1,60}[ \t]*")[^\n]*
    |(?P<unclosed>\{[^}]*+\Z)
    |;[^\n]*|^%[^\n]*
    |(?P<moves>(?:[^\[{;\n]|\n(?!%)|\{[^}]*+\}|\[(?![ \t]*\w{1,60}[ \t]*"))++|\n)""",
    re.VERBOSE | re.MULTILINE,
)
COMMENT = re.compile(r"\{[^}]*\}|\ufeff")
MOVE = re.compile(r"[a-h][1-8]")
ENDINGS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")
ROSTER = {"event", "site", "date", "round", "white", "black", "result"}
ORDINARY = {"", "?", "-", "standard", "chess", "normal"}
OPENING_POSITION = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq"
# What servers and programs put in the Event tag of a game that is in no event.
NO_EVENT = re.compile(r"\?*|(rated|casual|friendly)( \w+){0,2} game|(live|online|daily) chess( - chess)?|let's play!")
FORFEITS = {
    Result.WHITE: Result.WHITE_BY_FORFEIT,
    Result.BLACK: Result.BLACK_BY_FORFEIT,
    Result.DRAW: Result.DRAW_UNRATED,
}
NO_MOVES = {"rate": "Rate them", "forfeit": "Count them as forfeits", "skip": "Leave them out"}


@dataclass
class Found:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    has_text: bool = False
    has_moves: bool = False
    ending: str = ""


def read(text: str, table: Table, flags: Mapping[str, str]) -> None:
    if max(text.count("[Event "), text.count("[White ")) > MOST_ROWS:
        raise too_long(table.source)
    games, no_moves, moveless = 0, flags.get("no-moves"), []
    for game in _games(text, table):
        games += 1
        if games > MOST_ROWS:
            raise too_long(table.source)
        result = _result(game, table)
        if result is None:
            continue
        record = _record(game.tags, result)
        if reason := _left_out(game, result, no_moves):
            table.note(game.line, f"{record['white'] or '?'} v {record['black'] or '?'} is not rated: {reason}.")
            continue
        if record["result"] in RATED and not game.has_moves:
            moveless.append(game.line)
            record["result"] = FORFEITS[result] if no_moves == "forfeit" else result
        if not record["date"] and not flags.get("date"):
            given = f"{shown(game.tags['date'])} is not a whole date" if "date" in game.tags else "The game has no date"
            table.refuse(game.line, None, f"{given}. Give one for such games with --date.")
        else:
            table.add(game.line, record)
    if not games:
        raise Refusal(f'{table.source} holds no PGN games. Each begins with tags such as [White "Lee, Ann"].')
    if moveless and not no_moves:
        table.note(
            moveless[0],
            f"This game has no moves{f', nor have {len(moveless) - 1} more' * (len(moveless) > 1)}. Such games are "
            "rated as played. If they were forfeits, set --no-moves to forfeit.",
        )


def _games(text: str, table: Table) -> Iterator[Found]:
    game: Found | None = None
    line, gap = 1, False
    for token in TOKEN.finditer(text):
        if name := (token["tag"] or "").lower():
            # A game with no moves ends only where the next one's tags begin.
            complete = game and gap and name in ROSTER and {"white", "black", "result"} <= game.tags.keys()
            if not game or game.has_text or complete or (name in game.tags and name in ROSTER):
                if game:
                    yield game
                game = Found(line)
            game.tags[name] = re.sub(r'\\(["\\])', r"\1", token["value"]).strip()
        elif token["broken"]:
            table.refuse(line, None, f'{shown(token[0])} is not a whole tag, which ends with "].')
        elif token["unclosed"]:
            table.refuse(line, None, "A comment is opened with { and never closed.")
        elif game and (moves := COMMENT.sub(" ", token["moves"] or "").strip()):
            game.has_text = True
            if not game.ending:
                game.has_moves = game.has_moves or bool(MOVE.search(moves))
                game.ending = next((word for word in moves.split() if word in ENDINGS), "")
        breaks = token[0].count("\n")
        line, gap = line + breaks, breaks > 1
    if game:
        yield game


def _result(game: Found, table: Table) -> Result | None:
    tag = game.tags.get("result", "").strip("?")
    try:
        result = cells.result(tag or game.ending or "*")
    except ValueError as error:
        table.refuse(game.line, None, str(error))
        return None
    if game.ending and result in (*RATED, Result.NOT_YET) and result != cells.result(game.ending):
        table.refuse(game.line, None, f"The Result tag says {tag}, but the moves end with {game.ending}.")
        return None
    return result


def _left_out(game: Found, result: Result, no_moves: str | None) -> str:
    tags = game.tags
    if tags.get("variant", "").lower() not in ORDINARY:
        return f"it is the variant {shown(tags['variant'])}"
    if not (tags.get("fen") or OPENING_POSITION).startswith(OPENING_POSITION):
        return "it is a variant, starting from a set position"
    if result == Result.NOT_YET or tags.get("termination", "").lower() == "unterminated":
        return "it is unfinished"
    if not all(tags.get(colour, "").strip("?-, ") for colour in ("white", "black")):
        return "a player is not named"
    return "it has no moves" if no_moves == "skip" and not game.has_moves else ""


def _record(tags: Mapping[str, str], result: Result) -> dict[str, str]:
    white, black, event = tags.get("white", ""), tags.get("black", ""), tags.get("event", "")
    days = (tags.get(name, "") for name in ("date", "utcdate"))
    record = {
        "date": next((day for day in days if day and "?" not in day and ".00" not in day), ""),
        "white": white,
        "black": black,
        "result": str(result),
        "event": "" if NO_EVENT.fullmatch(event.lower()) else event[:120],
        "round": cells.usable(cells.round_number, tags.get("round", "")),
        "time_control": tags.get("timecontrol", ""),
    }
    for colour in ("white", "black"):
        record[f"{colour}_rating"] = cells.usable(cells.rating, tags.get(f"{colour}elo", ""))
    if "bye" in (white.lower(), black.lower()):
        side = "black" if white.lower() == "bye" else "white"
        bye = Result.HALF_BYE if result == Result.DRAW else Result.BYE
        record |= {"white": record[side], "white_rating": record[f"{side}_rating"], "black": "", "result": bye}
    return record
