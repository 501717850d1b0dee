"""The questions that every kind of competition answers, in the order of an organiser's day."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from django import forms

from clubhouse.errors import Problem
from clubhouse.models import Notice
from clubhouse.registry.notices import Facts
from matches.models import Card, Competition, Entry, Stage
from matches.models.field_scores import FieldScores
from matches.rules.game import MOST_PLAYERS, Status
from matches.services.competition.groups import Draw, Order
from matches.services.competition.roster import Roster

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class CompetitionKind(ABC):
    """One instance serves every competition of its kind, so it keeps no state."""

    # Setting it up

    # Whether the organiser chooses a pairing for each round. If not, every round has the competition's.
    each_round_has_its_pairing: bool

    @abstractmethod
    def is_played_as(self, format: str) -> bool:
        """Whether a competition in this format is of this kind, unless a later kind claims it too."""

    @abstractmethod
    def format_choices(self) -> list[tuple[str, str]]:
        """For the form. A competition can change from one of these to another, and so never changes its kind."""

    @abstractmethod
    def own_terms(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        """Values for those of a competition's fields that only this kind uses, from the answers to `TermsForm`."""

    def terms_problems(self, answers: Mapping[str, Any]) -> Iterable[Problem]:
        """`answers` lacks any field of `TermsForm` that is wrong in itself."""
        return ()

    @abstractmethod
    def in_words(self, competition: Competition) -> str:
        """The line under the competition's name."""

    def new_terms_in_words(self, was: Competition, now: Competition) -> str:
        """A sentence that gives all of the terms, if the kind has one and they changed."""
        return ""

    # Entries and sides

    # The heading, help and button of the column in which the organiser puts entries on sides.
    sides_heading: "StrOrPromise"
    sides_help: "StrOrPromise"
    save_sides_label: "StrOrPromise"

    @abstractmethod
    def has_partners(self, competition: Competition) -> bool:
        """Whether players enter together, and stay together in every round."""

    @abstractmethod
    def side_size(self, competition: Competition, stage: Stage) -> int:
        """How many players make a full side in this round."""

    @abstractmethod
    def side_of(self, entry: Entry) -> int:
        """The number of the entry's side on a card. It raises `Refusal` if they need a side and have none."""

    @abstractmethod
    def side_field(self, competition: Competition, entry: Entry) -> forms.Field | None:
        """Where the organiser chooses this entry's side. None where everyone plays alone."""

    @abstractmethod
    def set_sides(self, roster: Roster, choices: Mapping[int, int | None]) -> None:
        """`choices` has the answer to each `side_field`, by entry number."""

    def why_entry_must_stay(self, roster: Roster, entry: Entry) -> str:
        """Blank where the entry can be taken out."""
        return ""

    # The draw

    # Whether a player whom the draw has no room for stays in the competition, as a reserve.
    has_reserves: bool

    @abstractmethod
    def draw_orders(self, stage: Stage) -> list[Order]:
        """The orders that this round can be drawn in."""

    @abstractmethod
    def smallest_group(self, competition: Competition, stage: Stage) -> int:
        """The size of a group is a multiple of this."""

    def largest_group(self, competition: Competition, stage: Stage) -> int:
        """The most players that one card can have."""
        return MOST_PLAYERS

    @abstractmethod
    def left_out_of_draw(self, roster: Roster, stage: Stage) -> dict[Entry, Status]:
        """Those who went out of the competition in an earlier round, and how."""

    @abstractmethod
    def draw_groups(
        self, roster: Roster, stage: Stage, playing: Sequence[Entry], draw: Draw, chance: Random
    ) -> list[list[Entry]]:
        """The players on each card, in the order that they go out. Anyone who needs a side is given one."""

    def cards_per_start(self, competition: Competition, stage: Stage, draw: Draw) -> int:
        """How many cards go out together, at one time and from one hole."""
        return 1

    # Cards and play

    # What a card's stored name calls its group. The name is exported, so this word is never translated.
    stored_group_word: str
    # Whether cards that share a start are separate groups, which the start sheet letters A, B and so on.
    letters_shared_starts: bool
    # Whether a withdrawal or a disqualification is marked on the player's cards for later rounds too.
    status_carries_to_later_rounds: bool
    # The label of the box that finishes a card which is typed in from paper.
    hand_in_label: "StrOrPromise"

    @abstractmethod
    def complete_cards(self, roster: Roster, stage: Stage, cards: Sequence[Card]) -> None:
        """Set whatever else a round's cards need once they have players, or raise `Refusal` if those cannot play."""

    def advice_after_withdrawal(self, roster: Roster, stage: Stage, entries: Sequence[Entry]) -> Iterable[str]:
        """What the organiser has still to do about players who were just marked as withdrawn."""
        return ()

    @abstractmethod
    def closing_early_warning(self, competition: Competition) -> str:
        """What closing the competition will make of the cards that are not complete."""

    # The result

    # The live part of the board. It is rendered with `board_context`.
    board_template: str
    # Whether the board has more to show on a desk or a TV than on a phone.
    has_wide_board: bool
    has_prizes: bool
    # Whether a player's page shows their opponents' scores and the state of the match, as well as their own scores.
    shows_opponents: bool

    @abstractmethod
    def has_gross_result(self, competition: Competition) -> bool:
        """Whether there is a result without handicaps, apart from the main one."""

    @abstractmethod
    def board_context(self, field: FieldScores, *, gross: bool, division: int, wide: bool = False) -> dict[str, Any]:
        """Division 0 is everyone. `news` has what has just happened, and `wide` is only for a kind that has it."""

    def own_line(self, field: FieldScores, entry: Entry, *, gross: bool, division: int) -> str:
        """What the top of the board tells a player about their own score, if anything."""
        return ""

    # Whether the rows below are plain text and whole numbers, and name nobody but one side's `players`. They
    # must also rest on no table but those that `services/competition/kept_standings.py` checks for changes.
    standings_can_be_kept = False

    @abstractmethod
    def standings_rows(self, field: FieldScores) -> Iterator[Mapping[str, object]]:
        """The rows of the `standings` export, by column."""

    @abstractmethod
    def result_changes(self, before: FieldScores, after: FieldScores) -> Iterator[str]:
        """What an organiser's action did to the result, in sentences."""

    def results_to_tell(self, field: FieldScores) -> Mapping[int, Facts]:
        """By entry number, the facts of each one's notice of the result. Members' ids go only in `winners`."""
        return {}

    def result_in_words(self, notice: Notice) -> tuple[str, str]:
        """From those facts, a sentence on how the member did, and one on who won."""
        return "", ""

    def result_for_chat(self, field: FieldScores) -> Iterable[str]:
        """The result as lines of plain text, for everybody."""
        return ()

    # What the players on one card are called. Each is a whole phrase, so that it can be translated.

    group_heading: "StrOrPromise"
    groups_heading: "StrOrPromise"
    # With %(number)s.
    numbered_group: "StrOrPromise"
    # With %(number)s, which is the round's.
    groups_heading_for_round: "StrOrPromise"
    # With %(competition)s and %(number)s. The second also has %(round)s.
    card_title: "StrOrPromise"
    card_title_with_round: "StrOrPromise"
    # With %(name)s and %(number)s.
    now_in_group: "StrOrPromise"
    # On the groups page: the heading of those who are in none, and the buttons that move players to a new one or none.
    undrawn_heading: "StrOrPromise"
    new_group_label: "StrOrPromise"
    no_group_label: "StrOrPromise"

    @abstractmethod
    def groups_counted(self, count: int) -> str:
        """A sentence that says how many a round has."""

    @abstractmethod
    def draw_made(self, count: int) -> str:
        """A sentence that says how many the draw made."""

    @abstractmethod
    def player_heading(self, entry: Entry, cards: int) -> str:
        """For the page that shows all of one player's cards."""
