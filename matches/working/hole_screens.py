"""The screen on which each hole is scored, as plain data. The page keeps it as JSON, to go on with no signal.

Phones run the script that they last fetched, so no key may be renamed or taken away.
"""

from collections.abc import Mapping
from statistics import mode
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import HolePicture, Tee
from matches.models import Card
from matches.models.players import ground_of
from matches.rules.game import at
from matches.working.play import Commentary
from matches.working.terms import strokes_in_words


class HoleScreens:
    """`statuses` are in words, by ball."""

    def __init__(self, card: Card, commentary: Commentary, statuses: Mapping[str, str]) -> None:
        self.card = card
        self.commentary = commentary
        self.result = commentary.result
        self.statuses = statuses
        self.pictures = {each.number: each for each in HolePicture.objects.filter(course=card.course_id)}
        self.tee_holders = {key: ground_of(players) for key, players in card.balls.items()}
        self.asked_for_likely_scores = card.asked_for_likely_scores
        self.par_words = _("Par %(par)s")
        # Translators: golf. Short for "stroke index", a hole's rank for the giving of handicap strokes.
        self.stroke_index_words = _("SI %(index)s")

    def in_playing_order(self) -> list[dict[str, Any]]:
        return [self._screen(slot) for slot in self.result.slots]

    def _screen(self, slot: int) -> dict[str, Any]:
        facts = self._facts_by_ball(slot)
        # The heading has what is true for most of the group, and each ball has only what differs for it.
        usual = mode(facts.values())
        balls = {}
        for line in self.result.lines:
            key, hole = line.ball.key, line.holes[slot]
            balls[key] = {
                "par": hole.par,
                "status": self.statuses[key],
                "strokes": strokes_in_words(hole.strokes) if hole.strokes else "",
                "facts": " · ".join(fact for fact in facts[key] if fact not in usual),
                "scores": hole.score,
                "putts": hole.putts,
            }
            # The script asks only where this key is. An extra hole is no part of a round.
            if key in self.asked_for_likely_scores and slot < self.result.game.holes:
                balls[key]["likely"] = at(self.asked_for_likely_scores[key].likely, slot)
        return {
            "slot": slot,
            "title": self._title(slot),
            "facts": " · ".join(usual),
            "picture": self._picture(slot),
            "said": self.commentary.hole(slot),
            "balls": balls,
        }

    def _facts_by_ball(self, slot: int) -> dict[str, tuple[str, ...]]:
        """The hole's par, stroke index and length from each ball's tee."""
        ground = self.result.game.ground(slot)
        by_ball = {}
        for line in self.result.lines:
            hole, player = line.holes[slot], self.tee_holders[line.ball.key]
            facts = [self.par_words % {"par": hole.par}, self.stroke_index_words % {"index": hole.stroke_index}]
            if length := at(player.lengths, ground):
                facts.append(_length_in_words(length, player.tee.unit))
            by_ball[line.ball.key] = tuple(facts)
        return by_ball

    def _title(self, slot: int) -> str:
        game = self.result.game
        name = self.commentary.hole_name(slot)
        if slot < game.holes:
            return name
        # Translators: golf. An extra hole and where it is played, as in "The 19th (hole 1)".
        return _("%(extra_hole)s (hole %(number)s)") % {
            "extra_hole": name,
            "number": game.hole_number(game.ground(slot)),
        }

    def _picture(self, slot: int) -> dict[str, Any] | None:
        picture = self.pictures.get(self.card.course_hole(self.result.game.ground(slot)))
        if picture is None:
            return None
        address = reverse("card-picture", args=[self.card.pk, picture.number])
        return {"src": f"{address}?v={picture.stamp}", "width": picture.width, "height": picture.height}


def _length_in_words(length: int, unit: str) -> str:
    if unit == Tee.Unit.METRES:
        return ngettext("%(length)s metre", "%(length)s metres", length) % {"length": length}
    return ngettext("%(length)s yard", "%(length)s yards", length) % {"length": length}
