"""A competition under lock: who is in it, and in which group."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from clubhouse.database.turns import MOST_PREPARATIONS
from clubhouse.errors import Refusal
from clubhouse.garbage_collection import without_collecting_garbage
from clubhouse.registry.notices import Facts
from matches.models import Card, Competition, Entry, Player, Stage
from matches.rules.game import Status
from matches.services.competition.morning_handicaps import HandicapsAhead
from matches.services.notices.starts import plans_in


class Roster:
    """Change `competition`, `entries`, `seats` or a card's start, and `save_roster` makes the cards agree.

    An entry's *seat* in a round is the number of the group that it is in.
    """

    def __init__(self, competition: Competition, cards: Iterable[Card], entries: list[Entry] | None = None) -> None:
        self.competition = competition
        entries = told_apart(competition) if entries is None else tell_apart(entries)
        self.entries = {entry.number: entry for entry in entries}
        # These three are keyed by the round's number. Cards are then keyed by the group's number.
        self.cards: dict[int, dict[int, Card]] = defaultdict(dict)
        # Players and seats are then keyed by the entry's number.
        self.players: dict[int, dict[int, Player]] = defaultdict(dict)
        self.seats: dict[int, dict[int, int]] = defaultdict(dict)
        stages = {stage.pk: stage for stage in competition.rounds}
        for card in cards:
            assert card.stage_id
            card.stage = stage = stages[card.stage_id]
            self.cards[stage.number][card.number] = card
            for player in card.group:
                self.players[stage.number][player.position] = player
                self.seats[stage.number][player.position] = card.number
        every_player = [player for card in self.every_card for player in card.group]
        rows = [*self.entries.values(), *self.every_card, *every_player]
        # Each member's entry and tee times, which `locked_roster` notes so that they can be told what changes.
        self.plans_as_saved: dict[int, Facts] | None = None
        # `locked_roster` works these out before it takes the lock.
        self.handicaps_ahead: HandicapsAhead | None = None
        self._as_read = {row: _field_values(row) for row in rows}

    @classmethod
    def read(cls, competition: Competition) -> "Roster":
        """For looking at, with no lock."""
        return cls(competition, Card.objects.with_players().filter(stage__competition=competition).order_by("number"))

    @property
    def every_card(self) -> list[Card]:
        return [card for cards in self.cards.values() for card in cards.values()]

    def changed(self, row: Model) -> bool:
        """Whether an entry, a card or a player is new, or differs from what was read."""
        return row.pk is None or self._as_read.get(row) != _field_values(row)

    def changed_fields(self, row: Model) -> set[str]:
        """For a row that was read."""
        pairs = zip(row._meta.concrete_fields, self._as_read[row], _field_values(row), strict=True)
        return {field.name for field, as_read, now in pairs if as_read != now}

    def stage(self, number: int) -> Stage:
        stage = next((each for each in self.competition.rounds if each.number == number), None)
        if stage is None:
            raise Refusal(_("That round has been removed."))
        return stage

    def entry(self, number: int) -> Entry:
        if number not in self.entries:
            raise Refusal(_("That player is no longer in the competition."))
        return self.entries[number]

    def groups(self, stage: Stage) -> list[Card]:
        """The cards that have players, in order."""
        return [card for _number, card in sorted(self.cards[stage.number].items()) if card.group]

    def card_of(self, entry: Entry, stage: Stage) -> Card:
        return self.cards[stage.number][self.seats[stage.number][entry.number]]

    def places_of(self, entry: Entry) -> list[tuple[Stage, Card]]:
        """Each round in which they have a group, with its card."""
        drawn_in = (stage for stage in self.competition.rounds if entry.number in self.seats[stage.number])
        return [(stage, self.card_of(entry, stage)) for stage in drawn_in]

    def partners_of(self, entry: Entry) -> list[Entry]:
        return [each for each in self.entries.values() if each.side == entry.side and each is not entry]

    def rounds_after(self, stage: Stage) -> list[Stage]:
        return self.competition.rounds[stage.number :]

    def undrawn(self, stage: Stage) -> list[Entry]:
        """Those who are in no group."""
        return [entry for number, entry in self.entries.items() if number not in self.seats[stage.number]]

    def lasting_status(self, entry: Entry, stage: Stage) -> Status:
        """What a player brings to a round from the last one that they were in and that counts."""
        for earlier in reversed(self.competition.rounds[: stage.number - 1]):
            player = self.players[earlier.number].get(entry.number)
            if player and not earlier.abandoned:
                return Status(player.status).in_later_rounds
        return Status.PLAYING

    def side_size(self, stage: Stage) -> int:
        return self.competition.kind.side_size(self.competition, stage)

    def has_scores(self, stage: Stage) -> bool:
        return any(player.has_scores for player in self.players[stage.number].values())


def told_apart(competition: Competition) -> list[Entry]:
    """Its entries, each with a name that no other has."""
    return tell_apart(list(competition.entries.select_related("member")))


def tell_apart(entries: list[Entry]) -> list[Entry]:
    """Number any entries that share a name. Member numbers would tell them apart, but a board can be public."""
    by_name = defaultdict(list)
    for entry in entries:
        entry.twin = ""
        by_name[entry.name].append(entry)
    for namesakes in by_name.values():
        if len(namesakes) > 1:
            for number, entry in enumerate(namesakes, 1):
                entry.twin = f" ({number})"
    return entries


def read_competition(competition_id: int) -> Competition:
    return _found(Competition.objects.with_rounds().filter(pk=competition_id).first())


def lock_competition(competition_id: int, *, even_if_closed: bool = False) -> Competition:
    """Call it inside a transaction, before locking any of its cards."""
    locking = Competition.objects.select_for_update(no_key=True).with_rounds()
    competition = _found(locking.filter(pk=competition_id).first())
    if competition.closed_at and not even_if_closed:
        raise Refusal(_("The competition is closed. Reopen it to change anything."))
    return competition


def _found(competition: Competition | None) -> Competition:
    if competition is None:
        raise Refusal(_("This competition has been deleted."))
    return competition


def lock_cards(competition: Competition) -> dict[int, int]:
    """Lock them without reading them. Returns each one's version, by its id."""
    cards = Card.objects.select_for_update(no_key=True).filter(stage__in=competition.rounds).order_by("pk")
    return dict(cards.values_list("pk", "version"))


@contextmanager
def locked_roster(
    competition_id: int,
    *,
    even_if_closed: bool = False,
    joining: Collection[int] = (),
    first_day: date | None = None,
    policy: str | None = None,
) -> Iterator[Roster]:
    """A transaction that holds the competition, then its cards in order. A scorer only ever holds one card.

    `joining`, `first_day` and `policy` are for `HandicapsAhead`.
    """
    for tries_left in reversed(range(MOST_PREPARATIONS)):
        handicaps_ahead = HandicapsAhead(competition_id, joining, first_day, policy)
        with without_collecting_garbage(), transaction.atomic():
            competition = lock_competition(competition_id, even_if_closed=even_if_closed)
            handicaps_ahead.forget_what_changed()
            # A first score starts play, and must not be refused. So the last try replays under the lock.
            if tries_left and handicaps_ahead.leaves_many_to_replay():
                continue
            cards = Card.objects.select_for_update(of=["self"], no_key=True).with_players().order_by("pk")
            roster = Roster(competition, cards.filter(stage__in=competition.rounds))
            roster.handicaps_ahead = handicaps_ahead
            roster.plans_as_saved = plans_in(roster)
            yield roster
            return


def _field_values(row: Model) -> list[Any]:
    """Lists are copied, so that a change made to one in place shows later."""
    values = (getattr(row, field.attname) for field in row._meta.concrete_fields)
    return [list(value) if isinstance(value, list) else value for value in values]
