"""Typing in a group's paper card."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from handicaps.rules.scoring import PICKED_UP
from matches.forms.scores import PaperForm
from matches.models import Card, Competition, Stage
from matches.rules.game import at
from matches.rules.result import play
from matches.services.competition.paper import type_card
from matches.services.competition.roster import Roster
from matches.views.competition.access import organisers_view
from matches.working.missing_scores import missing_in_words
from matches.working.play import Commentary
from matches.working.totals import line_totals


@organisers_view
def paper(request: Request, competition: Competition, stage: Stage, number: int) -> HttpResponse:
    cards = Roster.read(competition).groups(stage)
    card = next((each for each in cards if each.number == number), None)
    if card is None:
        raise Http404
    # A finished card reads its blanks as pick-ups. It is read as if in play, so that the boxes hold what is stored.
    form = PaperForm(posted(request), play(replace(card.game(), finished=False)), card)
    if request.htmx:
        return render(request, "matches/competition/partials/paper_totals.html", _totals_context(form))
    next_card = next((each for each in cards if each.number > number and not each.finished_at), None)
    if form.is_valid() and "add_up" not in request.POST:
        with refusals_on(form):
            hand_in = form.cleaned_data["hand_in"]
            if not type_card(card=card, edits=form.edits(), hand_in=hand_in, by=request.user, phone=form.phone):
                messages.warning(request, _dispute_in_words(form, card))
                return redirect(card)
            _say_what_was_saved(request, form, Card.objects.with_players().get(pk=card.pk))
            if next_card and "next" in request.POST:
                return redirect("paper-card", competition.pk, stage.number, next_card.number)
            return redirect("desk", competition.pk)
    context = _totals_context(form) | {
        "competition": competition,
        "heading": _("Type in card %(number)s") % {"number": card.number},
        "form": form,
        "next_card": next_card,
    }
    return render(request, "matches/competition/paper.html", context)


def _totals_context(form: PaperForm) -> dict[str, Any]:
    """Each line of boxes, with the figures to check against the paper. A pair has its own as well."""
    result = play(form.game_as_typed())
    commentary = Commentary(result)
    if result.match:
        standing = commentary.state()
    else:
        pairs = [side for side in result.sides if len(side.lines) > 1]
        standing = " · ".join(f"{side.name}: {commentary.score(side)}" for side in pairs)
    totals = [line_totals(result, line) for line in result.lines]
    lines = [
        {
            "totals": each,
            "nines": list(zip(nines, each.nines, strict=True)),
            "likely": form.likely_boxes.get(line.ball.key),
        }
        for (line, nines), each in zip(form.lines(), totals, strict=True)
    ]
    return {"totals": totals, "lines": lines, "standing": standing}


def _dispute_in_words(form: PaperForm, card: Card) -> str:
    """A dispute keeps a card that was in play from being handed in."""
    if form.cleaned_data["hand_in"] and not card.finished_at:
        return _("The card is saved, but a phone sent something else. Pick the right score, and then finish the card.")
    return _("The card is saved, but a phone sent something else. Pick the right score.")


def _say_what_was_saved(request: Request, form: PaperForm, saved: Card) -> None:
    result = play(saved.game())
    sentences = [_("Card %(number)s is saved.") % {"number": saved.number}]
    if not saved.finished_at:
        sentences.append(_("It is not finished, so its group can still change it."))
    if picked_up := _blanks_picked_up(form, saved):
        words = ngettext("%(count)s blank counts as picked up.", "%(count)s blanks count as picked up.", picked_up)
        sentences.append(words % {"count": picked_up})
    undecided = bool(saved.finished_at and result.match and not result.match.over)
    if undecided:
        sentences += [_("The match has no result."), missing_in_words(result)]
    elif result.match:
        # Translators: this only ends the state of a match, such as "Ann wins 3&2", with a full stop.
        sentences.append(pgettext("the end of a sentence", "%(state)s.") % {"state": Commentary(result).state()})
    level = messages.WARNING if undecided else messages.SUCCESS
    messages.add_message(request, level, " ".join(sentence for sentence in sentences if sentence))


def _blanks_picked_up(form: PaperForm, saved: Card) -> int:
    """How many of the boxes that were left blank now hold a pick-up."""
    scores = {ball.key: ball.scores for ball in saved.game().balls}
    blanks = [cell for name, cell in form.score_cells.items() if form.cleaned_data[name] is None]
    return [at(scores.get(ball, ()), slot) for ball, slot in blanks].count(PICKED_UP)
