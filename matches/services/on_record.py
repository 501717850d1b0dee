"""Whether a round that is on a player's record already is the one on their card. Nothing here writes."""

from collections.abc import Sequence
from dataclasses import dataclass

from handicaps.models import Round
from handicaps.models.rounds import CardOrigin
from handicaps.rules.sameness import RoundLikeness
from handicaps.services.copies import with_its_other_nine
from handicaps.services.sameness import SimilarRound, precedence, said_to_differ
from matches.models import Card, Player


@dataclass(frozen=True)
class OnRecord:
    """A round on a player's record that may be the one on their card. `others` are any more that are like it."""

    match: SimilarRound
    likely_the_same: bool
    card_would_count: bool
    others: Sequence[SimilarRound] = ()

    @property
    def leaves_nothing_to_store(self) -> bool:
        return self.likely_the_same and not self.card_would_count


def competition_id_of(card: Card) -> int | None:
    return card.stage.competition_id if card.stage else None


def likeliest(card: Card, player: Player, draft: Round, same_day: Sequence[SimilarRound]) -> OnRecord | None:
    alike = [match for match in same_day if match.likeness is not RoundLikeness.NONE]
    if not alike:
        alike = [match for match in same_day if _is_worth_asking_about(card, player, match)]
    if not alike:
        return None
    # A round that somebody typed is the likelier to be wrong, so it is asked about before a card's.
    doubtful = next((each for each in alike if not each.origin), alike[0])
    best = next((each for each in alike if _is_likely_the_same(card, player, each)), doubtful)
    own = precedence(draft, CardOrigin(str(card), "", competition_id_of(card)))
    return OnRecord(
        best,
        _is_likely_the_same(card, player, best),
        card_would_count=own > precedence(best.round, best.origin),
        others=[each for each in alike if each is not best],
    )


def _is_worth_asking_about(card: Card, player: Player, match: SimilarRound) -> bool:
    """For a round whose scores are unlike the card's, where one of the two is a competition's.

    The other may still be a mistyped memory of it, or a side match with too few holes putted out to compare.
    """
    on_this_course = match.round.tee is not None and match.round.tee.course_id == card.course_id
    one_is_a_competitions = bool(card.stage_id) != match.is_from_competition
    return on_this_course and one_is_a_competitions and match.round.pk not in player.other_rounds


def _is_likely_the_same(card: Card, player: Player, match: SimilarRound) -> bool:
    if match.round.pk in player.other_rounds:
        # A golfer's "no" settles a total, which two rounds can share. It does not outweigh a whole card in common.
        return bool(match.round.scores) and match.likeness <= RoundLikeness.HOLES_LEFT_OPEN
    if card.stage_id:
        return match.likeness is not RoundLikeness.NONE
    return match.likeness.likely_the_same


def replaced_by(draft: Round, on_record: OnRecord) -> list[Round]:
    """The records that become copies, where the card's round is the same one and counts in their place."""
    replaced = with_its_other_nine(on_record.match.round, [each.round for each in on_record.others], within=draft)
    return replaced + [each for each in _further_records(on_record) if each not in replaced]


def _further_records(on_record: OnRecord) -> list[Round]:
    """A side match and an imported total may both be counting, until a full card agrees with each of them.

    Two records that arrived the same way, or that somebody has said are two rounds, stay two.
    """
    first = on_record.match.round
    agreeing = [
        each.round
        for each in on_record.others
        if each.likeness <= RoundLikeness.HOLES_LEFT_OPEN
        and each.round.source != first.source
        and not each.is_from_competition
    ]
    if not agreeing:
        return []
    distinct = said_to_differ([first.pk])[first.pk]
    return [each for each in agreeing if each.pk not in distinct][:1]
