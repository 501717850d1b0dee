"""The cards' part in "Correct past rounds": each player on a card has their own copy of a tee's figures.

A game that is still going on takes the corrected figures, strokes and all. A result that has been declared stands
(Rules of Golf, Rule 20), so a finished game or a closed competition keeps the figures that it was
played off, and has the corrected ones beside them for any round that it has yet to put on a handicap record.

A finished game whose tee had no rating stored no rounds. The tee's first rating puts none on a record either: each
waits for its golfer, or the committee, to confirm it.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime
from operator import itemgetter
from typing import NamedTuple

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, Min, Model, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.background.long_work import expect_long_work
from clubhouse.database.bulk import among, insert_for_each
from clubhouse.database.turns import WentStale
from clubhouse.models import Member, Tee
from clubhouse.services import progress
from clubhouse.wording.dates import day_name
from clubhouse.wording.lists import all_of, with_commas
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, TeeLayout
from handicaps.services.corrections import CopyChange, corrected_layout
from matches.models import Card, CardEventKind, Competition, Event, Player
from matches.rules.result import play
from matches.services.notices.waiting import tell_of_rounds_that_can_now_count
from matches.services.posting import why_no_round
from matches.working.play import Commentary
from matches.working.terms import strokes_in_a_sentence

_CARDS_AT_ONCE = 200
# Reading this many takes two or three seconds.
_MOST_CARDS_WHILE_WAITING = 1000

# A copy's figures, and the tee's, or None where its holes do not match the tee's.
_Difference = tuple[TeeLayout, TeeLayout | None]


class CardCopies:
    """The `CopyHolder` of match cards, whether or not they are a competition's."""

    def count_in_words(self, count: int) -> str:
        return ngettext("%(count)s match card", "%(count)s match cards", count) % {"count": count}

    def first_day(self, tee: Tee) -> date | None:
        first: date | None = _cards_on(tee, date.min).aggregate(first=Min("played_on"))["first"]
        return first

    def plan(self, tee: Tee, since: date) -> "_PlannedCards":
        return _PlannedCards(tee, since)


class _CardState(NamedTuple):
    """If this is as it was, so is all that a plan read of the card."""

    stage_id: int | None
    version: int
    closed_at: datetime | None


@dataclass(frozen=True)
class _CardWrite:
    """All that is written for one card. Fields and values are JSON, so that those which are alike go together."""

    players: tuple[tuple[int, str], ...]
    card_fields: str
    newly_able_to_count: tuple[int, ...]
    event: CardEventKind | None


class _PlannedCards:
    def __init__(self, tee: Tee, since: date) -> None:
        self.tee, self.since = tee, since
        # These are read before the cards, so that any later change shows.
        self.states = _states_of(_with_their_fields(_cards_on(tee, since)))
        if len(self.states) > _MOST_CARDS_WHILE_WAITING:
            expect_long_work()
        self.writes: dict[int, _CardWrite] = {}
        found = []
        batches = _whole_fields_at_a_time(self.states)
        for ids in progress.track(batches, _("Reading match cards"), len(batches), _("batches")):
            cards = _read(Card.objects.filter(pk__in=ids))
            drafts, differences = _corrected(cards, tee), _differences(cards, tee)
            self.writes |= self._writes_for(cards, drafts, differences)
            found += [
                (
                    (card.stores_rounds, card.played_on, card.pk),
                    self._change(card, drafts[card.pk], *differences[card.pk]),
                )
                for card in cards
                if card.pk in differences
            ]
        # Cards whose strokes may change come first.
        self.changes = [change for _order, change in sorted(found, key=itemgetter(0))]

    def _change(self, card: Card, draft: Card, before: TeeLayout, after: TeeLayout | None) -> CopyChange:
        notes = tuple(_effects(card, draft)) if after else (_("The tee's holes have changed."),)
        return CopyChange(card.pk, _label(card), card.get_absolute_url(), CoursePart(card.part), before, after, notes)

    def _writes_for(
        self, cards: Sequence[Card], drafts: Mapping[int, Card], differences: Mapping[int, _Difference]
    ) -> dict[int, _CardWrite]:
        listed = {card_id for card_id, (_before, after) in differences.items() if after}
        stages = {card.stage_id for card in cards if card.pk in listed}
        writes = {}
        for card in cards:
            draft = drafts[card.pk]
            card_fields = _fields_that_differ(card, draft, ["field_pars"])
            if card.pk in listed:
                players = tuple(
                    (new.pk, _fields_that_differ(old, new, [*Player.TEE_FIGURES, "corrected_figures"]))
                    for old, new in zip(card.group, draft.group, strict=True)
                )
                is_asked = card.finished_at and not card.stage_id
                newly_able = tuple(each.pk for each in _newly_able_to_count(card, draft) if is_asked)
                event = CardEventKind.TEE_CORRECTED_FOR_RECORDS if card.stores_rounds else CardEventKind.TEE_CORRECTED
                writes[card.pk] = _CardWrite(players, card_fields, newly_able, event)
            elif card.stage_id in stages and draft.field_pars != card.field_pars:
                writes[card.pk] = _CardWrite((), card_fields, (), None)
        return writes

    def lock(self) -> None:
        """Scores change cards all the time, and seldom what is to be written. So only those are planned again."""
        cards = _cards_on(self.tee, self.since)
        competitions = Competition.objects.filter(pk__in=cards.values("stage__competition"))
        list(competitions.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        now = _states_of(_with_their_fields(cards).select_for_update(no_key=True, of=["self"]))
        if not self.writes.keys() <= now.keys():
            raise WentStale
        changed = [card_id for card_id, state in now.items() if self.states.get(card_id) != state]
        again = _read(_with_their_fields(Card.objects.filter(pk__in=changed))) if changed else []
        writes = self._writes_for(again, _corrected(again, self.tee), _differences(again, self.tee))
        if any(writes.get(card.pk) != self.writes.get(card.pk) for card in again):
            raise WentStale

    def correct(self, by: Member) -> None:
        players, cards, events = defaultdict(list), defaultdict(list), defaultdict(list)
        newly_able: list[int] = []
        for card_id, write in self.writes.items():
            for player_id, fields in write.players:
                players[fields].append(player_id)
            cards[write.card_fields].append(card_id)
            if write.event:
                events[write.event].append(card_id)
            newly_able += write.newly_able_to_count
        for fields, ids in players.items():
            if values := json.loads(fields):
                Player.objects.filter(pk__in=among(ids)).update(**values)
        Player.objects.filter(pk__in=among(newly_able)).update(awaiting_confirmation=Q(round_digest=""))
        for fields, ids in cards.items():
            Card.objects.filter(pk__in=among(ids)).update(version=F("version") + 1, **json.loads(fields))
        for kind, ids in events.items():
            insert_for_each(Event(kind=kind, figures={"tee": self.tee.name}, by=by), "card", ids)
        if newly_able:
            tell_of_rounds_that_can_now_count(Card.objects.filter(players__in=among(newly_able)), by)


def _states_of(cards: QuerySet[Card]) -> dict[int, _CardState]:
    rows = cards.order_by("pk").values_list("pk", "stage", "version", "stage__competition__closed_at")
    return {card_id: _CardState(stage_id, version, closed_at) for card_id, stage_id, version, closed_at in rows}


def _whole_fields_at_a_time(states: Mapping[int, _CardState]) -> list[list[int]]:
    """Batches of the cards' ids, to bound the memory. The groups of a competition's round stay together."""
    fields = defaultdict(list)
    for card_id, state in states.items():
        fields[state.stage_id, None if state.stage_id else card_id].append(card_id)
    batches: list[list[int]] = []
    for ids in fields.values():
        if not batches or len(batches[-1]) >= _CARDS_AT_ONCE:
            batches.append([])
        batches[-1] += ids
    return batches


def _differences(cards: Sequence[Card], tee: Tee) -> dict[int, _Difference]:
    """By the id of each card that differs from the tee: the first copy on it that does, and what that should be."""
    whole, found = layout_of(tee), {}
    for card in cards:
        for player in _players_on(tee, card):
            before = player.layout_for_record if card.stores_rounds else player.layout
            after = corrected_layout(whole, CoursePart(card.part), player.holes)
            if before != after:
                found[card.pk] = before, after
                break
    return found


def _fields_that_differ(old: Model, new: Model, names: Sequence[str]) -> str:
    values = {name: getattr(new, name) for name in names if getattr(new, name) != getattr(old, name)}
    return sys.intern(json.dumps(values, cls=DjangoJSONEncoder))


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


def _newly_able_to_count(card: Card, draft: Card) -> list[Player]:
    """The draft's players whose rounds lacked only a rating."""
    return [
        new
        for old, new in zip(card.group, draft.group, strict=True)
        if old.layout_for_record.rating.unrated and not why_no_round(draft, new)
    ]


def _effects(card: Card, draft: Card) -> Iterator[str]:
    if card.stores_rounds:
        yield _("It is over, so its strokes and result stand. Rounds that it has yet to store take the new figures.")
        players, competition = _newly_able_to_count(card, draft), card.competition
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
