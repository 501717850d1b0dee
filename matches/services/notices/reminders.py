"""What comes to wait on somebody only because its day has gone. A job looks each morning."""

from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q
from django_tasks import task

from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.models import Club, Notice
from clubhouse.registry.notices import NoticeKind
from clubhouse.services.notices.telling import News, tell_each, withdraw
from matches.models import Cancellation, Card, Competition, Entry
from matches.services.notices.starts import CANCELLED
from matches.services.notices.waiting import TO_CLOSE, UNFINISHED, cards_to_word, committee_ids
from matches.working.notices.waiting import left_to_finish

# Anything older has been on the home page all that time. This also allows for mornings when the site was off.
_LOOKED_BACK = timedelta(days=7)


@task(queue_name="upkeep")
def remind_about_golf() -> None:
    """Each is told once, since the facts are the same every morning."""
    today = Club.current().today()
    with keeping_members():
        _remind_to_finish(today)
        _remind_to_close(today)
    Cancellation.objects.exclude(pk__in=_records_told(CANCELLED)).delete()


def _remind_to_finish(today: date) -> None:
    is_due = Q(played_on__gte=today - _LOOKED_BACK, played_on__lt=today, created_at__date__lt=today)
    cards = cards_to_word().filter(is_due | Q(pk__in=_records_told(UNFINISHED)), finished_at=None, imported=False)
    players = {card: left_to_finish(card) if card.played_on < today else [] for card in cards}
    with transaction.atomic():
        still_open = set(Card.objects.in_play().filter(pk__in=[card.pk for card in players]))
        withdraw(UNFINISHED, about=[card for card in players if not players[card]])
        tell_each(UNFINISHED, [News(player.member_id, about=card) for card in still_open for player in players[card]])


@transaction.atomic
def _remind_to_close(today: date) -> None:
    entered = Competition.objects.filter(Exists(Entry.objects.filter(competition=OuterRef("pk"))), closed_at=None)
    over = entered.annotate(last_day=Max("stages__played_on")).filter(
        last_day__gte=today - _LOOKED_BACK, last_day__lt=today
    )
    committee = committee_ids()
    news = [
        News(member, {"day": day}, about=Competition(pk=pk))
        for pk, day in over.values_list("pk", "last_day")
        for member in committee
    ]
    tell_each(TO_CLOSE, news)


def _records_told(kind: NoticeKind) -> Any:
    """A subquery, of their ids."""
    return Notice.objects.filter(kind=kind.name).values("record_id")
