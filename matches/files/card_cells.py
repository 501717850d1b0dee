"""The columns of a cards file, and how each cell is read. The spellings here are never translated."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from clubhouse.rules.golf import HIGHEST_PAR, LOWEST_PAR, MOST_HOLES, MOST_PERCENT
from clubhouse.tables import cells
from handicaps.files.round_cells import read_numbers
from handicaps.rules.layout import CoursePart
from handicaps.rules.option_text import UnknownOptionError, options_as_text, options_from_text
from handicaps.rules.regions import REGION_PRESETS, Region, RegionalOptions
from handicaps.rules.scoring import HIGHEST_HOLE_SCORE
from matches.rules.formats import NET_DOUBLE_BOGEY, TWICE_PAR, Format
from matches.rules.game import MOST_EXTRA_HOLES, GolfGame, Pairing, Status

HOLE_COLUMNS = [f"h{number}" for number in range(1, MOST_HOLES + MOST_EXTRA_HOLES + 1)]
HANDICAP_PLACES = 8


def column_of(slot: int, game: GolfGame) -> str:
    """Holes go by the course's numbers, and extra holes start at h19."""
    if slot < game.holes:
        return HOLE_COLUMNS[game.first_hole - 1 + slot]
    return HOLE_COLUMNS[MOST_HOLES + slot - game.holes]


def _read_allowance(text: str) -> int:
    named = {"scratch": 0, "gross": 0, "full": 100, "3/4": 75, "¾": 75}
    percent = named[text.lower()] if text.lower() in named else cells.integer(text.removesuffix("%").strip())
    if not 0 <= percent <= MOST_PERCENT:
        # Translators: an allowance is the share of their handicap that a golfer gets in a game.
        message = _("An allowance is a percentage from 0 to %(most)s, not %(value)s.")
        raise ValueError(message % {"most": MOST_PERCENT, "value": percent})
    return percent


def _read_cap(text: str) -> str:
    if not text[0].isdigit() or not text[-1].isdigit():
        spellings = {
            NET_DOUBLE_BOGEY: "net_double_bogey|net double bogey|ndb",
            TWICE_PAR: "twice_par|twice par|double par|double_par|2x par|2xpar",
        }
        return cells.one_of(spellings)(text)
    cap = cells.integer(text)
    if not 1 <= cap <= HIGHEST_HOLE_SCORE:
        # Translators: a cap is the most strokes that count on one hole.
        raise ValueError(_("A cap is from 1 to %(most)s, not %(value)s.") % {"most": HIGHEST_HOLE_SCORE, "value": cap})
    return str(cap)


def read_course_handicap(text: str) -> Decimal | None:
    if text.lower() in cells.NO_HANDICAP:
        return None
    value = Decimal(0) if text.lower() in ("scratch", "scr") else cells.decimal(HANDICAP_PLACES)(text)
    if abs(value) > 99:
        # Translators: a course handicap is the strokes that a golfer receives. One with a plus gives strokes instead.
        raise ValueError(_("A course handicap is from +99 to 99, not %(text)s.") % {"text": text})
    # A handicap that is written with a plus is below zero. Adding 0 turns a Decimal's -0 into 0.
    return -value + 0 if text.startswith("+") else value


def write_options(options: RegionalOptions) -> str:
    """Never blank, which an import takes to mean the club's own."""
    return options_as_text(options) or Region.STANDARD.value


def read_options(text: str) -> RegionalOptions:
    """A region's name alone stands for its preset."""
    if text.lower() in REGION_PRESETS:
        return REGION_PRESETS[Region(text.lower())]
    try:
        return options_from_text(text)
    except UnknownOptionError as error:
        words = _("%(text)s is not an option. Give a region, such as gbi, or options such as rounding=before.")
        raise ValueError(words % {"text": cells.shown(error.args[0])}) from None


def read_pars(text: str) -> list[int | None]:
    pars = read_numbers(text)
    if not all(par and LOWEST_PAR <= par <= HIGHEST_PAR for par in pars):
        raise ValueError(_("Each par must be from %(least)s to %(most)s.") % {"least": LOWEST_PAR, "most": HIGHEST_PAR})
    return pars


# The reader for each column that is one of a game's `Terms`. A format's spellings come from its own definition.
TERMS: dict[str, Callable[[str], Any]] = {
    "format": cells.one_of(
        {
            format: "|".join([format.value, *format.definition.other_spellings])
            for format in sorted(Format, key=lambda each: each.head_to_head)
        }
    ),
    "pairing": cells.one_of(
        {
            Pairing.SINGLES: "singles|single|individual",
            Pairing.BETTERBALL: "betterball|better-ball|better ball|fourball|four-ball",
            Pairing.ADDITIVE: "additive|aggregate",
            Pairing.FOURSOMES: "foursomes|2-ball",
            Pairing.GREENSOMES: "greensomes",
            Pairing.SCRAMBLE: "scramble",
        }
    ),
    "allowance": _read_allowance,
    "cap": _read_cap,
    "options": read_options,
    "extra_holes": cells.yes_or_no,
    "skins": cells.one_of({"net": "net", "gross": "gross", "": "no|none"}),
    "skins_carry": cells.yes_or_no,
    "nassau": cells.yes_or_no,
}
read_part = cells.one_of(
    {
        CoursePart.WHOLE: "whole",
        CoursePart.FRONT: "front|front nine|front 9",
        CoursePart.BACK: "back|back nine|back 9",
        CoursePart.TWICE: "twice|two loops",
    }
)
read_status = cells.one_of(
    {
        Status.CONCEDED: "conceded",
        Status.NO_RETURN: "no_return|no return|no-return|nr",
        Status.WITHDRAWN: "withdrawn|wd",
        Status.DISQUALIFIED: "disqualified|dq",
        Status.NO_SHOW: "no_show|no show|no-show|ns|dns",
    }
)
