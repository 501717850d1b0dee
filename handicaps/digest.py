"""A golfer's rounds and handicap, for the weekly digest."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.models import Member, Notice
from clubhouse.registry.digest import DigestPart, Section, Week
from clubhouse.registry.notices import Wording
from clubhouse.rules.golf import show_handicap
from clubhouse.services.notices.telling import News
from clubhouse.wording.dates import day_name
from handicaps.models import Adjustment, Round, Standing
from handicaps.rules.scoring import Hold
from handicaps.services.playing_off import officials_to_play_off
from handicaps.services.records import club_system, records_of
from handicaps.working.markers import HOLD_STATUSES


def _handicaps(week: Week) -> Iterator[News]:
    """Each is replayed from the morning that its standing keeps, since no standing says where the week began."""
    played = Round.objects.filter(played_on__range=week.days).values("member")
    ruled_on = Adjustment.objects.in_force().filter(day__range=week.days).values("member")
    members = Member.objects.active().filter(Q(pk__in=played) | Q(pk__in=ruled_on))
    system = club_system()
    standings = Standing.objects.filter(member__in=members)
    resuming = {each.pk: each for each in standings if each.can_resume(system, week.first_day)}
    official = officials_to_play_off(week.last_day)
    for replayed in records_of(list(members), system, resuming=resuming):
        before, after = replayed.record.on(week.first_day).morning, replayed.record.on(week.last_day).evening
        if after.handicap is not None:
            facts = {"before": before.handicap, "after": after.handicap}
            yield News(replayed.member.pk, facts | {"plays_off_official": replayed.member.pk in official})


def _official_indexes(week: Week) -> Iterator[News]:
    """For those whose official index moved, or who played off one."""
    after = officials_to_play_off(week.last_day)
    if not after:
        return
    before = officials_to_play_off(week.first_day - timedelta(days=1))
    played = set(Round.objects.filter(played_on__range=week.days).values_list("member", flat=True))
    for member_id, now in after.items():
        was = before[member_id].value if member_id in before else None
        if was != now.value or member_id in played:
            yield News(member_id, {"before": was, "after": now.value, "day": now.day})


def _official_index_in_words(line: Notice) -> Wording:
    before, after = _figures_of(line)
    if before in (None, after):
        words = _("Your official index is %(after)s")
    else:
        words = _("Your official index went from %(before)s to %(after)s")
    dated = _("Dated %(day)s") % {"day": day_name(date.fromisoformat(line.facts["day"]), "short-weekday")}
    return Wording(words % {"before": before, "after": after}, reverse("record", args=[line.member_id]), dated)


def _figures_of(line: Notice) -> list[str | None]:
    return [figure and show_handicap(Decimal(figure)) for figure in (line.facts["before"], line.facts["after"])]


def _handicap_in_words(line: Notice) -> Wording:
    before, after = _figures_of(line)
    if line.facts.get("plays_off_official"):
        words = _("The club's own figure for you ended the week at %(after)s")
    elif before is None:
        words = _("You got a handicap of %(after)s")
    elif before == after:
        words = _("Your handicap ended the week as it began, at %(after)s")
    else:
        words = _("Your handicap went from %(before)s to %(after)s")
    return Wording(words % {"before": before, "after": after}, reverse("record", args=[line.member_id]))


def _rounds(week: Week) -> Iterator[News]:
    for played in Round.objects.filter(played_on__range=week.days).only("member"):
        yield News(played.member_id, about=played)


def _round_in_words(line: Notice) -> Wording | None:
    played: Round = line.record
    if played.member_id != line.member_id:
        return None
    if played.gross:
        title = _("%(score)s at %(course)s") % {"score": played.gross, "course": played.place}
    else:
        title = _("A round at %(course)s") % {"course": played.place}
    details = [day_name(played.played_on, "short-weekday"), played.extent]
    if played.hold:
        details.append(str(HOLD_STATUSES[Hold(played.hold)]))
    return Wording(title, played.get_absolute_url(), " · ".join(details))


PARTS = (
    # A list that was imported must not be the cause of an email.
    DigestPart(
        "handicaps.official",
        Section.ROUNDS,
        _official_indexes,
        _official_index_in_words,
        sport="golf",
        is_enough_alone=False,
    ),
    DigestPart("handicaps.handicap", Section.ROUNDS, _handicaps, _handicap_in_words, sport="golf"),
    DigestPart(
        "handicaps.round",
        Section.ROUNDS,
        _rounds,
        _round_in_words,
        records=lambda: Round.objects.select_related("tee__course"),
        sport="golf",
    ),
)
