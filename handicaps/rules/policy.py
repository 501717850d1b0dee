"""A system and its options as text: "whs", "usga", or "classic h9 %100 g12 a2 s+"."""

import re
from typing import Any, NamedTuple

from clubhouse.errors import Refusal
from handicaps.rules.classic import Classic
from handicaps.rules.system import System
from handicaps.rules.usga import Usga
from handicaps.rules.whs import Whs


class Option(NamedTuple):
    field: str
    meaning: str
    lowest: int
    highest: int

    @property
    def range_message(self) -> str:
        return f"{self.meaning} must be from {self.lowest} to {self.highest}."


OPTIONS = {
    "h": Option("holes", "Holes on the courses counted", 1, 18),
    "%": Option("percent", "Percentage of the average", 1, 100),
    "g": Option("games", "Latest games considered", 1, 20),
    "a": Option("rule", "Hole adjustment rule", 0, 3),
}
SYSTEMS = {system.key: system for system in (Whs(), Usga(), Classic())}
PRESETS = {
    "USGA 1994": Classic(percent=96, games=20, slope=True),
    "Golf Digest": Classic(percent=100, games=12),
}


def parse_policy(text: str) -> System:
    key, *words = text.lower().split() or [""]
    if key not in SYSTEMS:
        raise Refusal(f"'{key[:30]}' is not a handicap system. The systems are: {', '.join(SYSTEMS)}.")
    if key != Classic.key:
        if words:
            raise Refusal(f"'{words[0][:30]}' does not apply: only the classic system has options.")
        return SYSTEMS[key]
    chosen: dict[str, Any] = {}
    for word in words:
        field, value = _option(word)
        if chosen.setdefault(field, value) != value:
            raise Refusal(f"'{word}' contradicts an option given before it.")
    return Classic(**chosen)


def _option(word: str) -> tuple[str, int]:
    if word in ("s+", "s-"):
        return "slope", word == "s+"
    option = OPTIONS.get(word[0])
    if option is None:
        raise Refusal(
            f"'{word[:30]}' is not an option of the classic system. They look like: h18 %96 g20 a3 s- (or s+)."
        )
    if not re.fullmatch(r"[0-9]{1,3}", word[1:]) or not option.lowest <= int(word[1:]) <= option.highest:
        raise Refusal(f"'{word[:30]}' is out of range. {option.range_message}")
    return option.field, int(word[1:])
