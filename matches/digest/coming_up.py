"""A member's tee times, their entries that have none yet, and the competitions that they could enter."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from clubhouse.models import Member, Notice
from clubhouse.registry.digest import DigestPart, Section, Week
from clubhouse.registry.notices import Wording
from clubhouse.services.notices.telling import News
from clubhouse.wording.dates import clock_time, day_name
from matches.digest.cards import cards_to_word, news_for_players_of, own_card
from matches.models import Card, Competition, Entry, Player
from matches.rules.game import Status
from matches.working.board import competition_in_words

_MOST_OPEN_COMPETITIONS = 3


def _tee_times(week: Week) -> Iterator[News]:
    due = Card.objects.in_play().filter(played_on__range=week.ahead)
    return news_for_players_of(due.exclude(stage__abandoned=True))


def _tee_time_in_words(line: Notice) -> Wording | None:
    own = own_card(line)
    if own is None or own.player.status in Status.absences() or (own.card.stage and own.card.stage.abandoned):
        return None
    when = day_name(own.card.played_on, "short-weekday")
    if own.card.tee_time:
        when = _("%(day)s %(time)s") % {"day": when, "time": clock_time(own.card.tee_time)}
    title = _("%(day)s, %(competition)s") % {"day": when, "competition": own.card.competition or own.name}
    return Wording(title, own.card.get_absolute_url(), own.where)


def _beginning_soon(week: Week) -> QuerySet[Competition]:
    not_closed = Competition.objects.filter(closed_at=None)
    soon = not_closed.filter(stages__number=1, stages__played_on__range=week.ahead, stages__abandoned=False)
    return soon.order_by("stages__played_on", "pk")


def _entries_with_no_tee_time(week: Week) -> Iterator[News]:
    entries = Entry.objects.filter(competition__in=_beginning_soon(week), member__isnull=False)
    for entry in entries.exclude(Exists(Player.objects.filter(entry=OuterRef("pk")))).order_by("competition"):
        yield News(entry.member_id, about=entry)


def _entries_to_word() -> QuerySet[Entry]:
    return Entry.objects.select_related("competition").prefetch_related("competition__stages")


def _entry_in_words(line: Notice) -> Wording | None:
    entry: Entry = line.record
    if entry.member_id != line.member_id:
        return None
    return Wording(_day_and_name(entry.competition), entry.competition.get_absolute_url(), _("You are entered."))


def _open_for_entries(week: Week) -> Iterator[News]:
    competitions = list(_beginning_soon(week).filter(entries_open=True, started_at=None)[:_MOST_OPEN_COMPETITIONS])
    entered = set(Entry.objects.filter(competition__in=competitions).values_list("competition", "member"))
    for member_id in Member.objects.active().values_list("pk", flat=True):
        yield from (News(member_id, about=each) for each in competitions if (each.pk, member_id) not in entered)


def _open_in_words(line: Notice) -> Wording | None:
    competition: Competition = line.record
    if not competition.takes_entries:
        return None
    detail = " · ".join([_("Open for entries"), competition_in_words(competition)])
    return Wording(_day_and_name(competition), competition.get_absolute_url(), detail)


def _day_and_name(competition: Competition) -> str:
    first_day = min(stage.played_on for stage in competition.stages.all())
    return _("%(day)s, %(competition)s") % {"day": day_name(first_day, "short-weekday"), "competition": competition}


PARTS = (
    DigestPart("matches.tee-time", Section.COMING_UP, _tee_times, _tee_time_in_words, cards_to_word, "golf"),
    DigestPart(
        "matches.entry", Section.COMING_UP, _entries_with_no_tee_time, _entry_in_words, _entries_to_word, "golf"
    ),
    DigestPart(
        "matches.open",
        Section.AT_THE_CLUB,
        _open_for_entries,
        _open_in_words,
        lambda: Competition.objects.prefetch_related("stages"),
        "golf",
        is_enough_alone=False,
    ),
)
