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


class HoleForm(OnceForm):
    """One hole without JavaScript. Each box is sent with the value that it was drawn with."""

    def __init__(self, data: QueryDict | None, result: Result, slot: int) -> None:
        super().__init__(data)
        self.slot = slot
        for line in result.lines:
            ball, hole = line.ball, line.holes[slot]
            boxes = {
                "scores": (HoleScoreField(ball.name), hole.score),
                "putts": (whole_number(f"{ball.name}'s putts", min_value=0, max_value=MOST_PUTTS), hole.putts),
            }
            for name, (field, value) in boxes.items():
                field.initial = value
                self.fields[f"{name}_{ball.key}"] = field
                self.fields[f"saw_{name}_{ball.key}"] = forms.IntegerField(
                    required=False, initial=value, widget=forms.HiddenInput
                )

    def edits(self) -> list[Sent]:
        data, phone, edits = self.cleaned_data, self.cleaned_data["submission"].hex, []
        for name, value in data.items():
            if f"saw_{name}" in data and value != data[f"saw_{name}"]:
                field, ball = name.split("_")
                # The same form sent twice makes the same tokens.
                token = sha256(f"{phone} {self.slot} {name} {value}".encode()).hexdigest()
                edits.append(Sent(token, ball, self.slot, field, value, data[f"saw_{name}"], phone, 0))
        return edits
