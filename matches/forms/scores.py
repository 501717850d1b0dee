"""Scores as they arrive: as JSON from a phone's outbox, or from a hole's plain form."""

import json
import re
from hashlib import sha256
from typing import Any

from django import forms
from django.http import QueryDict

from clubhouse.errors import Refusal
from clubhouse.forms.base import OnceForm
from clubhouse.forms.fields import whole_number
from handicaps.forms.fields import HoleScoreField
from handicaps.rules.checks import MOST_PUTTS
from matches.rules.lines import Line
from matches.rules.result import Result
from matches.services.scoring import MOST_EDITS_AT_ONCE, Sent

WORD = re.compile(r"[\w-]{1,64}", re.ASCII)
LARGEST_NUMBER = 2**53


def read_outbox(body: bytes) -> tuple[str, list[Sent]]:
    """Whose outbox it is, and its edits."""
    try:
        message = json.loads(body)
        if len(message["edits"]) > MOST_EDITS_AT_ONCE:
            raise Refusal(f"Send at most {MOST_EDITS_AT_ONCE} scores at once.")
        return _word(message["scorer"]), [
            Sent(
                **{name: _word(edit[name]) for name in ("token", "ball", "field", "phone")},
                **{name: _number(edit[name]) for name in ("slot", "sequence")},
                **{name: _number(edit[name], blank=True) for name in ("value", "saw")},
            )
            for edit in message["edits"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Refusal("The site could not read these scores.") from None


def _word(value: Any) -> Any:
    if not WORD.fullmatch(value):
        raise ValueError(value)
    return value


def _number(value: Any, *, blank: bool = False) -> Any:
    if not (blank and value is None) and (type(value) is not int or not 0 <= value < LARGEST_NUMBER):
        raise ValueError(value)
    return value


class CellsForm(OnceForm):
    """Boxes for a card's cells. Each is sent with the value that it was drawn with."""

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self.cells: dict[str, tuple[str, int, str]] = {}

    def add_box(self, name: str, box: forms.Field, value: int | None, cell: tuple[str, int, str]) -> None:
        """A cell is a ball, a slot and a field."""
        box.initial, self.cells[name], self.fields[name] = value, cell, box
        self.fields[f"saw_{name}"] = forms.IntegerField(required=False, initial=value, widget=forms.HiddenInput)

    def edits(self) -> list[Sent]:
        data, phone, edits = self.cleaned_data, self.cleaned_data["submission"].hex, []
        for name, (ball, slot, field) in self.cells.items():
            if (value := data[name]) != data[f"saw_{name}"]:
                # The same form sent twice makes the same tokens.
                token = sha256(f"{phone} {slot} {name} {value}".encode()).hexdigest()
                edits.append(Sent(token, ball, slot, field, value, data[f"saw_{name}"], phone, 0))
        return edits


class HoleForm(CellsForm):
    """One hole without JavaScript."""

    def __init__(self, data: QueryDict | None, result: Result, slot: int) -> None:
        super().__init__(data)
        self.slot = slot
        for line in result.lines:
            ball, hole = line.ball, line.holes[slot]
            putts = whole_number(f"{ball.name}'s putts", min_value=0, max_value=MOST_PUTTS)
            self.add_box(f"scores_{ball.key}", HoleScoreField(ball.name), hole.score, (ball.key, slot, "scores"))
            self.add_box(f"putts_{ball.key}", putts, hole.putts, (ball.key, slot, "putts"))


class PaperForm(CellsForm):
    """A whole card, a line at a time as it is read off the paper."""

    hand_in = forms.BooleanField(label="The card is finished", required=False, initial=True)

    def __init__(self, data: QueryDict | None, result: Result) -> None:
        super().__init__(data)
        self.result = result
        for line in result.lines:
            for slot, hole in enumerate(line.holes):
                box = HoleScoreField(f"{line.ball.name}, hole {slot + result.game.first_hole}")
                self.add_box(f"{line.ball.key}_{slot}", box, hole.score, (line.ball.key, slot, "scores"))

    def lines(self) -> list[tuple[Line, list[list[dict[str, Any]]]]]:
        """Each ball's boxes, nine at a time."""
        lines = []
        for line in self.result.lines:
            boxes = [
                {
                    "number": slot + self.result.game.first_hole,
                    "par": hole.par,
                    "box": self[name],
                    "saw": self[f"saw_{name}"],
                }
                for slot, hole in enumerate(line.holes)
                for name in [f"{line.ball.key}_{slot}"]
            ]
            lines.append((line, [boxes[n : n + 9] for n in range(0, len(boxes), 9)]))
        return lines
