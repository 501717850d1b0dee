"""A golfer's rounds and handicap, for the weekly digest."""

from collections.abc import Iterator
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
from handicaps.services.records import club_system, records_of


def _handicaps(week: Week) -> Iterator[News]:
    """Each is replayed from the morning that its standing keeps, since no standing says where the week began."""
    played = Round.objects.filter(played_on__range=week.days).values("member")
    ruled_on = Adjustment.objects.in_force().filter(day__range=week.days).values("member")
    members = Member.objects.active().filter(Q(pk__in=played) | Q(pk__in=ruled_on))
    system = club_system()
    standings = Standing.objects.filter(member__in=members)
    resuming = {each.pk: each for each in standings if each.can_resume(system, week.first_day)}
    for replayed in records_of(list(members), system, resuming=resuming):
        before, after = replayed.record.on(week.first_day).morning, replayed.record.on(week.last_day).evening
        if after.handicap is not None:
            yield News(replayed.member.pk, {"before": before.handicap, "after": after.handicap})


def _handicap_in_words(line: Notice) -> Wording:
    before, after = (
        figure and show_handicap(Decimal(figure)) for figure in (line.facts["before"], line.facts["after"])
    )
    if before is None:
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
    return Wording(title, played.get_absolute_url(), f"{day_name(played.played_on, 'short-weekday')} · {played.extent}")


PARTS = (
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
