"""Asking whether the round on a card is one that the player's record has already."""

from dataclasses import dataclass

from django.http import QueryDict

from clubhouse.pages.parameters import number_in
from handicaps.working.sameness import likeness_in_words, origin_in_words, round_in_words
from matches.models import Player
from matches.services.on_record import OnRecord

_PREFIX = "same_round_"
_ANSWERS = {"same": True, "another": False}


@dataclass(frozen=True)
class SameRoundQuestion:
    player: Player
    on_record: OnRecord
    field: str
    summary: str
    origin: str
    why: str
    url: str


def question_for(player: Player, on_record: OnRecord) -> SameRoundQuestion:
    match = on_record.match
    return SameRoundQuestion(
        player,
        on_record,
        field=f"{_PREFIX}{player.pk}",
        summary=round_in_words(match.round),
        origin=origin_in_words(match.round, match.origin),
        why=likeness_in_words(match.likeness),
        url=match.round.get_absolute_url(),
    )


def same_round_answers(data: QueryDict) -> dict[int, bool]:
    """By the player's id."""
    answers = {}
    for name, answer in data.items():
        player_id = number_in(name.removeprefix(_PREFIX)) if name.startswith(_PREFIX) else None
        if player_id and answer in _ANSWERS:
            answers[player_id] = _ANSWERS[str(answer)]
    return answers
