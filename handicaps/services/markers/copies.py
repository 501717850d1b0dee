"""What becomes of signatures and decisions when a round has two records. The caller locks the golfers, and replays."""

from collections.abc import Collection, Sequence
from datetime import date

from handicaps.models import Attestation, AttestationEvent, Round
from handicaps.rules.attestation import Requirement, Verdict
from handicaps.services.markers.holds import Ledger


def keep_dismissals(copies: Sequence[tuple[Round, Round]]) -> None:
    """Each pair is a stored round, then a casual one that has just arrived and is about to count in its place.

    If nothing was asked of the new one, it needs an attestation to take a dismissal over.
    """
    both = Attestation.objects.filter(round__in=[each.pk for pair in copies for each in pair])
    verdicts = dict(both.values_list("round", "verdict"))
    lacking = {kept.pk for copy, kept in copies if verdicts.get(copy.pk) == Verdict.DISMISSED} - verdicts.keys()
    Attestation.objects.bulk_create(Attestation(round_id=pk) for pk in sorted(lacking))


def rounds_counted_once(copies: Sequence[tuple[Round, Round]]) -> dict[int, date]:
    """Each pair is a copy that has been set aside, then the round that counts. Returns what `Ledger.save` does."""
    rounds = [each for pair in copies for each in pair]
    ledger = Ledger.around(rounds)
    carry_over(ledger, copies)
    return ledger.save(in_hand=rounds)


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


def keep_what_was_said_against(ledger: Ledger, arrived: Sequence[Round]) -> None:
    """Deleting a round and posting the same score afresh does not get round an objection or a dismissal."""
    refused = [
        each.round
        for each in ledger.attestations.values()
        if each.round.deleted_at and not each.round.copy_of_id
        if each.verdict == Verdict.DISMISSED or (each.is_objected_to and not each.verdict)
    ]
    pairs = [(old, new) for old in refused for new in arrived if old.member_id == new.member_id]
    carry_over(ledger, [(old, new) for old, new in pairs if _is_same_score(old, new)])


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


def rounds_told_apart(restored: Round, others: Collection[Round]) -> dict[int, date]:
    """For a copy that is restored as another round. A signature or an acceptance that it passed on is for one round."""
    ledger = Ledger.around([restored, *others])
    own = ledger.attestations.get(restored.pk)
    for other in (ledger.attestations.get(each.pk) for each in others):
        if own and other and own.is_signed and own.answered_at and own.answered_at == other.answered_at:
            own.clear_answer()
        if own and other and own.verdict == Verdict.ACCEPTED and own.decided_at == other.decided_at:
            own.put_verdict("")
    return ledger.save(in_hand=[restored])
