"""One side's card in a competition: under its row on the board, and on a page of its own with the working."""

from collections.abc import Collection
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.live.answers import answer, withdrawn
from clubhouse.live.feeds import Feed, Stamp, Topic, current_frame
from clubhouse.middleware.limits import plain_reason
from clubhouse.pages.parameters import number_in
from clubhouse.pages.requests import Request
from matches.models import Card, Competition, Entry
from matches.models.cards import CardQuerySet
from matches.models.competitions import MOST_ROUNDS
from matches.services.competition.boards import read_field
from matches.views.competition.access import link_key, public_view
from matches.views.competition.board import BoardVariant
from matches.working.countback import tie_table
from matches.working.opened_card import opened_round


@public_view
def player_card(request: Request, competition: Competition, number: int) -> HttpResponse:
    """A side's scores hole by hole. In a match, both sides'."""
    entry = get_object_or_404(competition.entries.select_related("member"), number=number)
    board = BoardVariant.asked(request, competition)
    frame = current_frame(_topic(entry, gross=board.gross))
    if frame is None:
        raise Http404
    cards = list(_cards_of(entry))
    context: dict[str, Any] = {
        "competition": competition,
        "entry": entry,
        "heading": competition.kind.player_heading(entry, len(cards)),
        "cards": cards,
        "frame": frame,
        "board_url": board.address(competition.get_absolute_url()),
        "live_url": board.address(reverse("competition-player-live", args=[competition.pk, number])),
    }
    if not competition.kind.shows_opponents:
        competition.rounds = list(competition.stages.all())
        context["tie"] = tie_table(read_field(competition), entry.side, gross=board.gross, division=board.division)
    return render(request, "matches/competition/player.html", context)


@public_view
def live(request: Request, competition: Competition, number: int) -> HttpResponse:
    """`round` asks for that one alone, as a match's row on a team board does."""
    entry = competition.entries.filter(number=number).first()
    if entry is None:
        return withdrawn(plain_reason(_("This player is no longer in the competition."), 404))
    only_round = number_in(request.GET.get("round")) or 0
    gross = BoardVariant.asked(request, competition).gross
    topic = _topic(entry, gross=gross, only_round=only_round if only_round <= MOST_ROUNDS else 0)
    return answer(request, topic, key=link_key(request))


def _topic(entry: Entry, *, gross: bool, only_round: int = 0) -> Topic:
    return Topic(_CARDS, entry.pk, f"{'gross' if gross else 'net'}-{only_round}")


def _cards_of(entry: Entry) -> CardQuerySet:
    """The latest round first."""
    return Card.objects.filter(players__entry=entry).select_related("stage").order_by("-stage__number")


def _stamps(ids: Collection[int]) -> dict[int, Stamp]:
    return {pk: Stamp(version, key) for pk, key, version in Entry.objects.filter(pk__in=ids).card_versions()}


def _render(entry_id: int, variant: str) -> str:
    """The public link shows this too, so it holds names, scores and strokes received, and nothing else."""
    entry = Entry.objects.select_related("competition", "member").filter(pk=entry_id).first()
    if entry is None:
        return ""
    score, only_round = variant.split("-")
    every_card = list(_cards_of(entry).with_players())
    cards = [card for card in every_card if card.stage and int(only_round) in (0, card.stage.number)]
    counting = [card for card in cards if card.stage and not card.stage.abandoned]
    # A round that is still to come, or was abandoned, would push the one in play down the screen, so it goes last.
    begun = [card for card in counting if any(player.has_scores for player in card.group)]
    others = [card for card in reversed(cards) if card not in begun]
    with_opponents = entry.competition.kind.shows_opponents
    rounds = [
        opened_round(
            card, entry, with_opponents=with_opponents, gross=score == "gross", splits_ties=card in counting[:1]
        )
        for card in [*begun, *others]
    ]
    context = {
        "entry": entry,
        "rounds": rounds,
        "names_rounds": any(card.stage and card.stage.number > 1 for card in every_card),
        "is_finished": bool(entry.competition.closed_at or (rounds and all(each.is_over for each in rounds))),
    }
    return render_to_string("matches/competition/partials/opened_card.html", context)


_CARDS = Feed("player", _stamps, _render)
