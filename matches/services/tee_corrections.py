"""The cards' part in "Correct past rounds": each player on a card has their own copy of a tee's figures.

A game that is still going on takes the corrected figures, strokes and all. A result that has been declared stands
(Rules of Golf, Rule 20), so a finished game or a closed competition keeps the figures that it was
played off, and has the corrected ones beside them for any round that it has yet to put on a handicap record.

A finished game whose tee had no rating stored no rounds. The tee's first rating puts none on a record either: each
waits for its golfer, or the committee, to confirm it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from datetime import date

from django.db.models import Min, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Member, Tee
from clubhouse.wording.dates import day_name
from clubhouse.wording.lists import all_of, with_commas
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, TeeLayout
from handicaps.services.corrections import CopyChange, corrected_layout
from matches.models import Card, CardEventKind, Competition, Event, MatchRules, Player
from matches.rules.result import play
from matches.services.access import mark_changed
from matches.services.posting import why_no_round
from matches.working.play import Commentary
from matches.working.terms import strokes_in_a_sentence


class CardCopies:
    """The `CopyHolder` of match cards, whether or not they are a competition's."""

    def count_in_words(self, count: int) -> str:
        return ngettext("%(count)s match card", "%(count)s match cards", count) % {"count": count}

    def first_day(self, tee: Tee) -> date | None:
        first: date | None = _cards_on(tee, date.min).aggregate(first=Min("played_on"))["first"]
        return first

    def plan(self, tee: Tee, since: date) -> list[CopyChange]:
        whole, changes = layout_of(tee), []
        cards = _read(_with_their_fields(_cards_on(tee, since)))
        drafts, rules = _corrected(cards, tee), MatchRules.current()
        for card in cards:
            for player in _players_on(tee, card):
                before = player.layout_for_record if card.stores_rounds else player.layout
                after = corrected_layout(whole, CoursePart(card.part), player.holes)
                if before != after:
                    notes: tuple[str, ...] = (_("The tee's holes have changed."),)
                    if after:
                        notes = tuple(_effects(card, drafts[card.pk], rules))
                    url = card.get_absolute_url()
                    changes.append(CopyChange(card.pk, _label(card), url, CoursePart(card.part), before, after, notes))
                    break
        return changes

    def lock(self, tee: Tee, since: date) -> None:
        cards = _cards_on(tee, since)
        competitions = Competition.objects.filter(pk__in=cards.values("stage__competition"))
        list(competitions.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        list(_with_their_fields(cards).select_for_update(no_key=True).order_by("pk").values_list("pk"))

    def correct(self, tee: Tee, changes: Sequence[CopyChange], by: Member) -> None:
        listed = {change.key for change in changes}
        cards = _read(_with_their_fields(Card.objects.filter(pk__in=listed)))
        drafts, rules = _corrected(cards, tee), MatchRules.current()
        for card in cards:
            draft = drafts[card.pk]
            if card.pk in listed:
                if card.finished_at and not card.stage_id:
                    for player in _newly_able_to_count(card, draft, rules):
                        player.awaiting_confirmation = not player.round_digest
                for player in _players_on(tee, draft):
                    player.save()
                mark_changed(draft, by, _event(card, tee))
            elif draft.field_pars != card.field_pars:
                mark_changed(draft, by)


def _cards_on(tee: Tee, since: date) -> QuerySet[Card]:
    """An imported card has its file's own figures, and stores no rounds."""
    on_the_tee = Player.objects.filter(tee=tee).values("card")
    return Card.objects.filter(pk__in=on_the_tee, played_on__gte=since, imported=False)


def _with_their_fields(cards: QuerySet[Card]) -> QuerySet[Card]:
    """Adds the other groups in each one's round, since a whole field is measured against its lowest par."""
    return Card.objects.filter(Q(pk__in=cards.values("pk")) | Q(stage__in=cards.values("stage")))


def _read(cards: QuerySet[Card]) -> list[Card]:
    return list(Card.objects.filter(pk__in=cards).with_players().select_related("stage__competition"))


def _players_on(tee: Tee, card: Card) -> list[Player]:
    """A tee that has no rating takes none away from a player."""
    on_the_tee = [player for player in card.group if player.tee_id == tee.pk]
    if tee.rating is None:
        return [player for player in on_the_tee if player.layout_for_record.rating.unrated]
    return on_the_tee


def _corrected(cards: Sequence[Card], tee: Tee) -> dict[int, Card]:
    """An unsaved copy of each card, by its id, as the correction would leave it."""
    whole = layout_of(tee)
    drafts = {}
    fields = defaultdict(list)
    for card in cards:
        draft = drafts[card.pk] = copy(card)
        draft.group = [copy(player) for player in card.group]
        for player in _players_on(tee, draft):
            if layout := corrected_layout(whole, CoursePart(card.part), player.holes):
                _give_figures(player, layout, result_stands=card.stores_rounds)
        if card.field_pars and not card.stores_rounds:
            fields[card.stage_id].append(draft)
    for groups in fields.values():
        players = sorted((player for draft in groups for player in draft.group), key=lambda player: player.position)
        for draft in groups:
            draft.field_pars = min((player.pars for player in players), key=sum, default=draft.field_pars)
    return drafts


def _give_figures(player: Player, layout: TeeLayout, *, result_stands: bool) -> None:
    if not result_stands:
        player.layout = layout
    player.layout_for_record = layout


def _label(card: Card) -> str:
    name = card.title or with_commas(player.name for player in card.group)
    return _("%(card)s, %(day)s") % {"card": name, "day": day_name(card.played_on)}


def _newly_able_to_count(card: Card, draft: Card, rules: MatchRules) -> list[Player]:
    """The draft's players whose rounds lacked only a rating."""
    return [
        new
        for old, new in zip(card.group, draft.group, strict=True)
        if old.layout_for_record.rating.unrated and not why_no_round(draft, new, rules)
    ]


def _effects(card: Card, draft: Card, rules: MatchRules) -> Iterator[str]:
    if card.stores_rounds:
        yield _("It is over, so its strokes and result stand. Rounds that it has yet to store take the new figures.")
        players, competition = _newly_able_to_count(card, draft, rules), card.competition
        if players and not competition:
            words = _("No handicap moves yet. These players will be asked whether to count their rounds: %(names)s.")
            yield words % {"names": all_of(player.name for player in players)}
        elif players and competition and competition.counts_for_handicaps:
            yield _("No handicap moves yet. To post its rounds, reopen the competition and close it again.")
        return
    before, after = play(card.game()), play(draft.game())
    sentences = []
    for old, new in zip(before.lines, after.lines, strict=True):
        values = {
            "name": old.ball.name,
            "before": strokes_in_a_sentence(old.allowance.strokes),
            "after": strokes_in_a_sentence(new.allowance.strokes),
        }
        if old.allowance.strokes != new.allowance.strokes:
            sentences.append(_("%(name)s: %(after)s in place of %(before)s.") % values)
        elif old.allowance.by_hole != new.allowance.by_hole:
            sentences.append(_("%(name)s: the same strokes, on other holes.") % values)
    if sentences:
        yield _("Its result is not final, so the strokes change for every hole, played or not. Tell the players.")
        yield from sentences
    else:
        yield _("Nobody's strokes change.")
    states = {"before": Commentary(before).state(), "after": Commentary(after).state()}
    if states["before"] != states["after"]:
        yield _("“%(before)s” becomes “%(after)s”.") % states
    if sum(card.field_pars) != sum(draft.field_pars):
        yield _("The lowest par in the field changes, which can move the strokes of groups on other tees.")


def _event(card: Card, tee: Tee) -> Event:
    kind = CardEventKind.TEE_CORRECTED_FOR_RECORDS if card.stores_rounds else CardEventKind.TEE_CORRECTED
    return Event(kind=kind, figures={"tee": tee.name})
