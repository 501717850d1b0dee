"""A member's own cards: the one that they are on, their tee times, and their latest result."""

from datetime import date, datetime

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency, when_played
from clubhouse.wording.dates import nearby_day
from matches.models import Card, Player
from matches.rules.game import Status
from matches.services.competition.final_places import final_place
from matches.working.own_card import OwnCard


def card_items(request: Request) -> list[HomeItem]:
    today = request.club.today()
    items = (_item_for(OwnCard(card, request.user.pk), today) for card in _cards_of(request))
    return [item for item in items if item]


def _cards_of(request: Request) -> list[Card]:
    """Those that are not finished, and the latest that is and was not abandoned."""
    places = Player.objects.filter(member=request.user).exclude(status=Status.NO_SHOW)
    counting = places.filter(card__finished_at__isnull=False).exclude(card__stage__abandoned=True)
    finished = counting.order_by("-card__played_on", "-card__finished_at", "-pk")
    in_play = places.filter(card__finished_at=None).values("card")
    cards = Card.objects.filter(Q(pk__in=in_play) | Q(pk=finished.values("card")[:1]))
    return list(cards.with_players().select_related("stage__competition"))


def _item_for(own: OwnCard, today: date) -> HomeItem | None:
    card = own.card
    if card.finished_at:
        return _result(own, today)
    if card.stage and (card.stage.abandoned or own.player.status in Status.absences()):
        return None
    has_scores = any(player.has_scores for player in card.group)
    if card.played_on < today:
        if not card.stage:
            return _left_unfinished(own, today)
        # Nobody has to finish a competition's card, since closing the competition does.
        if own.result.complete:
            return _result(own, today)
        return _left_unfinished(own, today) if has_scores else None
    if card.played_on > today or (card.stage and not has_scores and not _is_time_to_start(card)):
        return _tee_time(own, today)
    return _in_play(own, today, has_scores=has_scores)


def _start_of(card: Card) -> datetime | date:
    if card.tee_time is None:
        return card.played_on
    return timezone.make_aware(datetime.combine(card.played_on, card.tee_time))


def _is_time_to_start(card: Card) -> bool:
    start = _start_of(card)
    return isinstance(start, datetime) and start <= timezone.now()


def _in_play(own: OwnCard, today: date, *, has_scores: bool) -> HomeItem:
    card = own.card
    when = _start_of(card) if card.stage else card.created_at
    detail = own.state if has_scores else own.start(today)
    return HomeItem(Urgency.NOW, when, own.name, card.get_absolute_url(), detail)


def _tee_time(own: OwnCard, today: date) -> HomeItem:
    card = own.card
    detail = " · ".join(filter(None, [card.title, own.where]))
    return HomeItem(Urgency.NEXT, _start_of(card), own.start(today), card.get_absolute_url(), detail)


def _left_unfinished(own: OwnCard, today: date) -> HomeItem:
    card = own.card
    detail = f"{nearby_day(card.played_on, today)} · {own.name}"
    return HomeItem(Urgency.WAITING, card.played_on, _("Finish your card"), card.get_absolute_url(), detail)


def _result(own: OwnCard, today: date) -> HomeItem:
    card, competition = own.card, own.card.competition
    when, day = when_played(card.played_on, card.finished_at), nearby_day(card.played_on, today)
    if competition is None or competition.kind.shows_opponents:
        return HomeItem(Urgency.RESULT, when, own.state, card.get_absolute_url(), f"{day} · {own.name}")
    if competition.closed_at and (place := final_place(competition, own.player.position)):
        title, details = place, [day, competition.name]
    else:
        title = _("Your score: %(score)s") % {"score": own.score}
        details = [day, competition.name, _("The result is not final yet")]
    return HomeItem(Urgency.RESULT, when, title, competition.get_absolute_url(), " · ".join(details))
