"""A round that is typed in, corrected or restored, where the record may have it already.

Each looks under the golfer's lock, so two arrivals at once make one record.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services.distinct_pairs import remember_as_distinct
from handicaps.models import Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.sameness import RoundLikeness
from handicaps.services.competition_cards import origins_of
from handicaps.services.copies import set_aside, with_its_other_nine
from handicaps.services.markers.copies import keep_dismissals, rounds_told_apart
from handicaps.services.notices import told_as_one_move
from handicaps.services.rounds import correct_round, open_round, post_round, restore_round
from handicaps.services.sameness import SimilarRound, compare, precedence, rounds_like, rounds_that_day
from handicaps.services.standings import lock, records_changed, refresh


class SameRoundChoice(StrEnum):
    KEEP_STORED = "keep"
    REPLACE_STORED = "replace"
    ANOTHER_ROUND = "another"


@dataclass(frozen=True)
class SameRoundAnswer:
    """`about` is the id of the stored round that the person was shown."""

    choice: SameRoundChoice
    about: int


class AlreadyHere(Refusal):
    """The record has a round like this one, and nothing has changed. Try again with a `SameRoundAnswer`."""

    def __init__(self, match: SimilarRound, choices: Sequence[SameRoundChoice], likely: SameRoundChoice) -> None:
        super().__init__(_("A round like this one is already on the record."))
        self.match, self.choices, self.likely = match, choices, likely

    @property
    def likely_answer(self) -> SameRoundAnswer:
        return SameRoundAnswer(self.likely, self.match.round.pk)


@transaction.atomic
@told_as_one_move()
def log_round(
    *, draft: Round, by: Member, submission: UUID | None = None, answer: SameRoundAnswer | None = None
) -> Round:
    """As `post_round`. The round that comes back has a `copy_of` if the stored one counts in its place."""
    lock([draft.member_id])
    earlier = Round.with_deleted.filter(submission=submission).first() if submission else None
    if earlier and earlier.copy_of_id and earlier.content == draft.content:
        return earlier
    matches = [] if earlier else _rounds_it_could_be(draft)
    choice = _choice_made(draft, matches, answer)
    saved = post_round(draft=draft, by=by, submission=submission)
    if choice is SameRoundChoice.REPLACE_STORED:
        keep_dismissals([(matches[0].round, saved)])
    _carry_out(choice, saved, matches, by)
    return saved


@transaction.atomic
@told_as_one_move()
def save_correction(
    *,
    round_id: int,
    draft: Round,
    by: Member,
    changes_seen: int | None = None,
    restore: bool = False,
    answer: SameRoundAnswer | None = None,
) -> Round:
    """As `correct_round`. Only a likeness that the correction brings about is asked about."""
    stored, _members = open_round(round_id, by, draft.member_id)
    alike_before = set() if stored.deleted_at else {match.round for match in _rounds_like_stored(stored)}
    saved = correct_round(round_id=round_id, draft=draft, by=by, changes_seen=changes_seen, restore=restore)
    matches = [match for match in _rounds_like_stored(saved) if match.round not in alike_before]
    _carry_out(_choice_made(saved, matches, answer), saved, matches, by)
    return saved


@transaction.atomic
@told_as_one_move()
def put_back(*, round_id: int, by: Member, answer: SameRoundAnswer | None = None) -> Round:
    """As `restore_round`. The round stays deleted if the answer is to keep the other."""
    stored, _members = open_round(round_id, by)
    if not stored.deleted_at:
        return stored
    matches = matches_for_deleted(stored)
    choice = _choice_made(stored, matches, answer)
    if choice is SameRoundChoice.KEEP_STORED:
        return stored
    restored = restore_round(round_id=round_id, by=by)
    _carry_out(choice, restored, matches, by)
    if choice is SameRoundChoice.ANOTHER_ROUND:
        since = rounds_told_apart(restored, [match.round for match in matches])
        records_changed(since, Cause.of_round(CauseKind.ROUND_RESTORED, restored, by))
    return restored


def matches_for_deleted(stored: Round) -> list[SimilarRound]:
    """A copy is asked about beside the round that counts for it, however far apart corrections have taken them."""
    matches = _rounds_like_stored(stored)
    kept = Round.objects.filter(pk=stored.copy_of_id).first() if stored.copy_of_id else None
    if kept and kept not in [match.round for match in matches]:
        [likeness] = compare([(stored, kept)])
        matches.insert(0, SimilarRound(kept, likeness, origins_of([kept]).get(kept.pk)))
    return matches


def question_about(arriving: Round, match: SimilarRound) -> AlreadyHere:
    origin = origins_of([arriving]).get(arriving.pk)
    # A competition's scores are corrected on its card, so that the result and the record agree.
    choices = [
        each for each in SameRoundChoice if not (each is SameRoundChoice.REPLACE_STORED and match.is_from_competition)
    ]
    if not match.likeness.likely_the_same and arriving.copy_of_id != match.round.pk:
        likely = SameRoundChoice.ANOTHER_ROUND
    elif (
        precedence(arriving, origin) > precedence(match.round, match.origin)
        and SameRoundChoice.REPLACE_STORED in choices
    ):
        likely = SameRoundChoice.REPLACE_STORED
    else:
        likely = SameRoundChoice.KEEP_STORED
    return AlreadyHere(match, choices, likely)


def _rounds_it_could_be(draft: Round) -> list[SimilarRound]:
    """A total beside a competition's round on that course may be a wrong memory of it, however far out it is."""
    [same_day] = rounds_that_day([draft])
    alike = [match for match in same_day if match.likeness is not RoundLikeness.NONE]
    if alike or draft.scores or draft.tee is None:
        return alike
    course_id = draft.tee.course_id
    on_this_course = (match for match in same_day if match.round.tee and match.round.tee.course_id == course_id)
    return [match for match in on_this_course if match.is_from_competition and match.round.holes == draft.holes]


def _rounds_like_stored(stored: Round) -> list[SimilarRound]:
    origin = origins_of([stored]).get(stored.pk)
    return rounds_like(stored, origin.competition_id if origin else None)


def _choice_made(
    arriving: Round, matches: Sequence[SimilarRound], answer: SameRoundAnswer | None
) -> SameRoundChoice | None:
    if not matches:
        return None
    question = question_about(arriving, matches[0])
    if answer is None or answer.about != matches[0].round.pk or answer.choice not in question.choices:
        raise question
    return answer.choice


def _carry_out(choice: SameRoundChoice | None, saved: Round, matches: Sequence[SimilarRound], by: Member) -> None:
    if choice is SameRoundChoice.ANOTHER_ROUND:
        remember_as_distinct(Round, [(saved.pk, match.round.pk) for match in matches])
    elif choice:
        stored = matches[0].round
        if choice is SameRoundChoice.KEEP_STORED:
            set_aside([(saved, stored)], by)
        else:
            replaced = with_its_other_nine(stored, [match.round for match in matches], within=saved)
            set_aside([(copy, saved) for copy in replaced], by)
        [member] = lock([saved.member_id])
        cause = Cause.of_round(CauseKind.COUNTED_ONCE, saved, by)
        refresh(member, since=min(saved.played_on, stored.played_on), cause=cause)
