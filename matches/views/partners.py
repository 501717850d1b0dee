"""Swapping partners on a card."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from matches.models import Card
from matches.rules.partners import LineUp, line_up_of, line_ups_for
from matches.services.access import Scorer
from matches.services.partners import swap_partners, why_partners_stay, with_line_up
from matches.views.access import card_view
from matches.working.line_up import names_by_side, one_side_against_another
from matches.working.scorecard import Scorecard


class _Choice(NamedTuple):
    """`state` is how the game would stand with these partners."""

    value: str
    sides: tuple[list[str], list[str]]
    state: str
    is_current: bool


@card_view(writes=True)
def partners(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    if card.competition:
        return redirect(card.competition)
    line_ups = {_value_of(each): each for each in line_ups_for([player.side for player in card.group])}
    if request.method == "POST":
        with refusals_said(request):
            line_up = line_ups.get(request.POST.get("sides", ""), ())
            if swapped := swap_partners(card_id=card.pk, line_up=line_up, scorer=scorer):
                sides = one_side_against_another(*names_by_side(swapped))
                messages.success(request, _("It is now %(sides)s.") % {"sides": sides})
            else:
                messages.info(request, _("Nothing changed, because those were already the partners."))
        return redirect(f"{card.get_absolute_url()}?show=current")
    why_not = why_partners_stay(card)
    choices = [] if why_not else [_choice(card, line_up) for line_up in line_ups.values()]
    return render(request, "matches/partners.html", {"card": card, "why_not": why_not, "choices": choices})


def _value_of(line_up: LineUp) -> str:
    return "-".join(map(str, line_up))


def _choice(card: Card, line_up: LineUp) -> _Choice:
    draft = with_line_up(card, line_up)
    return _Choice(
        value=_value_of(line_up),
        sides=names_by_side(draft),
        state=Scorecard(draft).words.state() if any(player.has_scores for player in card.group) else "",
        is_current=line_up == line_up_of([player.side for player in card.group]),
    )
