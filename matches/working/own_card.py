"""A card, as one of its players would put it."""

from datetime import date
from functools import cached_property

from django.utils.translation import gettext as _

from clubhouse.wording.dates import clock_time, nearby_day
from clubhouse.wording.lists import all_of, with_commas
from matches.models import Card
from matches.rules.formats import Format
from matches.rules.game import Status
from matches.rules.result import GolfResult, Side, play
from matches.working.play import Commentary
from matches.working.terms import strokes_received_in_words


class OwnCard:
    """The card must have its `group`, with the member in it. It is played only if its scores are asked for."""

    def __init__(self, card: Card, member_id: int) -> None:
        self.card = card
        self.player = next(player for player in card.group if player.member_id == member_id)

    @cached_property
    def result(self) -> GolfResult:
        return play(self.card.game())

    @property
    def name(self) -> str:
        return self.card.title or str(self.card.course)

    @property
    def where(self) -> str:
        values = {"course": self.card.course, "tee": self.player.tee.name, "hole": self.card.starting_hole}
        return _("%(course)s, %(tee)s tee, hole %(hole)s") % values

    @property
    def state(self) -> str:
        """A group is only a part of its field, so there it is the player's own score that matters."""
        if not self.card.field_pars or self.result.match or not self._side.thru:
            return Commentary(self.result).state()
        if self._side.status or self.result.complete:
            return _("Your score: %(score)s") % {"score": self.score}
        return _("Your score: %(score)s after %(holes)s") % {"score": self.score, "holes": self._side.thru}

    @property
    def score(self) -> str:
        return Commentary(self.result).score(self._side)

    def start(self, today: date) -> str:
        """Such as "Sat 11:20, with Ann Lee and Bob Young, receives 22"."""
        when = nearby_day(self.card.played_on, today)
        if self.card.tee_time:
            # Translators: a day and a time, as in "Sat 11:20".
            when = _("%(day)s %(time)s") % {"day": when, "time": clock_time(self.card.tee_time)}
        others = [player for player in self.card.group if player is not self.player]
        is_match = Format(self.card.format).head_to_head
        opponents = [player for player in others if is_match and player.side != self.player.side]
        companions = [player for player in others if player not in opponents and player.status not in Status.absences()]
        parts = [when]
        if companions:
            parts.append(_("with %(names)s") % {"names": all_of(companions)})
        if opponents:
            parts.append(_("against %(names)s") % {"names": all_of(opponents)})
        return with_commas([*parts, self._strokes])

    @property
    def _side(self) -> Side:
        return next(side for side in self.result.sides if side.lines[0].ball.side == self.player.side)

    @property
    def _strokes(self) -> str:
        key = next(key for key, players in self.card.balls.items() if self.player in players)
        strokes = next(line.allowance.strokes for line in self.result.lines if line.ball.key == key)
        return strokes_received_in_words(strokes)
