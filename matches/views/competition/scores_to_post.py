"""The page from which the committee keys a competition's scores into the national system, and ticks them off."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.pages.parameters import number_in
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from handicaps.rules.card import strokes_holed
from handicaps.rules.scoring import PICKED_UP
from matches.models import Competition, Stage
from matches.services.competition.national_scoring import NationalScoring
from matches.services.competition.roster import Roster
from matches.services.competition.scores_to_post import (
    PostingState,
    ScoreToPost,
    count_left,
    scores_to_post,
    take_back_ticks,
    tick_as_posted,
    ticked_together_last,
)
from matches.views.competition.access import organisers_view
from matches.working.scores_to_post import NineToKey, adjusting_in_words, corrections_in_words, nines_to_key

_PARTIALS = "matches/competition/partials"


@dataclass(frozen=True)
class _Slip:
    """One score, laid out for keying in. One that is to be taken out has no figures."""

    score: ScoreToPost
    nines: list[NineToKey] = field(default_factory=list)
    holed: int = 0
    pick_ups: int = 0
    adjusted: int = 0
    working: str = ""
    corrections: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Answer:
    """What a press did. `is_news` where that is not what it asked for."""

    words: str
    is_news: bool = False


@organisers_view
def scores_page(request: Request, competition: Competition) -> HttpResponse:
    asked_round, answer = number_in(request.GET.get("round")), None
    if request.method == "POST":
        with refusals_said(request):
            answer = _take_back(request, competition) if "untick" in request.POST else _tick(request, competition)
        if not request.htmx or answer is None:
            if answer:
                messages.add_message(request, messages.WARNING if answer.is_news else messages.SUCCESS, answer.words)
            query = {"round": asked_round} if asked_round else None
            return redirect(reverse("scores-to-post", args=[competition.pk], query=query))
    scores = scores_to_post(Roster.read(competition))
    stage = _stage_to_show(competition, scores, asked_round)
    shown = [score for score in scores if score.card.stage == stage]
    context = _summary(competition, stage, scores, shown)
    listed = [score for score in shown if score.state is not PostingState.NOT_FOR_POSTING]
    if answer:
        # Only the one slip is drawn again, so that the page does not move under somebody who is keying in.
        pressed = [score for score in listed if score.player.pk == number_in(request.POST.get("player"))]
        context |= {"slips": _slips(pressed), "news": answer.words if answer.is_news else ""}
        return render(request, f"{_PARTIALS}/ticked.html", context)
    context["slips"] = _slips(
        sorted(listed, key=lambda score: (not score.is_left, score.state is PostingState.TO_POST))
    )
    context["not_for_posting"] = _by_reason([each for each in shown if each.state is PostingState.NOT_FOR_POSTING])
    return render(request, "matches/competition/scores_to_post.html", context)


def left_to_post_context(roster: Roster) -> dict[str, Any]:
    """For the organiser's page. A club that keeps no national IDs, and has ticked nothing, is not pressed to post."""
    scores = [score for score in scores_to_post(roster) if score.state is not PostingState.NOT_FOR_POSTING]
    is_wanted = any(score.tick or (score.player.member and score.player.member.national_id) for score in scores)
    return {
        "has_scores_to_post": bool(scores),
        "left_to_post": count_left(scores),
        "changed_since_posting": _count_changed(scores),
        "posts_nationally": is_wanted,
    }


def _count_changed(scores: Sequence[ScoreToPost]) -> int:
    return sum(score.state in (PostingState.POST_AGAIN, PostingState.TAKE_OUT) for score in scores)


def _tick(request: Request, competition: Competition) -> _Answer:
    tokens = request.POST.get("tick", "").split()
    made = tick_as_posted(competition_id=competition.pk, tokens=tokens, by=request.user)
    sentences = []
    if count := len(made.ticked):
        sentences.append(
            ngettext("%(count)s score is ticked.", "%(count)s scores are ticked.", count) % {"count": count}
        )
    if count := len(made.changed):
        words = ngettext(
            "%(count)s score has changed since you saw it, and is not ticked.",
            "%(count)s scores have changed since you saw them, and are not ticked.",
            count,
        )
        sentences.append(words % {"count": count})
    if not sentences:
        return _Answer(
            _("Nothing changed, because that was ticked already or is no longer to be posted."), is_news=True
        )
    return _Answer(" ".join(sentences), is_news=bool(made.changed))


def _take_back(request: Request, competition: Competition) -> _Answer:
    tick_ids = {number for text in request.POST["untick"].split() if (number := number_in(text))}
    if count := take_back_ticks(competition_id=competition.pk, tick_ids=tick_ids, by=request.user):
        words = ngettext("%(count)s tick is taken back.", "%(count)s ticks are taken back.", count)
        return _Answer(words % {"count": count})
    return _Answer(_("Nothing changed, because that tick has been taken back or replaced."), is_news=True)


def _stage_to_show(competition: Competition, scores: Sequence[ScoreToPost], asked: int | None) -> Stage:
    """The round that was asked for, or else the first that has anything left."""
    with_any_left = (score.card.stage for score in scores if score.is_left and score.card.stage)
    chosen = next((stage for stage in competition.rounds if stage.number == asked), None)
    return chosen or next(with_any_left, competition.rounds[0])


def _summary(
    competition: Competition, stage: Stage, scores: Sequence[ScoreToPost], shown: Sequence[ScoreToPost]
) -> dict[str, Any]:
    left = [score for score in shown if score.is_left]
    return {
        "competition": competition,
        "stage": stage,
        "address": reverse("scores-to-post", args=[competition.pk], query={"round": stage.number}),
        "rounds": [(each, count_left(one for one in scores if one.card.stage == each)) for each in competition.rounds],
        "left": len(left),
        "posted": sum(score.state is PostingState.POSTED for score in shown),
        "changed": _count_changed(shown),
        "ticked_together": ticked_together_last(shown),
        # They share one field, since a form may have only so many.
        "tokens_left": " ".join(score.token for score in left),
    }


def _slips(scores: Sequence[ScoreToPost]) -> list[_Slip]:
    scoring = NationalScoring((score.round.member, score.round.played_on) for score in scores if score.round)
    return [_slip(score, scoring) for score in scores]


def _slip(score: ScoreToPost, scoring: NationalScoring) -> _Slip:
    if score.round is None or score.figures is None:
        return _Slip(score)
    national = scoring.score(score.round)
    keyed_in = score.tick.score if score.tick else None
    return _Slip(
        score,
        nines=nines_to_key(national.scored, score.round.first_hole),
        holed=strokes_holed(national.scored.played.scores),
        pick_ups=score.round.scores.count(PICKED_UP),
        adjusted=national.scored.adjusted.total,
        working=adjusting_in_words(national.scored, national.official),
        corrections=list(corrections_in_words(keyed_in, score.figures)) if keyed_in else [],
    )


def _by_reason(scores: Sequence[ScoreToPost]) -> list[tuple[str, list[str]]]:
    names: dict[str, list[str]] = {}
    for score in scores:
        names.setdefault(score.why_not, []).append(score.player.name)
    return list(names.items())
