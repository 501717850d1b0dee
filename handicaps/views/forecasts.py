"""Showing whose handicaps a form would move, before it is saved.

The form's button sends `step=preview`. A script that sends only the fields saves at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import render

from clubhouse.member_data.effects import Move
from clubhouse.pages.requests import Request
from handicaps.services.effects import Movement
from handicaps.services.forecasts import largest_first
from handicaps.views.effects import note_on_official

_MOVES_IN_VIEW = 5


@dataclass(frozen=True)
class ShownForecast:
    moves: list[Move]
    more_moves: list[Move]
    note: str = ""

    @classmethod
    def of(cls, movements: Sequence[Movement]) -> "ShownForecast":
        moves = largest_first(movements)
        return cls(moves[:_MOVES_IN_VIEW], moves[_MOVES_IN_VIEW:], note_on_official(movements))

    @property
    def count(self) -> int:
        return len(self.moves) + len(self.more_moves)


def wants_preview(request: Request) -> bool:
    return request.POST.get("step") == "preview"


def wants_form_again(request: Request) -> bool:
    return request.POST.get("step") == "change"


def confirmation(
    request: Request, form: BaseForm, movements: Sequence[Movement], *, heading: str, proposal: str, button: str
) -> HttpResponse:
    # The page's own form has a new key.
    names = [name for name in form.fields if name in request.POST and name != "submission"]
    context = {
        "heading": heading,
        "proposal": proposal,
        "button": button,
        "forecast": ShownForecast.of(movements),
        "answers": [(name, value) for name in names for value in request.POST.getlist(name)],
    }
    return render(request, "handicaps/committee/confirm.html", context)
