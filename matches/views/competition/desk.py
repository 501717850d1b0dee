"""The organiser's page, and opening and closing play."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import numbers_in
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from clubhouse.services.progress import announce
from clubhouse.wording.lists import with_commas
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, part_of
from handicaps.services.official_indexes import stale_indexes
from handicaps.working.official import age_in_words
from matches.models import Competition, Entry, Player, Stage
from matches.models.sides import sides_of
from matches.rules.game import Status
from matches.rules.progress import GroupProgress
from matches.services.competition import closing
from matches.services.competition.boards import read_field
from matches.services.competition.entry_handicaps import changed_since_printing, handicaps_now, system_of
from matches.services.competition.group_progress import GroupReport, progress_by_round
from matches.services.competition.roster import Roster
from matches.services.competition.running import start_play
from matches.views.competition.access import organisers_view
from matches.views.competition.closing_message import closing_in_words
from matches.views.competition.finding import found_context
from matches.views.competition.group_chat import result_texts, start_sheet_texts
from matches.views.competition.reprinting import reprint_context
from matches.views.competition.scores_to_post import left_to_post_context
from matches.views.same_round import question_for, same_round_answers
from matches.working.board import competition_in_words
from matches.working.play import STATUSES_IN_A_SENTENCE

# The warning about players with no handicap counts the rest.
_MOST_LINKED = 12
_MOST_STALE_LINKED = 4


@dataclass(frozen=True)
class _RoundPlan:
    """How far the organiser has got with one round."""

    stage: Stage
    is_drawn: bool
    # A sentence that counts its groups.
    groups_counted: str
    # The names of those who are in no group.
    undrawn: str
    has_scores: bool
    is_printed: bool


@dataclass(frozen=True)
class _GroupLine:
    """A group on the course. `player_links` lead to each one's entry, and `player_names` is the same in plain text."""

    stage: Stage
    report: GroupReport
    player_names: str
    player_links: SafeString

    @property
    def is_in(self) -> bool:
        """Whether it has no more scores to send."""
        return self.report.complete or self.report.card.finished_at is not None


@organisers_view
def desk(request: Request, competition: Competition) -> HttpResponse:
    roster = Roster.read(competition)
    found = found_context(roster, request.GET.get("find", ""))
    if request.htmx and "find" in request.GET:
        return render(request, "matches/competition/partials/found_players.html", found)
    plans = [_plan(roster, stage) for stage in competition.rounds]
    progress = _progress_context(competition)
    handicaps = handicaps_now(roster)
    no_handicap = [entry for entry, handicap in handicaps.items() if handicap is None and not competition.is_scratch]
    context: dict[str, Any] = {
        "terms": competition_in_words(competition),
        "player_count": len(roster.entries),
        **reprint_context(roster, changed_since_printing(handicaps)),
        "no_handicap_links": _links_with_commas([_entry_link(entry) for entry in no_handicap[:_MOST_LINKED]]),
        "rates_newcomers": bool(no_handicap) and _rates_newcomers(roster),
        "no_handicap_others": len(no_handicap[_MOST_LINKED:]),
        **_stale_context(roster, request.club.today()),
        "no_partner": with_commas(_lacking_a_partner(roster)),
        "plans": plans,
        **left_to_post_context(roster),
        **_next_step(plans, progress["groups"], request.club.today()),
        "first_day_has_come": competition.rounds[0].played_on <= request.club.today(),
    }
    current_stage = context["current_plan"].stage
    context["chat_texts"] = result_texts(request, competition) or start_sheet_texts(request, roster, current_stage)
    return render(request, "matches/competition/desk.html", context | found | progress)


def _rates_newcomers(roster: Roster) -> bool:
    """In every round, which needs a ball of their own and a length that the system takes."""
    competition, cards = roster.competition, roster.every_card
    system = cards[-1].system if cards else system_of(competition)
    return system.rates_newcomers and all(
        not stage.terms.pairing.one_ball
        and system.takes_rounds_of(part_of(layout_of(stage.tee), CoursePart(stage.part)).rating.holes)
        for stage in competition.rounds
    )


def _stale_context(roster: Roster, today: date) -> dict[str, Any]:
    """The players whose official indexes are stale, from the oldest, while a newer list could still change them."""
    competition = roster.competition
    if competition.started_at or competition.closed_at or competition.is_scratch or competition.own_system:
        return {}
    entries = {each.member_id: each for each in roster.entries.values() if each.member_id and not each.handicap_typed}
    # Every index would seem stale on a day that is weeks ahead.
    day = min(today, competition.rounds[0].played_on)
    stale = sorted(stale_indexes(day, entries.keys()).items(), key=lambda each: (each[1].day, each[0]))
    links = [
        format_html("{} ({})", _entry_link(entries[member_id]), age_in_words(official, day))
        for member_id, official in stale[:_MOST_STALE_LINKED]
    ]
    return {"stale_count": len(stale), "stale_links": _links_with_commas(links), "more_stale": len(stale) - len(links)}


def _next_step(plans: Sequence[_RoundPlan], groups: Sequence[_GroupLine], today: date) -> dict[str, Any]:
    """The current round is the first with scores still to come, unless a later round's day has come since."""
    counting = [plan for plan in plans if not plan.stage.abandoned] or plans
    still_out = {group.stage for group in groups if not group.is_in}
    latest_day = max((plan.stage.played_on for plan in counting if plan.stage.played_on <= today), default=date.min)
    to_play = [plan for plan in counting if not plan.is_drawn or plan.stage in still_out]
    current = next((plan for plan in to_play if plan.stage.played_on >= latest_day), counting[-1])
    is_over = current not in to_play or current.stage.played_on < today
    return {"current_plan": current, "is_ready_to_close": current is counting[-1] and current.has_scores and is_over}


def _lacking_a_partner(roster: Roster) -> list[Entry]:
    """Nobody before the draw, which finds partners for those who have none."""
    if not roster.competition.needs_partners or not roster.every_card:
        return []
    return [side[0] for side in sides_of(roster.entries.values()).values() if len(side) == 1]


def _plan(roster: Roster, stage: Stage) -> _RoundPlan:
    groups = len(roster.groups(stage))
    return _RoundPlan(
        stage=stage,
        is_drawn=groups > 0,
        groups_counted=roster.competition.kind.groups_counted(groups),
        undrawn=with_commas(roster.undrawn(stage)),
        has_scores=roster.has_scores(stage),
        is_printed=any(card.as_printed for card in roster.groups(stage)),
    )


def _entry_link(entry: Entry) -> SafeString:
    return format_html('<a href="{}">{}</a>', reverse("entry", args=[entry.competition_id, entry.number]), entry)


def _player_link(competition: Competition, player: Player) -> SafeString:
    """The id lets the browser keep the focus on it when the list is drawn again."""
    address = reverse("entry", args=[competition.pk, player.position])
    link = format_html('<a id="entry-{}-{}" href="{}">{}</a>', player.card_id, player.position, address, player)
    if player.status:
        return format_html("{} ({})", link, STATUSES_IN_A_SENTENCE[Status(player.status)])
    return link


def _links_with_commas(links: Sequence[SafeString]) -> SafeString:
    return mark_safe(with_commas(links))


@organisers_view
def progress(request: Request, competition: Competition) -> HttpResponse:
    return render(request, "matches/competition/partials/progress.html", _progress_context(competition))


def _progress_context(competition: Competition) -> dict[str, Any]:
    rounds = {
        stage: [_group_line(competition, stage, report) for report in reports]
        for stage, reports in zip(competition.rounds, progress_by_round(read_field(competition)), strict=True)
        if reports
    }
    groups = [group for lines in rounds.values() for group in lines]
    asking = [group for group in groups if group.report.card.asks_to_reopen and not competition.closed_at]
    return {
        "competition": competition,
        "groups_by_round": [(stage, lines, sum(line.is_in for line in lines)) for stage, lines in rounds.items()],
        "groups": groups,
        "asking_to_reopen": asking,
        "now": timezone.now(),
    }


def _group_line(competition: Competition, stage: Stage, report: GroupReport) -> _GroupLine:
    players = report.card.group
    links = [_player_link(competition, player) for player in players]
    return _GroupLine(stage, report, player_names=with_commas(players), player_links=_links_with_commas(links))


@organisers_view
@require_POST
def start(request: Request, competition: Competition) -> HttpResponse:
    with refusals_said(request):
        if start_play(competition_id=competition.pk, by=request.user):
            messages.success(request, _("Play has started, so the handicaps are fixed."))
        else:
            messages.info(request, _("Nothing changed, because play had already started."))
    return redirect("desk", competition.pk)


@organisers_view
@may_take_long(gettext_lazy("Closing the competition"))
def close(request: Request, competition: Competition) -> HttpResponse:
    if request.method == "POST":
        with refusals_said(request):
            closed = closing.close_competition(
                competition_id=competition.pk,
                despite_doubt=numbers_in(request.POST, "post"),
                by=request.user,
                same_round=same_round_answers(request.POST),
            )
            messages.add_message(request, messages.SUCCESS if closed else messages.INFO, closing_in_words(closed))
            return redirect("prizes" if competition.kind.has_prizes else "competition", competition.pk)
    if competition.closed_at:
        return redirect("desk", competition.pk)
    return render(request, "matches/competition/close.html", _closing_context(competition))


def _closing_context(competition: Competition) -> dict[str, Any]:
    closing.expect_to_check_rounds(competition)
    announce(_("Checking the rounds"))
    roster = Roster.read(competition)
    possible = closing.postings(roster)
    postings = [posting for posting in possible if posting.ready]
    coming_off = closing.whose_rounds_come_off(roster, postings)
    context = _progress_context(competition)
    disputed, unfinished = [], []
    for group in context["groups"]:
        if group.report.progress is GroupProgress.DISPUTED:
            disputed.append(group)
        elif not group.report.complete:
            unfinished.append(group)
    return context | {
        "disputed": disputed,
        "unfinished": unfinished,
        "unfinished_warning": competition.kind.closing_early_warning(competition),
        "rounds_to_post": len([posting for posting in postings if not posting.doubt]),
        "rounds_coming_off": len(coming_off),
        "coming_off": list(dict.fromkeys(player.member for player in coming_off)),
        "unrated": closing.rounds_with_no_rating(roster),
        "on_record": [question_for(posting.player, posting.on_record) for posting in postings if posting.on_record],
        "judges_four_balls": any(posting.four_ball for posting in possible),
        "exceptional": [posting for posting in postings if posting.four_ball],
        "doubtful": [posting for posting in postings if posting.doubt],
    }


@organisers_view
@require_POST
def reopen(request: Request, competition: Competition) -> HttpResponse:
    with refusals_said(request):
        if closing.reopen_competition(competition_id=competition.pk, by=request.user):
            words = _("The competition is open. Any rounds that it posted stay as they are until it is closed again.")
            messages.success(request, words)
        else:
            messages.info(request, _("Nothing changed, because the competition was already open."))
    return redirect("desk", competition.pk)
