"""The leaderboard, on a phone, a desk and a television."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from clubhouse.live.answers import answer
from clubhouse.live.feeds import Feed, Stamp, Topic, current_frame
from clubhouse.pages.parameters import number_in
from clubhouse.pages.requests import Request
from matches.forms.competition.entries import EnterForm
from matches.models import Competition, Entry
from matches.services.competition.boards import read_arrivals, read_entries, read_field
from matches.services.competition.current_group import current_group_of
from matches.views.competition.access import link_key, public_view
from matches.views.competition.group_chat import result_texts
from matches.views.competition.own_entry import former_entry
from matches.working.board import competition_in_words
from matches.working.handicap_sources import sources_in_field
from matches.working.news import board_state, cards_in_the_news


class BoardVariant(NamedTuple):
    """Which of a competition's boards is shown. A gross one leaves handicaps out, and division 0 is everyone."""

    gross: bool = False
    division: int = 0

    @classmethod
    def asked(cls, request: Request, competition: Competition) -> "BoardVariant":
        """A board that the competition does not have falls back to its main one."""
        division = number_in(request.GET.get("division")) or 0
        return cls(
            gross=request.GET.get("score") == "gross" and has_gross(competition),
            division=division if division <= competition.division_count else 0,
        )

    @classmethod
    def from_code(cls, code: str) -> "BoardVariant":
        score, division = code.split("-")
        return cls(gross=score == "gross", division=int(division))

    @property
    def code(self) -> str:
        """Such as "net-0", by which the live feed tells the boards apart."""
        score = "gross" if self.gross else "net"
        return f"{score}-{self.division}"

    @property
    def query(self) -> str:
        parameters: dict[str, object] = {}
        if self.gross:
            parameters["score"] = "gross"
        if self.division:
            parameters["division"] = self.division
        return urlencode(parameters)

    def address(self, path: str, *, wide: bool = False) -> str:
        query = "&".join(filter(None, [self.query, "wide=1" if wide else ""]))
        return f"{path}?{query}" if query else path

    def topic(self, competition: Competition, wide: bool = False) -> Topic:
        """The wide board is a feed of its own, so that a phone is never sent what it has no room for."""
        return Topic(_WIDE_BOARDS if wide and competition.kind.has_wide_board else BOARDS, competition.pk, self.code)


@dataclass(frozen=True)
class _ToggleLink:
    label: str
    address: str
    is_current: bool


@dataclass(frozen=True)
class _Toggle:
    """A row of links to the other boards."""

    name: str
    links: list[_ToggleLink]


def has_gross(competition: Competition) -> bool:
    return competition.kind.has_gross_result(competition)


@public_view
def board(request: Request, competition: Competition) -> HttpResponse:
    variant = BoardVariant.asked(request, competition)
    context = _live_context(competition, variant, wide=_asks_for_wide(request)) | {
        "terms": competition_in_words(competition),
        "handicap_sources": sources_in_field(competition, read_entries(competition)),
        "toggles": _toggles(competition, variant),
        "board_name": _board_name(competition, variant),
        "television_url": variant.address(reverse("television", args=[competition.pk])),
    }
    if competition.kind.has_wide_board and not _asks_for_wide(request):
        context["wide_url"] = variant.address(competition.get_absolute_url(), wide=True)
        context["wide_live_url"] = variant.address(reverse("competition-live", args=[competition.pk]), wide=True)
    if request.user.is_authenticated:
        context |= _members_context(request, competition, variant)
    return render(request, "matches/competition/board.html", context)


def _asks_for_wide(request: Request) -> bool:
    return request.GET.get("wide") == "1"


def _members_context(request: Request, competition: Competition, variant: BoardVariant) -> dict[str, Any]:
    """What the page has beside the live board, for someone who is signed in."""
    entry = competition.entries.filter(member=request.user).first()
    context: dict[str, Any] = {"entry": entry}
    if not competition.kind.has_prizes:
        # Closing it leads here, where it would otherwise lead to the prizes.
        context["chat_texts"] = result_texts(request, competition)
    if competition.takes_entries:
        context["first_day"] = competition.stages.values_list("played_on", flat=True).first()
        if entry is None:
            context["form"] = EnterForm(None, competition=competition, me=request.user)
            context["former_entry"] = former_entry(request, competition)
    if entry:
        # The browser marks the row of the board that has this number.
        context["mine"] = entry.number
        if competition.started_at:
            context["own_line"] = _own_line(competition, entry, variant)
        if group := current_group_of(entry, request.club.today()):
            context["my_group"] = group
            context["my_group_name"] = competition.kind.numbered_group % {"number": group.card.number}
    return context


def _own_line(competition: Competition, entry: Entry, variant: BoardVariant) -> str:
    competition.rounds = list(competition.stages.all())
    return competition.kind.own_line(read_field(competition), entry, gross=variant.gross, division=variant.division)


def _board_name(competition: Competition, shown: BoardVariant) -> str:
    """For the button that opens the choice of boards."""
    if not has_gross(competition):
        words = _("Div. %(number)s") if shown.division else pgettext("every division of a competition", "All")
    elif shown.gross:
        words = _("Gross, div. %(number)s") if shown.division else _("Gross")
    else:
        words = _("Net, div. %(number)s") if shown.division else _("Net")
    return words % {"number": shown.division}


def _toggles(competition: Competition, shown: BoardVariant) -> list[_Toggle]:
    def link(label: str, variant: BoardVariant) -> _ToggleLink:
        return _ToggleLink(label, variant.address(competition.get_absolute_url()), is_current=variant == shown)

    toggles = []
    if has_gross(competition):
        # Translators: a golf score after the handicap is taken off.
        net = link(_("Net"), shown._replace(gross=False))
        # Translators: a golf score before the handicap is taken off.
        gross = link(_("Gross"), shown._replace(gross=True))
        toggles.append(_Toggle(_("Score"), [net, gross]))
    if competition.division_count:
        links = [link(pgettext("every division of a competition", "All"), shown._replace(division=0))]
        for number in range(1, competition.division_count + 1):
            # Translators: short for "Division", as several must fit across a phone.
            links.append(link(_("Div. %(number)s") % {"number": number}, shown._replace(division=number)))
        toggles.append(_Toggle(_("Division"), links))
    return toggles


@public_view
def television(request: Request, competition: Competition) -> HttpResponse:
    context = _live_context(competition, BoardVariant.asked(request, competition), wide=True)
    return render(request, "matches/competition/tv.html", context)


@public_view
def live(request: Request, competition: Competition) -> HttpResponse:
    topic = BoardVariant.asked(request, competition).topic(competition, wide=_asks_for_wide(request))
    return answer(request, topic, key=link_key(request))


def _live_context(competition: Competition, variant: BoardVariant, *, wide: bool) -> dict[str, Any]:
    frame = current_frame(variant.topic(competition, wide=wide))
    if frame is None:
        raise Http404
    live_url = variant.address(reverse("competition-live", args=[competition.pk]), wide=wide)
    return {"competition": competition, "frame": frame, "live_url": live_url}


def _stamps(ids: Collection[int]) -> dict[int, Stamp]:
    rows = Competition.objects.filter(pk__in=ids).board_versions()
    return {pk: Stamp(version, key) for pk, key, version in rows}


def _render(competition_id: int, variant: str, *, wide: bool = False) -> str:
    """The public link shows this too, so it holds names, scores and strokes received, and nothing else."""
    competition = Competition.objects.with_rounds().filter(pk=competition_id).first()
    if competition is None:
        return ""
    shown, kind, field = BoardVariant.from_code(variant), competition.kind, read_field(competition)
    read_arrivals(cards_in_the_news(field))
    context = kind.board_context(field, gross=shown.gross, division=shown.division, wide=wide)
    context |= {
        "competition": competition,
        "competition_url": competition.get_absolute_url(),
        "card_query": shown.address(""),
        "state": board_state(field),
        "wide": wide,
    }
    return render_to_string(kind.board_template, context)


BOARDS = Feed("board", _stamps, _render)
_WIDE_BOARDS = Feed("wide-board", _stamps, partial(_render, wide=True))
