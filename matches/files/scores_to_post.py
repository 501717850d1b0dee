"""The `scores-to-post` kind, which is only exported: competitions' scores, ready to key into the national system."""

from collections.abc import Mapping

from django.utils import timezone
from django.utils.translation import gettext_lazy

from clubhouse.background.long_work import expect_long_work
from clubhouse.models import Member
from clubhouse.rules.golf import MOST_HOLES
from clubhouse.tables.kinds import ExportOptions, FileOption, Kind, Rows
from handicaps.models import Round
from handicaps.rules.scoring import PICKED_UP
from matches.files.competitions import WHICH, chosen_competitions, rosters_of
from matches.models import Player
from matches.services.competition.national_scoring import NationalScore, NationalScoring
from matches.services.competition.scores_to_post import PostingState, ScoreToPost, latest_ticks, scores_to_post
from matches.working.scores_to_post import holes_to_key

COLUMNS = (
    *("competition", "round", "player", "number", "national_id", "date", "course", "tee", "gender", "holes"),
    *("par", "rating", "slope"),
    *(f"h{number}" for number in range(1, MOST_HOLES + 1)),
    *("gross", "adjusted", "picked_up", "likely_scores", "index", "index_from", "course_handicap"),
    *("status", "ticked_by", "ticked_at"),
)
# Finding the day's index for more players' rounds than this can take a few seconds.
_MOST_ROUNDS_WHILE_WAITING = 500
_SHOW = FileOption(
    "show",
    gettext_lazy("Which scores"),
    gettext_lazy("Those that are left to post, by default, or all of them."),
    choices={"left": gettext_lazy("Left to post"), "all": gettext_lazy("All, with those that are ticked")},
)


def export(options: ExportOptions) -> Rows:
    chosen = [each for each in chosen_competitions(options) if each.started_at]
    players = Player.objects.filter(card__stage__competition__in=chosen, member__isnull=False)
    played = list(players.values_list("member", "card__played_on"))
    if len(played) > _MOST_ROUNDS_WHILE_WAITING:
        expect_long_work()
    members, ticks = Member.objects.in_bulk(), latest_ticks(chosen)
    scoring = NationalScoring((members[member_id], day) for member_id, day in played if member_id in members)
    with_ticked = options.flags.get("show") == "all"
    for roster in rosters_of(chosen, options):
        for score in scores_to_post(roster, ticks):
            if score.is_left or (with_ticked and score.state is not PostingState.NOT_FOR_POSTING):
                figures = _figures(score.round, scoring.score(score.round)) if score.round else {}
                yield {"competition": roster.competition.name, **_who_and_where(score), **figures}


def _who_and_where(score: ScoreToPost) -> Mapping[str, object]:
    card, player, tick = score.card, score.player, score.tick
    assert card.stage
    assert player.member
    return {
        "round": card.stage.number,
        "player": player.member.name,
        "number": player.member.number,
        "national_id": player.member.national_id,
        "date": card.played_on,
        "course": player.tee.course.name,
        "tee": player.tee.name,
        "gender": player.tee.gender,
        "status": score.state.value,
        "ticked_by": tick.by.name if tick else None,
        "ticked_at": f"{timezone.localtime(tick.at):%Y-%m-%d %H:%M}" if tick else None,
    }


def _figures(draft: Round, national: NationalScore) -> Mapping[str, object]:
    scored = national.scored
    holes = holes_to_key(scored, draft.first_hole)
    picked_up = [number for number, score in enumerate(draft.scores, draft.first_hole) if score == PICKED_UP]
    return {
        "holes": draft.holes_played,
        "par": draft.par,
        "rating": draft.layout.rating.rating,
        "slope": draft.slope,
        **{f"h{hole.number}": hole.score for hole in holes},
        "gross": draft.gross if draft.scores else None,
        "adjusted": scored.adjusted.total,
        "picked_up": " ".join(map(str, picked_up)),
        "likely_scores": " ".join(f"h{hole.number}={hole.likely}" for hole in holes if hole.likely),
        "index": scored.handicap,
        "index_from": None if scored.handicap is None else "official" if national.official else "club",
        "course_handicap": scored.course_handicap.strokes if scored.course_handicap else None,
    }


KIND = Kind(
    "scores-to-post",
    COLUMNS,
    export,
    export_options=[*WHICH, _SHOW],
    label=gettext_lazy("Scores to post"),
    sport="golf",
    export_role="committee",
    private_columns=("national_id",),
)
