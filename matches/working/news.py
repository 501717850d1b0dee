"""The line above a board that says how far the competition has got, and what has just happened in it."""

from collections.abc import Collection, Sequence
from heapq import nlargest
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from matches.models.field_scores import FieldScores, ScoredCard
from matches.models.sides import names_of
from matches.rules.field import FieldStanding
from matches.rules.happenings import Feat, FeatKind, Progress, lead_taken_at
from matches.working.play import ordinal

_MOST_ITEMS = 3
_FEATS = {
    # Translators: golf. In this and the next few, the hole is an ordinal such as "7th".
    FeatKind.HOLE_IN_ONE: gettext_lazy("%(name)s: hole in one at the %(hole)s"),
    FeatKind.ALBATROSS: gettext_lazy("%(name)s: albatross at the %(hole)s"),
    FeatKind.EAGLE: gettext_lazy("%(name)s: eagle at the %(hole)s"),
    FeatKind.EAGLE_TWO: gettext_lazy("%(name)s: eagle two at the %(hole)s"),
    FeatKind.TWO: gettext_lazy("%(name)s: a two at the %(hole)s"),
    FeatKind.BIRDIE: gettext_lazy("%(name)s: birdie at the %(hole)s"),
}


class BoardState(NamedTuple):
    """A page draws its own parts again when `code` changes."""

    code: str
    words: str
    is_finished: bool = False


class _NewsItem(NamedTuple):
    arrival: int
    words: str


def board_state(field: FieldScores) -> BoardState:
    if field.competition.closed_at:
        return BoardState("closed", _("Final result"), is_finished=True)
    if not field.competition.started_at:
        return BoardState("waiting", pgettext("a competition", "Not started"))
    if field.all_scores_are_in:
        return BoardState("complete", _("All scores are in"), is_finished=True)
    return BoardState("playing", _("In play"))


def cards_in_the_news(field: FieldScores) -> Sequence[ScoredCard]:
    """Those of the round that is being played. `boards.read_arrivals` must have read them before their news is told.

    A finished board has no news, so it is the same in whatever order its scores came.
    """
    return [] if field.competition.closed_at or field.all_scores_are_in else field.counting[field.latest_round]


def news_of_matches(field: FieldScores) -> list[str]:
    """The newest first."""
    return [item.words for item in _latest_feats(field, None)]


def news_of_field(field: FieldScores, standings: Sequence[FieldStanding], *, gross: bool) -> list[str]:
    """The newest first, and only about the sides in `standings`. A lead comes before the birdie that won it."""
    feats = _latest_feats(field, {standing.side for standing in standings})
    oldest_told = feats[-1].arrival if len(feats) == _MOST_ITEMS else 0
    lead = _new_leader(field, standings, gross=gross, since=oldest_told)
    items = [lead, *feats] if lead else feats
    return [item.words for item in nlargest(_MOST_ITEMS, items, key=lambda item: item.arrival)]


def _latest_feats(field: FieldScores, sides: Collection[int] | None) -> list[_NewsItem]:
    feats = [
        feat for scored in cards_in_the_news(field) for feat in scored.feats if sides is None or feat.side in sides
    ]
    return [_told(feat) for feat in nlargest(_MOST_ITEMS, feats, key=lambda feat: feat.arrival)]


def _told(feat: Feat) -> _NewsItem:
    return _NewsItem(feat.arrival, _FEATS[feat.kind] % {"name": feat.name, "hole": ordinal(feat.hole)})


def _new_leader(field: FieldScores, standings: Sequence[FieldStanding], *, gross: bool, since: int) -> _NewsItem | None:
    leader = standings[0] if standings else None
    if leader is None or leader.place is None or leader.place.shared:
        return None
    holes = [
        hole
        for scored in cards_in_the_news(field)
        for hole in (scored.gross_holes if gross else scored.net_holes)
        if hole.arrival >= since
    ]
    placed = {each.side: Progress(each.score, each.thru) for each in standings if each.place}
    level = {side for side, progress in placed.items() if progress.score == leader.score}
    if len(level) > 1:
        arrival = max((hole.arrival for hole in holes if hole.side in level), default=None)
        words = _("%(name)s: in the lead on countback")
    else:
        arrival = lead_taken_at(leader.side, placed, sorted(holes, reverse=True))
        words = _("%(name)s: into the lead")
    return None if arrival is None else _NewsItem(arrival, words % {"name": names_of(field.sides[leader.side])})
