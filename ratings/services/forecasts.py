"""What a change would do to a list's ratings, for the page that asks first. Nothing is written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from clubhouse.database.turns import WentStale
from clubhouse.member_data.declarations import FigureKey, MemberFigure
from ratings.models import Player, RatingList
from ratings.rules.replay import Reach
from ratings.rules.system import StartingFigures
from ratings.services.catching_up import bring_up_to_date
from ratings.services.replays import is_quick, warn_if_long
from ratings.services.working_out import Supposed, moves_any_rating, replay_reach

_Answer = TypeVar("_Answer")


class Forecast(NamedTuple):
    """Ratings by member. Anyone who is unrated is left out."""

    before: dict[int, int]
    after: dict[int, int]


def ratings_on(list_id: int) -> dict[int, int]:
    players = Player.objects.filter(rating_list=list_id, rating__gt=0)
    return dict(players.order_by("member").values_list("member", "rating"))


def as_figures(rating_list: RatingList, ratings: dict[int, int]) -> dict[FigureKey, MemberFigure]:
    what = _("%(list)s rating") % {"list": rating_list.name}
    words = _("%(rating)s (being worked out)") if rating_list.marks else "%(rating)s"
    return {
        FigureKey(member, what): MemberFigure(rating, words % {"rating": rating}) for member, rating in ratings.items()
    }


class _Remembered(NamedTuple):
    question: object
    version: int
    answer: Any


@dataclass(frozen=True)
class Forecaster:
    """A merge, an anonymising or an undo asks once with no lock, and again `under_lock` with the same `replays`.

    The second time, a long replay is never made. If the change is still the same, the first answer stands, whatever
    games others have entered in those moments. If it is not, `WentStale` is raised.
    """

    replays: dict[object, Any]
    under_lock: bool = False

    def ratings(self, rating_list: RatingList, reach: Reach, supposed: Supposed) -> Forecast:
        return self._ask(_forecast, rating_list, reach, supposed, key=(rating_list.pk, "ratings"))

    def moves_any_rating(self, rating_list: RatingList, reach: Reach, supposed: Supposed) -> bool:
        return self._ask(moves_any_rating, rating_list, reach, supposed, key=(rating_list.pk, *supposed.born.items()))

    def _ask(
        self,
        work_out: Callable[[RatingList, Reach, Supposed], _Answer],
        rating_list: RatingList,
        reach: Reach,
        supposed: Supposed,
        key: object,
    ) -> _Answer:
        if not self.under_lock:
            bring_up_to_date(rating_list)
        question, earlier = (rating_list.rules, reach, supposed), self.replays.get((RatingList, key))
        if earlier and earlier.question == question and earlier.version == rating_list.version:
            answer: _Answer = earlier.answer
            return answer
        if not self.under_lock:
            warn_if_long(rating_list, reach)
        elif rating_list.marks or not is_quick(rating_list, reach):
            if not earlier or earlier.question != question:
                raise WentStale
            answer = earlier.answer
            return answer
        answer = work_out(rating_list, reach, supposed)
        self.replays[RatingList, key] = _Remembered(question, rating_list.version, answer)
        return answer


def _forecast(rating_list: RatingList, reach: Reach, supposed: Supposed) -> Forecast:
    before, rules = ratings_on(rating_list.pk), rating_list.rules
    states = replay_reach(rating_list, reach, supposed).states
    idle = [member for member, state in states.items() if not state.day]
    starts = {player.member_id: player.start for player in rating_list.players.filter(member__in=idle)}
    starts.update(supposed.starts)
    after = {member: rating for member, rating in before.items() if member not in states}
    for member, state in states.items():
        start, rating = starts.get(member, StartingFigures()), rules.published(state)
        # Someone with no rated game stays on the list only if they have starting figures.
        if rating and (state.day or start.rating or start.floor or start.peak):
            after[member] = rating
    return Forecast(before, dict(sorted(after.items())))
