"""What closing a competition did to the handicap records, found by reading them before it and after it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from handicaps.models import Round
from matches.models import Competition


@dataclass(frozen=True)
class ClosingEffect:
    """How many rounds closing put on the handicap records, corrected there, and took off them.

    `counted_once` were there already, and `left_to_copies` came off but still count through another record.
    `held_back` were not posted, because nobody said whether they are rounds that their players had logged.
    `unrated` were not posted, because their tees had no rating, and `not_exceptional` because only an
    exceptional four-ball score counts.
    """

    posted: int
    corrected: int
    taken_off: int
    counted_once: int = 0
    left_to_copies: int = 0
    held_back: int = 0
    unrated: int = 0
    not_exceptional: int = 0


@dataclass(frozen=True)
class _Posted:
    """`digest` is of what the card posted. `shared` is set where the round has another record too."""

    digest: str
    shared: bool


def posted_rounds(competition: Competition) -> dict[int, _Posted]:
    """The rounds of its cards that count on a record, by themselves or through another record."""
    rounds = Round.with_deleted.filter(card_player__card__stage__competition=competition)
    rounds = rounds.filter(Q(deleted_at=None) | Q(copy_of__isnull=False, copy_of__deleted_at=None))
    rounds = rounds.annotate(has_copies=Exists(Round.with_deleted.filter(copy_of=OuterRef("pk"))))
    rows = rounds.values_list("pk", "card_player__round_digest", "copy_of", "has_copies")
    return {pk: _Posted(digest, shared=bool(copy_of or has_copies)) for pk, digest, copy_of, has_copies in rows}


def what_closing_did(before: Mapping[int, _Posted], after: Mapping[int, _Posted]) -> ClosingEffect:
    arrived, left = after.keys() - before.keys(), before.keys() - after.keys()
    corrected = {pk for pk in before.keys() & after.keys() if before[pk].digest != after[pk].digest}
    counted_once = {pk for pk in arrived if after[pk].shared}
    left_to_copies = {pk for pk in left if before[pk].shared}
    return ClosingEffect(
        posted=len(arrived - counted_once),
        corrected=len(corrected),
        taken_off=len(left - left_to_copies),
        counted_once=len(counted_once),
        left_to_copies=len(left_to_copies),
    )
