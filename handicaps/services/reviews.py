"""The handicap review of any members over any period. It writes nothing to the database."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Member
from handicaps.rules.official import DatedIndex
from handicaps.rules.review import Period, Review, review_of, yardstick_for
from handicaps.rules.system import System
from handicaps.services.competition_cards import card_keepers
from handicaps.services.kept_timelines import timelines_of
from handicaps.services.playing_off import officials_in_force
from handicaps.working.checks import day_problems


@dataclass(frozen=True)
class MemberReview:
    """`official` is the official index that was in force on the period's last day."""

    member: Member
    review: Review
    official: DatedIndex | None


def period_between(first: date | None, last: date | None, today: date) -> Period:
    """It ends today, and is 12 months long, unless a day says otherwise. A problem's field is "from" or "to"."""
    days = {"from": first, "to": last}
    problems = [Problem(each.message, name) for name, day in days.items() if day for each in day_problems(day, today)]
    if problems:
        raise Refusal(*problems)
    period = Period(first, last or today) if first else Period.year_to(last or today)
    if period.first > period.last:
        raise Refusal(Problem(_("The period cannot begin after it ends."), "from"))
    return period


def reviews_of(members: Sequence[Member], period: Period, system: System) -> Iterator[MemberReview]:
    """In no particular order. Each holds its scores, so keep only what is needed of a whole club's."""
    yardstick = yardstick_for(system)
    officials = officials_in_force(period.last, [member.pk for member in members])
    in_competitions = {round_id for keeper in card_keepers for round_id in keeper.competition_rounds(members)}
    for member, timeline in timelines_of(members, system):
        yield MemberReview(member, review_of(timeline, period, in_competitions, yardstick), officials.get(member.pk))
