"""A member's match cards and competition entries, when they are downloaded, merged or anonymised."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.database.bulk import among
from clubhouse.member_data.declarations import (
    DownloadSheet,
    Erasure,
    MemberData,
    RowsAboutMember,
    RowsByMember,
    TextWithNames,
)
from clubhouse.member_data.download import sheet_of
from clubhouse.models import Gender, Member
from clubhouse.wording.dates import day_name
from clubhouse.wording.lists import all_of
from handicaps.rules.regions import CourseFormula
from matches.models import Cancellation, Card, Competition, Edit, Entry, Event, Message, NationalPosting, Player
from matches.services.competition.entries import names_changed

_MOST_OBJECTIONS = 3


def more_sheets(member: Member) -> Iterator[DownloadSheet]:
    sent = Edit.objects.filter(player__member=member)
    yield sheet_of("scores-sent", sent, without=["phone", "sequence", "card_version"])
    yield sheet_of("scores-posted-nationally", NationalPosting.objects.filter(player__member=member))


def objections(kept: Member, gone: Member) -> Iterator[str]:
    for card in Card.objects.casual().filter(players__member=kept).filter(players__member=gone)[:_MOST_OBJECTIONS]:
        words = _("Both played on %(card)s on %(day)s, so they are two people.")
        yield words % {"card": card, "day": day_name(card.played_on)}
    for competition in Competition.objects.filter(entries__member=kept).filter(entries__member=gone)[:_MOST_OBJECTIONS]:
        words = _("Both are entered in %(competition)s. If that is a mistake, take one of them out first.")
        yield words % {"competition": competition}


@contextmanager
def _changing_cards(*members: Member) -> Iterator[None]:
    """Competitions, then cards, then members: the order in which an organiser and a scorer take their locks."""
    competitions = Competition.objects.filter(pk__in=Entry.objects.filter(member__in=members).values("competition"))
    cards = Card.objects.filter(pk__in=Player.objects.filter(member__in=members).values("card"))
    for rows in (competitions, cards):
        list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    names_changed(members)
    yield


@contextmanager
def anonymising(erasure: Erasure) -> Iterator[None]:
    """A woman's tee follows from her gender whenever the cards are made again, so it is written on her entry."""
    with _changing_cards(erasure.member):
        for entry in Entry.objects.filter(member=erasure.member, member__gender=Gender.FEMALE):
            stages = entry.competition.stages.select_related("tee", "womens_tee")
            with_womens_tee = [stage for stage in stages if stage.womens_tee != stage.tee]
            if entry.tee is None and with_womens_tee:
                entry.tee = with_womens_tee[0].womens_tee
            entry.save(update_fields=["tee"])
            own_course = entry.tee.course_id if entry.tee else None
            if any(stage.tee.course_id != own_course for stage in with_womens_tee):
                erasure.gender = Gender.FEMALE
        _forget_gender_on_cards(erasure)
        if erasure.gender:
            erasure.notes.append(
                _("Their gender is kept, because it chose their tees in a competition on two courses.")
            )
        yield
    # A mention may be on a card or a board that they had no part in, and phones are watching those too.
    for model in (Competition, Card):
        rewritten = [place.pk for place in erasure.rewritten if isinstance(place, model)]
        model.objects.filter(pk__in=rewritten).update(version=F("version") + 1)


def _forget_gender_on_cards(erasure: Erasure) -> None:
    places = Player.objects.filter(member=erasure.member).exclude(gender="").select_related("card")
    unused = [each.pk for each in places if each.card.options.formula is not CourseFormula.DAILY]
    Player.objects.filter(pk__in=among(unused)).update(gender="")
    if len(unused) < len(places):
        erasure.notes.append(_("Their gender is kept on the cards where it decided their Daily Handicap."))


def _describe(place: Card | Competition) -> str:
    """Who else was there is what tells the admin whom a first name means."""
    if isinstance(place, Competition):
        return _("Competition: %(name)s") % {"name": place.name}
    players = [player.name for player in place.players.select_related("member")]
    if not players:
        return _("Card of %(day)s") % {"day": day_name(place.played_on)}
    return _("Card of %(day)s, with %(players)s") % {"day": day_name(place.played_on), "players": all_of(players)}


# One tick covers a guest's entry and each of their cards, since it is the same text under the same label.
_GUEST = gettext_lazy("Guest's name")

MEMBER_DATA = MemberData(
    relations={
        "matches.Player.member": RowsAboutMember(
            "match-cards",
            label=gettext_lazy("Match cards"),
            also=["card.played_on", "card.course", "card.format", "card.pairing"],
            without=["round_digest", "corrected_figures", "other_rounds"],
        ),
        "matches.Entry.member": RowsAboutMember("competition-entries", label=gettext_lazy("Competition entries")),
        "matches.Card.created_by": RowsByMember("Set up a match card"),
        "matches.Edit.by": RowsByMember("Entered a score on a match card"),
        "matches.Event.by": RowsByMember("Changed a match card"),
        "matches.NationalPosting.by": RowsByMember("Ticked a score as posted to the national system"),
        "matches.Message.by": RowsByMember("Wrote to a competition's entrants"),
    },
    texts=[
        TextWithNames(
            Card,
            ["name"],
            about=["players__member"],
            typed=True,
            guests=["players__guest_name"],
            label=gettext_lazy("Card's name"),
            describe=_describe,
        ),
        TextWithNames(
            Player,
            ["side_name"],
            about=["card__players__member"],
            typed=True,
            guests=["card__players__guest_name"],
            label=gettext_lazy("Side's name"),
            place=lambda player: player.card,
            describe=_describe,
        ),
        TextWithNames(
            Player,
            ["guest_name"],
            label=_GUEST,
            place=lambda player: player.card.competition or player.card,
            describe=_describe,
        ),
        TextWithNames(Entry, ["guest_name"], label=_GUEST, place=lambda entry: entry.competition, describe=_describe),
        TextWithNames(
            Competition,
            ["name"],
            about=["entries__member"],
            typed=True,
            guests=["entries__guest_name"],
            label=gettext_lazy("Competition's name"),
            describe=_describe,
        ),
        TextWithNames(
            Competition,
            ["team_names"],
            about=["entries__member"],
            typed=True,
            guests=["entries__guest_name"],
            label=gettext_lazy("Team's name"),
            describe=_describe,
        ),
        TextWithNames(
            Event,
            ["names", "old_words"],
            about=["card__players__member", "card__stage__competition__entries__member"],
            guests=["card__players__guest_name", "card__stage__competition__entries__guest_name"],
            label=gettext_lazy("Card's history"),
            place=lambda event: event.card,
            describe=_describe,
            never_edited=True,
        ),
        TextWithNames(
            Message,
            ["text"],
            about=["competition__entries__member", "by"],
            typed=True,
            guests=["competition__entries__guest_name"],
            label=gettext_lazy("Message to the entrants"),
            place=lambda message: message.competition,
            describe=_describe,
        ),
        TextWithNames(Cancellation, ["name"], label=gettext_lazy("Deleted competition's name")),
        TextWithNames(Cancellation, ["last_message"], typed=True, label=gettext_lazy("Message to the entrants")),
    ],
    more_sheets=more_sheets,
    objections=objections,
    merging=lambda merge: _changing_cards(merge.kept, merge.gone),
    anonymising=anonymising,
)
