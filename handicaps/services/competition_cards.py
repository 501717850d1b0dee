"""What this app needs to know of match cards, which a higher app keeps. That app adds itself to `card_keepers`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from typing import Protocol
from uuid import UUID

from clubhouse.models import Member
from handicaps.models import Round
from handicaps.models.rounds import CardOrigin


class CardState(Enum):
    OPEN = auto()
    NOT_DRAWN = auto()
    CLOSED = auto()


@dataclass(frozen=True)
class CompetitionCard:
    """A golfer's place in one round of a competition that has put no round on their record.

    Only one that is open has a `key`, which is the keeper's own, and `so_far`, the card's scores as a draft round.
    """

    name: str
    url: str
    day: date
    course_id: int
    state: CardState
    key: int = 0
    so_far: Round | None = None
    is_out: bool = False


class CardKeeper(Protocol):
    def origins(self, round_ids: Collection[int]) -> Mapping[int, CardOrigin]:
        """By the id of each of these rounds that a card posted."""

    def competition_rounds(self, members: Sequence[Member]) -> Iterable[int]:
        """The ids of these members' rounds that were played in a competition, in one query."""

    def competition_cards(self, member: Member, days: Collection[date]) -> Sequence[CompetitionCard]:
        """In the order of play."""

    def fill_in(self, *, key: int, draft: Round, by: Member, submission: UUID) -> list[str]:
        """Put a draft's hole scores on that card, replacing none, and say in sentences what came of it."""

    def note_other_round(self, *, keys: Collection[int], round_id: int) -> None:
        """Remember that the golfer said this round was none of those cards."""

    def has_begun(self, *, member_id: int, day: date, course_id: int) -> bool:
        """Whether they have a score on a casual card there that day, which has put no round on their record."""

    def register_cards_of(self, *, day: date) -> None:
        """Register the rounds that this day's casual cards have yet to post. Every member is locked."""


card_keepers: list[CardKeeper] = []


def origins_of(rounds: Iterable[Round]) -> dict[int, CardOrigin]:
    from_cards = {each.pk for each in rounds if each.source == Round.Source.CARD}
    if not from_cards:
        return {}
    return {pk: origin for keeper in card_keepers for pk, origin in keeper.origins(from_cards).items()}


def name_competitions(rounds: Collection[Round]) -> None:
    """Give each round that a competition posted its `competition`, in one query for them all."""
    origins = origins_of(rounds)
    for each in rounds:
        origin = origins.get(each.pk)
        each.competition = origin if origin and origin.competition_id else None
