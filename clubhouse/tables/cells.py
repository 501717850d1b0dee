"""Reading one cell as people type it. Each function gets tidied, non-blank text, or raises ValueError."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.rules.golf import HIGHEST_HANDICAP, LOWEST_HANDICAP, show_handicap
from clubhouse.rules.names import first_name_first, fold
from clubhouse.wording.lists import with_commas

T = TypeVar("T")

NUMBER = re.compile(r"[+-]?(\d{1,6}([.,]\d{0,20})?|[.,]\d{1,20})([eE][+-]?0?[0-6])?", re.ASCII)
NO_HANDICAP = {"nh", "999", "none"}
# Scratch is a handicap of nought.
SCRATCH = {"scr", "scratch"}
_LONGEST_SHOWN = 40


def shown(text: str) -> str:
    """A cell's text for a message: in quotes, and cut short if it is long."""
    if len(text) > _LONGEST_SHOWN:
        text = f"{text[:_LONGEST_SHOWN]}…"
    return f"'{text}'"


def decimal(places: int) -> Callable[[str], Decimal]:
    step = Decimal(1).scaleb(-places)

    def read(text: str) -> Decimal:
        plain = text.replace("−", "-").replace("–", "-")
        if not NUMBER.fullmatch(plain):
            raise ValueError(_("%(text)s is not a number.") % {"text": shown(text)})
        # Spreadsheets write 71.3 as 71.299999999999997.
        value = round(Decimal(plain.replace(",", ".")), 9)
        if value % step:
            raise ValueError(_too_many_places(text, places))
        # Adding nought turns -0.0 into 0.0.
        return value.quantize(step) + 0

    return read


def _too_many_places(text: str, places: int) -> str:
    if not places:
        return _("%(text)s is not a whole number.") % {"text": shown(text)}
    problem = ngettext(
        "%(text)s is not a number with at most %(count)s decimal place.",
        "%(text)s is not a number with at most %(count)s decimal places.",
        places,
    )
    return problem % {"text": shown(text), "count": places}


tenths = decimal(1)
_whole = decimal(0)


def integer(text: str) -> int:
    # Most cells are plain digits, which need none of the slower checks.
    if len(text) < 7 and text.isascii() and text.isdigit():
        return int(text)
    return int(_whole(text))


def handicap(text: str) -> Decimal | None:
    """+2.1 is better than scratch, so it is -2.1. A status such as the M of 19.1M is dropped."""
    if text.lower() in NO_HANDICAP:
        return None
    if text.lower() in SCRATCH:
        return Decimal("0.0")
    value = tenths(re.sub(r"(?<=\d) ?(WD|[MRLNC*])$", "", text, flags=re.IGNORECASE))
    if text.startswith("+"):
        value = -value + 0
    if not LOWEST_HANDICAP <= value <= HIGHEST_HANDICAP:
        problem = _("A handicap must be from %(lowest)s to %(highest)s, not %(text)s.")
        facts = {"lowest": show_handicap(LOWEST_HANDICAP), "highest": HIGHEST_HANDICAP, "text": text}
        raise ValueError(problem % facts)
    return value


def words(longest: int) -> Callable[[str], str]:
    """A reader for any text of up to this many characters."""

    def read(text: str) -> str:
        if len(text) > longest:
            problem = ngettext(
                "%(text)s is longer than %(count)s character.", "%(text)s is longer than %(count)s characters.", longest
            )
            raise ValueError(problem % {"text": shown(text), "count": longest})
        return text

    return read


def person(text: str) -> str:
    return first_name_first(words(100)(text))


def without_point_zero(text: str) -> str:
    """A spreadsheet turns 17 into 17.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def plain_number(text: str) -> str:
    """A member number as it was before a spreadsheet made it 17.0 or 1,017."""
    if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text):
        return re.sub("[, ]", "", text)
    return without_point_zero(text)


def is_shortened(text: str) -> bool:
    """A spreadsheet writes a long number as 1.23457E+09, and its last digits are lost."""
    return bool(re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE))


def member_number(text: str) -> str:
    if is_shortened(text):
        problem = _("A spreadsheet has shortened this number to %(text)s. Format its column as text.")
        raise ValueError(problem % {"text": shown(text)})
    return words(20)(plain_number(text))


def national_id(text: str) -> str:
    """Blank for what a list puts beside somebody who has none, such as 0 or "Pending"."""
    return member_number(text) if re.search("[1-9]", text) else ""


def email(text: str) -> str:
    """Also as it is copied from a mail program or a link."""
    if copied := re.fullmatch(r"[^<>@]*<([^<>]+)>|mailto:(.+)", text):
        text = copied[1] or copied[2]
    try:
        validate_email(text)
    except ValidationError:
        raise ValueError(_("%(text)s is not an email address.") % {"text": shown(text)}) from None
    return words(254)(text)


def one_of(spellings: Mapping[T, str]) -> Callable[[str], T]:
    """Each value has its spellings, split by `|`. The first is the one that a refusal offers."""
    known = {spelling: value for value, text in spellings.items() for spelling in text.split("|")}
    offered = [text.split("|")[0] for text in spellings.values()]

    def read(text: str) -> T:
        try:
            return known[fold(text)]
        except KeyError:
            problem = _("%(text)s is not one of: %(spellings)s.")
            raise ValueError(problem % {"text": shown(text), "spellings": with_commas(offered)}) from None

    return read


gender = one_of(
    {
        "M": "m|male|man|men|mens|men's|gent|gents",
        "F": "f|w|l|female|woman|women|womens|women's|lady|ladies",
        "": "any|all|everyone|both|x|other",
    }
)
yes_or_no = one_of({True: "yes|y|true|1", False: "no|n|false|0"})
