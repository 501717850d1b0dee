"""What becomes of signatures and registrations when rounds arrive, are corrected, or are counted once.

The writers of rounds call these with the golfers' locks held, and replay afterwards. Only the days of the rounds that
they name can change.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any

from clubhouse.models import Club, Member
from clubhouse.submissions.stale_edits import fingerprint
from handicaps.models import Attestation, AttestationEvent, Round, RoundChange
from handicaps.rules.attestation import Requirement, Verdict
from handicaps.services.markers.holds import Ledger

# A marker sees none of these, so correcting one leaves a signature standing.
_NEVER_SIGNED_FOR = ("putts", "hole_putts", "pcc", "official_differential", "four_ball")
# These are the club's affair for a tee that is on file. For an away course they are the golfer's own word.
_OF_THE_TEE = ("course_name", "tee_name", *Round.TEE_FIGURES)
_SIGNED_FOR = tuple(name for name in Round.CONTENT if name not in (*_NEVER_SIGNED_FOR, *_OF_THE_TEE))


def digest_of(played: Round) -> str:
    """Of all that a marker is shown, so that nobody vouches for scores which they have not seen."""
    names = _SIGNED_FOR if played.tee_id else (*_SIGNED_FOR, *_OF_THE_TEE)
    return fingerprint([getattr(played, name) for name in names])[:16]


def asked_of(draft: Round, club: Club, marker_id: int | None = None) -> Attestation | None:
    """What the club asks of a casual round that arrives now, unsaved. None if that is nothing."""
    # Nobody could register a round before the club took registrations.
    could_register = club.registrations_since is not None and draft.played_on >= club.registrations_since
    registration_rule = club.registration_rule if could_register else Requirement.NOT_ASKED
    if not club.marker_rule and not registration_rule:
        return None
    asked = Attestation(round=draft, marker_rule=club.marker_rule, registration_rule=registration_rule)
    asked.is_unregistered = bool(registration_rule)
    if club.marker_rule:
        asked.marker_id = marker_id
        asked.renew_link()
    return asked


def round_typed(saved: Round, by: Member) -> None:
    """A committee member who types in somebody else's round has seen the card, and so accepts it."""
    club = Club.current()
    asked = asked_of(saved, club)
    if asked and _speaks_for_committee(by, saved):
        asked.put_verdict(Verdict.ACCEPTED, by)
    _rounds_arrived([saved], [asked], club)


def rounds_posted_by_cards(saved: Sequence[tuple[Round, int | None]], *, in_competition: bool) -> None:
    """Each comes with the id of whoever is to mark it. A competition's cards are the committee's, and need nobody."""
    club = Club.current()
    asked = [] if in_competition else [asked_of(played, club, marker_id) for played, marker_id in saved]
    _rounds_arrived([played for played, _marker_id in saved], asked, club)


def _rounds_arrived(saved: Sequence[Round], asked: Sequence[Attestation | None], club: Club) -> None:
    Attestation.objects.bulk_create(filter(None, asked))
    if club.uses_markers:
        _save(Ledger.around(saved), saved)


def rounds_came_or_went(rounds: Collection[Round]) -> None:
    """For rounds that were deleted or restored. Each keeps its signature."""
    if rounds:
        _save(Ledger.around(rounds), rounds)


def rounds_corrected(changes: Sequence[RoundChange], by: Member) -> None:
    if not changes:
        return
    rounds = [change.round for change in changes]
    as_they_were = [
        (change.before.get("member_id", change.round.member_id), change.before.get("played_on", change.round.played_on))
        for change in changes
    ]
    ledger = Ledger.of_days([*as_they_were, *((each.member_id, each.played_on) for each in rounds)])
    for change in changes:
        attestation = ledger.attestations.get(change.round.pk)
        if attestation and _alters_what_was_signed(change.after, change.round, by):
            _ask_again(ledger, attestation, by, has_moved="member_id" in change.after)
    _save(ledger, rounds)


def _alters_what_was_signed(after: Mapping[str, Any], played: Round, by: Member) -> bool:
    if any(name in after for name in _SIGNED_FOR):
        return True
    is_golfers_word = played.tee_id is None and not _speaks_for_committee(by, played)
    return is_golfers_word and any(name in after for name in _OF_THE_TEE)


def _ask_again(ledger: Ledger, attestation: Attestation, by: Member, *, has_moved: bool) -> None:
    """A dismissal stands until it is taken back, and the committee's acceptance survives its own correction."""
    acceptance_lapses = attestation.verdict == Verdict.ACCEPTED and not _speaks_for_committee(by, attestation.round)
    if attestation.answer or acceptance_lapses:
        ledger.log(attestation, AttestationEvent.Kind.ASKED_AGAIN)
    if acceptance_lapses:
        attestation.put_verdict("")
    if attestation.answer or acceptance_lapses or has_moved:
        attestation.clear_answer()
    if attestation.marker_id == attestation.round.member_id:
        attestation.marker = None


def _speaks_for_committee(by: Member, played: Round) -> bool:
    return by.is_committee and by.pk != played.member_id


def rounds_counted_once(copies: Sequence[tuple[Round, Round]]) -> dict[int, date]:
    """Each pair is a copy that has been set aside, then the round that counts. Returns what `Ledger.save` does."""
    rounds = [each for pair in copies for each in pair]
    ledger = Ledger.around(rounds)
    carry_over(ledger, copies)
    return _save(ledger, rounds)


def carry_over(ledger: Ledger, copies: Sequence[tuple[Round, Round]]) -> None:
    """Recording a round a second time neither loses its signature, nor gets round what was said against it."""
    for copy, kept in copies:
        old, new = ledger.attestations.get(copy.pk), ledger.attestations.get(kept.pk)
        if new is None or new.verdict:
            continue
        is_same_score = _is_same_score(copy, kept)
        if old is None:
            if is_same_score and not new.answer:
                # The copy counted with nothing asked of it.
                new.marker_rule = new.registration_rule = Requirement.NOT_ASKED
            continue
        takes_verdict = old.verdict == Verdict.DISMISSED or (bool(old.verdict) and is_same_score)
        takes_answer = bool(old.answer) and is_same_score and not new.answer
        for name in (*(old.VERDICT_FIELDS if takes_verdict else ()), *(old.SIGNATURE_FIELDS if takes_answer else ())):
            setattr(new, name, getattr(old, name))
        if takes_answer:
            # A key opens one round.
            old.key = ""
        elif new.marker_rule and not new.answer and not new.marker_id:
            new.marker_id = old.marker_id
        if takes_verdict or takes_answer:
            ledger.log(new, AttestationEvent.Kind.CARRIED_OVER)


def _is_same_score(copy: Round, kept: Round) -> bool:
    """Holes that add up to a total which was signed for are the same score (choice)."""
    same_day_and_tee = (copy.played_on, copy.tee_id, copy.holes_played) == (
        kept.played_on,
        kept.tee_id,
        kept.holes_played,
    )
    if not same_day_and_tee or (kept.tee_id is None and (copy.rating, copy.slope) != (kept.rating, kept.slope)):
        return False
    if copy.scores and kept.scores:
        return (copy.scores, copy.likely_scores) == (kept.scores, kept.likely_scores)
    return copy.gross == kept.gross


def _save(ledger: Ledger, in_hand: Collection[Round]) -> dict[int, date]:
    """The caller goes on using the rounds that it has `in_hand`, so they are given their holds too."""
    since = ledger.save()
    for each in in_hand:
        if each.pk in ledger.attestations:
            each.hold = ledger.rounds[each.pk].hold
    return since
