"""Telling a competition's entrants its result, and telling again those for whom a correction changes it."""

from collections.abc import Sequence

from django_tasks import task

from clubhouse.database.turns import WentStale, prepare_then_write
from clubhouse.models import Member
from clubhouse.registry.notices import RESULTS, NoticeKind
from clubhouse.services.notices.results import tell_result
from clubhouse.services.notices.silence import is_telling
from clubhouse.services.notices.telling import News
from matches.models import Card, Competition
from matches.models.field_scores import FieldScores, ScoredCard
from matches.models.sides import sides_of
from matches.working.notices.people import competitions_with_guests
from matches.working.notices.results import competition_result_words

# Ranking more cards than this would keep scorers waiting, so a job does it with no lock held.
MOST_CARDS_RANKED_UNDER_LOCK = 50

RESULT = NoticeKind(
    "matches.result",
    RESULTS,
    competition_result_words,
    records=competitions_with_guests,
    people=["winners"],
    sport="golf",
)


def tell_competition_result(competition: Competition, by: Member | None) -> None:
    """Call it in the transaction that closes it, or corrects one of its cards, once that is saved."""
    if not is_telling():
        return
    by_id = by.pk if by else None
    if Card.objects.filter(stage__competition=competition).count() > MOST_CARDS_RANKED_UNDER_LOCK:
        tell_result_of_large_field.enqueue(competition.pk, by_id)
    elif field := _closed_field(competition.pk):
        _tell(field, _news_of(field), by_id)


@task
def tell_result_of_large_field(competition_id: int, by_id: int | None) -> None:
    row = Competition.objects.filter(pk=competition_id)

    def prepare() -> tuple[object, FieldScores | None, list[News]]:
        versions, field = list(row.board_versions()), _closed_field(competition_id)
        return versions, field, _news_of(field) if field else []

    def write(prepared: tuple[object, FieldScores | None, list[News]]) -> None:
        versions, field, news = prepared
        list(row.select_for_update(no_key=True).values_list("pk"))
        if versions != list(row.board_versions()):
            raise WentStale
        if field:
            _tell(field, news, by_id)

    prepare_then_write(prepare, write)


def _closed_field(competition_id: int) -> FieldScores | None:
    """Unlike `read_field` it remembers nothing, since the transaction that it reads may yet be rolled back."""
    competition = Competition.objects.with_rounds().filter(pk=competition_id, closed_at__isnull=False).first()
    if competition is None:
        return None
    cards = Card.objects.with_players().filter(stage__competition=competition).order_by("number")
    scored = [ScoredCard(card) for card in cards if card.group]
    rounds = [[each for each in scored if each.card.stage_id == stage.pk] for stage in competition.rounds]
    return FieldScores(competition, sides_of(competition.entries.all()), rounds)


def is_called_off(competition: Competition) -> bool:
    return all(stage.abandoned for stage in competition.rounds)


def _news_of(field: FieldScores) -> list[News]:
    if is_called_off(field.competition):
        return []
    facts = field.competition.kind.results_to_tell(field)
    entries = (entry for side in field.sides.values() for entry in side)
    return [
        News(entry.member_id, facts[entry.number], about=field.competition)
        for entry in entries
        if entry.member_id and entry.number in facts
    ]


def _tell(field: FieldScores, news: Sequence[News], by_id: int | None) -> None:
    competition = field.competition
    tell_result(RESULT, competition, news, played_on=competition.rounds[-1].played_on, by=by_id)
