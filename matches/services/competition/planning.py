"""Creating a competition, changing its terms and rounds, and sharing its board."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.services.members import require_committee
from clubhouse.submissions.records import already_stored
from handicaps.rules.checks import EARLIEST_ROUND
from handicaps.rules.layout import CoursePart, parts_for
from handicaps.services.regions import options_on
from handicaps.services.standings import lock
from matches.models import Card, Competition, Edit, Stage
from matches.models.cards import new_key
from matches.models.competitions import MOST_ROUNDS
from matches.services.competition.card_assignment import save_roster
from matches.services.competition.entry_handicaps import follow_new_system, system_of
from matches.services.competition.roster import Roster, lock_competition, locked_roster
from matches.services.notices.starts import tell_cancelled

YEARS_AHEAD = 2


def stage_problems(draft: Stage, today: date) -> Iterator[Problem]:
    last_year = today.year + YEARS_AHEAD
    if not EARLIEST_ROUND <= draft.played_on <= date(last_year, 12, 31):
        years = {"first": EARLIEST_ROUND.year, "last": last_year}
        yield Problem(_("The year must be from %(first)s to %(last)s.") % years, "date")
    holes = len(draft.tee.card)
    if draft.womens_tee.course_id != draft.tee.course_id or len(draft.womens_tee.card) != holes:
        yield Problem(_("The women's tee must be on the same course, with as many holes."), "womens_tee")
    if CoursePart(draft.part) not in parts_for(holes):
        yield Problem(_("That choice of holes does not fit a tee with %(holes)s.") % {"holes": holes}, "part")


@transaction.atomic
def create_competition(*, draft: Competition, first: Stage, by: Member, submission: UUID | None = None) -> Competition:
    require_committee(by)
    _check_round(first)
    lock([by.pk])
    draft.options = options_on(first.played_on)
    earlier = already_stored(
        Competition.objects.all(),
        submission,
        is_the_same=lambda stored: (
            (stored.name, stored.terms, stored.policy) == (draft.name, draft.terms, draft.policy)
        ),
        otherwise=_("This page has already created a competition. Send it again to create this one as well."),
    )
    if earlier:
        return earlier
    draft.submission = submission
    draft.save()
    first.competition = draft
    first.number = 1
    first.pairing = draft.pairing
    first.save()
    return draft


def change_competition(*, competition_id: int, terms: Mapping[str, Any], by: Member) -> None:
    """`terms` are values of the competition's own fields. Everything is worked out again from the same scores."""
    require_committee(by)
    with locked_roster(competition_id, policy=terms.get("policy")) as roster:
        competition, size_before = roster.competition, roster.competition.side_size
        policy_before, system_before = competition.policy, system_of(competition)
        for name, value in terms.items():
            setattr(competition, name, value)
        if competition.policy != policy_before:
            follow_new_system(roster, system_before)
        if competition.side_size < size_before:
            for entry in roster.entries.values():
                entry.pair = None
        if not competition.kind.each_round_has_its_pairing:
            for stage in competition.rounds:
                stage.pairing = competition.pairing
                stage.save()
        save_roster(roster, by)


def save_round(*, competition_id: int, draft: Stage, by: Member) -> None:
    """A draft with no number is a new last round."""
    require_committee(by)
    _check_round(draft)
    with locked_roster(competition_id, first_day=draft.played_on if draft.number == 1 else None) as roster:
        competition, rounds = roster.competition, roster.competition.rounds
        draft.competition = competition
        if not competition.kind.each_round_has_its_pairing:
            draft.pairing = competition.pairing
        if draft.number:
            _replace_round(roster, draft)
        else:
            _add_round(competition, draft)
        days = [stage.played_on for stage in rounds]
        if days != sorted(days):
            raise Refusal(Problem(_("The rounds must be in order of date."), "date"))
        draft.save()
        if rounds[0].played_on > Club.current().today():
            # The competition is postponed. No round can have scores, so handicaps follow the records again.
            competition.started_at = None
        save_roster(roster, by)


def _add_round(competition: Competition, draft: Stage) -> None:
    if len(competition.rounds) == MOST_ROUNDS:
        words = ngettext(
            "A competition can have %(count)s round at most.",
            "A competition can have %(count)s rounds at most.",
            MOST_ROUNDS,
        )
        raise Refusal(words % {"count": MOST_ROUNDS})
    draft.number = len(competition.rounds) + 1
    competition.rounds.append(draft)


def _replace_round(roster: Roster, draft: Stage) -> None:
    stored = roster.stage(draft.number)
    if roster.has_scores(stored):
        if not _has_same_holes(stored, draft):
            raise Refusal(Problem(_("This round has scores, so its course and holes cannot change."), "tee"))
        if draft.played_on > Club.current().today():
            raise Refusal(Problem(_("This round has scores, so it cannot be in the future."), "date"))
    elif roster.side_size(stored) != roster.side_size(draft):
        # The groups were drawn for sides of another size.
        roster.seats[stored.number].clear()
    draft.pk = stored.pk
    roster.competition.rounds[stored.number - 1] = draft


def _has_same_holes(one: Stage, other: Stage) -> bool:
    same_course = one.tee.course_id == other.tee.course_id
    return same_course and one.part == other.part and len(one.tee.card) == len(other.tee.card)


def remove_last_round(*, competition_id: int, number: int, by: Member) -> None:
    require_committee(by)
    with locked_roster(competition_id) as roster:
        competition, stage = roster.competition, roster.stage(number)
        if number == 1 or stage is not competition.rounds[-1]:
            raise Refusal(_("Only the last round can be removed, and a competition needs one."))
        if Edit.objects.filter(card__stage=stage).exists():
            raise Refusal(_("This round has had scores, so it is kept. Mark it as abandoned instead."))
        # The board's version includes its cards', and must never fall.
        competition.version += sum(card.version for card in roster.cards[number].values())
        Card.objects.filter(stage=stage).delete()
        competition.rounds.pop().delete()
        save_roster(roster, by)


def delete_competition(*, competition_id: int, by: Member) -> None:
    require_committee(by)
    with locked_roster(competition_id) as roster:
        cards = Card.objects.filter(stage__competition=roster.competition)
        if Edit.objects.filter(card__in=cards).exists():
            raise Refusal(_("This competition has had scores, so it is kept. Close it instead."))
        tell_cancelled(roster, by)
        cards.delete()
        roster.competition.delete()


def share_board(*, competition_id: int, public: bool, by: Member) -> bool:
    """Whether that changed anything."""
    require_committee(by)
    with transaction.atomic():
        competition = lock_competition(competition_id, even_if_closed=True)
        if public == bool(competition.key):
            return False
        competition.key = new_key() if public else ""
        competition.save()
        return True


def _check_round(draft: Stage) -> None:
    if problems := list(stage_problems(draft, Club.current().today())):
        raise Refusal(*problems)
