"""Scores as they arrive: as JSON from a phone's outbox, or from a hole's plain form."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from hashlib import sha256
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.errors import Refusal
from clubhouse.forms.base import OnceForm, replace_answer
from clubhouse.forms.fields import whole_number
from handicaps.forms.fields import HoleScoreField
from handicaps.forms.likely import LikelyBox, LikelyBoxes, likely_score_field, only_for_a_pick_up
from handicaps.rules.checks import MOST_PUTTS
from handicaps.rules.scoring import PICKED_UP
from matches.models import Card, Edit, Player
from matches.rules.game import MOST_PLAYERS, GolfGame, at
from matches.rules.lines import BallHole, BallLine
from matches.rules.result import GolfResult
from matches.services.scoring import MOST_EDITS_AT_ONCE, SentEdit

WORD = re.compile(r"[\w-]{1,64}", re.ASCII)
LARGEST_NUMBER = 2**53
# A ball's key is the positions of those who play it, such as "3" or "3-4".
_BALL = r"\d{1,5}(?:-\d{1,5}){0,3}"


def read_outbox(body: bytes) -> tuple[str, list[SentEdit]]:
    """Whose outbox it is, and its edits."""
    try:
        message = json.loads(body)
        if len(message["edits"]) > MOST_EDITS_AT_ONCE:
            words = ngettext(
                "Send at most %(count)s score at once.", "Send at most %(count)s scores at once.", MOST_EDITS_AT_ONCE
            )
            raise Refusal(words % {"count": MOST_EDITS_AT_ONCE})
        return _word(message["scorer"]), [_read_edit(edit) for edit in message["edits"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Refusal(_("The site could not read these scores.")) from None


def _read_edit(edit: Any) -> SentEdit:
    return SentEdit(
        token=_word(edit["token"]),
        ball=_word(edit["ball"]),
        slot=_number(edit["slot"]),
        field=_word(edit["field"]),
        value=_number_or_none(edit["value"]),
        saw=_number_or_none(edit["saw"]),
        phone=_word(edit["phone"]),
        sequence=_number(edit["sequence"]),
        seen_version=_number_or_none(edit.get("seenVersion")),
    )


def _word(value: Any) -> Any:
    if not WORD.fullmatch(value):
        raise ValueError(value)
    return value


def _number(value: Any) -> int:
    if type(value) is not int or not 0 <= value < LARGEST_NUMBER:
        raise ValueError(value)
    return value


def _number_or_none(value: Any) -> int | None:
    return None if value is None else _number(value)


class CellsForm(OnceForm):
    """Boxes for a card's cells. Each is sent with the value that it was drawn with, and all with the card's version.

    The server takes each page that it draws for a phone of its own, named by the form's `submission`.
    """

    seen_version = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, card: Card | None = None) -> None:
        super().__init__(data)
        self.card = card
        self.cells: dict[str, tuple[str, int, str]] = {}
        self._left_to_the_card: set[str] = set()
        self.fields["seen_version"].initial = card.version if card else None

    def add_box(self, name: str, box: forms.Field, value: int | None, cell: tuple[str, int, str]) -> None:
        """A cell is a ball, a slot and a field."""
        box.initial = value
        self.fields[name] = box
        self.cells[name] = cell
        self.fields[f"saw_{name}"] = forms.IntegerField(required=False, initial=value, widget=forms.HiddenInput)

    def add_likely_box(self, ball: str, player: Player, slot: int, number: int) -> forms.BoundField:
        """For a most likely score. `number` is the hole's."""
        name = f"likely_{ball}_{slot}"
        label = _("%(name)s's most likely score for hole %(number)s") % {"name": player.name, "number": number}
        self.add_box(name, likely_score_field(label), at(player.likely, slot), (ball, slot, Edit.Field.LIKELY))
        return self[name]

    def clean(self) -> None:
        """A most likely score that was drawn with the page goes when its hole is holed out. A new one is a slip."""
        data = self.cleaned_data
        names = {cell: name for name, cell in self.cells.items()}
        for (ball, slot, field), name in names.items():
            score = names.get((ball, slot, Edit.Field.SCORES), "")
            if field != Edit.Field.LIKELY or name not in data or data.get(score, PICKED_UP) == PICKED_UP:
                continue
            if data[name] in (None, data.get(f"saw_{name}")):
                # The card drops it if it takes the score, and keeps it if the score is disputed.
                self._left_to_the_card.add(name)
            else:
                self.add_error(name, only_for_a_pick_up(self[name]))

    def _balls_sent(self, box_name: str) -> set[str]:
        """The balls that the page had when it was drawn. `box_name` is a pattern with the ball as its one group."""
        matches = (re.fullmatch(box_name, name, re.ASCII) for name in self.data)
        return {match[1] for match in matches if match}

    @property
    def phone(self) -> str:
        return str(self.cleaned_data["submission"].hex)

    def edits(self) -> list[SentEdit]:
        data = self.cleaned_data
        sent_before = self._sent_before(self.phone)
        edits = []
        for name, (ball, slot, field) in self.cells.items():
            value = data[name]
            earlier = sent_before[ball, slot, field]
            is_news = value != earlier[-1] if earlier else self._says_something(name)
            if is_news and name not in self._left_to_the_card:
                # The same form sent twice at once makes the same tokens.
                token = sha256(f"{self.phone} {slot} {name} {value} {len(earlier)}".encode()).hexdigest()
                edit = SentEdit(
                    token=token,
                    ball=ball,
                    slot=slot,
                    field=field,
                    value=value,
                    saw=data[f"saw_{name}"],
                    phone=self.phone,
                    sequence=len(earlier),
                    seen_version=data["seen_version"],
                )
                edits.append(edit)
        return edits

    def _says_something(self, name: str) -> bool:
        return bool(self.cleaned_data[name] != self.cleaned_data[f"saw_{name}"])

    def _sent_before(self, phone: str) -> dict[tuple[str, int, str], list[int | None]]:
        """By cell. The Back button brings the same form back, to be changed and sent again."""
        values = defaultdict(list)
        if self.card:
            balls = {players[0].pk: key for key, players in self.card.balls.items()}
            for edit in self.card.edits.filter(phone=phone, player__in=balls):
                values[balls[edit.player_id], edit.slot, edit.field].append(edit.value)
        return values


class HoleForm(CellsForm):
    """One hole without JavaScript."""

    def __init__(self, data: QueryDict | None, result: GolfResult, slot: int, card: Card | None = None) -> None:
        super().__init__(data, card)
        self.slot = slot
        for line in result.lines:
            ball, hole = line.ball, line.holes[slot]
            self._add_ball(ball.key, ball.name, hole.score, hole.putts)
        self.likely_boxes = {
            key: self.add_likely_box(key, player, slot, result.game.hole_number(slot))
            for key, player in (card.asked_for_likely_scores if card else {}).items()
            if slot < result.game.holes
        }
        # A score for someone who has left is passed on to their new card, or refused with a reason, as a phone's is.
        gone = self._balls_sent(f"scores_({_BALL})") - {line.ball.key for line in result.lines}
        for key in sorted(gone)[:MOST_PLAYERS]:
            self._add_ball(key, _("A player who has left the card"), None, None)

    def _add_ball(self, key: str, name: str, score: int | None, putts: int | None) -> None:
        putts_box = whole_number(_("%(name)s's putts") % {"name": name}, min_value=0, max_value=MOST_PUTTS)
        self.add_box(f"scores_{key}", HoleScoreField(name), score, (key, self.slot, "scores"))
        self.add_box(f"putts_{key}", putts_box, putts, (key, self.slot, "putts"))


class PaperForm(CellsForm):
    """A whole card, a line at a time as it is read off the paper."""

    hand_in = forms.BooleanField(label=gettext_lazy("The card is finished"), required=False, initial=True)

    def __init__(self, data: QueryDict | None, result: GolfResult, card: Card | None = None) -> None:
        super().__init__(data, card)
        self.result = result
        for line in result.lines:
            for slot, hole in enumerate(line.holes):
                label = _("%(name)s, hole %(number)s") % {
                    "name": line.ball.name,
                    "number": slot + result.game.first_hole,
                }
                box = HoleScoreField(label)
                self.add_box(f"{line.ball.key}_{slot}", box, hole.score, (line.ball.key, slot, "scores"))
        self.likely_boxes = {
            key: LikelyBoxes(self._likely_box(key, player, slot) for slot in range(player.holes))
            for key, player in (card.asked_for_likely_scores if card else {}).items()
        }

        drawn = self._balls_sent(rf"saw_({_BALL})_0")
        # A script names no version, and may send only some of the lines.
        self._players_changed = "seen_version" in self.data and drawn != {line.ball.key for line in result.lines}
        if self._players_changed:
            self._fill_in_new_lines(drawn)

    def _likely_box(self, ball: str, player: Player, slot: int) -> LikelyBox:
        number = self.result.game.hole_number(slot)
        box = self.add_likely_box(ball, player, slot, number)
        return LikelyBox(number, player.pars[slot], box, score=self[f"{ball}_{slot}"])

    @property
    def score_cells(self) -> dict[str, tuple[str, int]]:
        """The ball and the slot of each box for a score, by its name."""
        return {name: (ball, slot) for name, (ball, slot, field) in self.cells.items() if field == Edit.Field.SCORES}

    @property
    def likely_scores_seen(self) -> list[forms.BoundField]:
        """What the page drew in each box for a most likely score, where it drew anything."""
        seen = (self[f"saw_{box.field.name}"] for boxes in self.likely_boxes.values() for box in boxes)
        return [each for each in seen if each.value()]

    def _fill_in_new_lines(self, drawn: set[str]) -> None:
        """A player who has joined the card is shown with the scores that they brought."""
        for name, (ball, _slot, _field) in self.cells.items():
            box = self.fields[name]
            if ball not in drawn and box.initial is not None:
                replace_answer(self, name, str(box.prepare_value(box.initial)))
                replace_answer(self, f"saw_{name}", str(box.initial))

    def clean(self) -> None:
        super().clean()
        if self._players_changed:
            raise forms.ValidationError(
                _(
                    "The players on this card changed while you were typing, so nothing was saved. "
                    "Check each line and save again. Type anyone who has left it on their new card."
                )
            )

    def _says_something(self, name: str) -> bool:
        """A score that was left as drawn has been checked against the paper, so it stands against a phone's change."""
        typed = self.cleaned_data[name]
        return super()._says_something(name) or typed not in (None, self.fields[name].initial)

    def game_as_typed(self) -> GolfGame:
        """With the boxes' scores, and still in play, so that it adds up as far as it goes. A slip counts as blank."""
        self.is_valid()
        scores = defaultdict(list)
        for name, (ball, _slot) in self.score_cells.items():
            scores[ball].append(self.cleaned_data.get(name) if self.is_bound else self.fields[name].initial)
        balls = tuple(replace(ball, scores=tuple(scores[ball.key])) for ball in self.result.game.balls)
        return replace(self.result.game, balls=balls, finished=False)

    def lines(self) -> list[tuple[BallLine, list[list[dict[str, Any]]]]]:
        """Each ball's boxes, nine at a time."""
        lines = []
        for line in self.result.lines:
            boxes = [self._box(line, hole) for hole in line.holes]
            lines.append((line, [boxes[first : first + 9] for first in range(0, len(boxes), 9)]))
        return lines

    def _box(self, line: BallLine, hole: BallHole) -> dict[str, Any]:
        name = f"{line.ball.key}_{hole.slot}"
        number = hole.slot + self.result.game.first_hole
        return {"number": number, "par": hole.par, "box": self[name], "saw": self[f"saw_{name}"]}
