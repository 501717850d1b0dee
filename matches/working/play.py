"""How a game stands, and what each hole did to it, in words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext, pgettext_lazy

from clubhouse.wording.figures import with_sign
from clubhouse.wording.lists import all_of, with_commas
from handicaps.working.steps import figure
from matches.rules.formats import Format, lowest_of
from matches.rules.game import Ball, Status
from matches.rules.lines import settled_nets
from matches.rules.match_play import HALVED, Match
from matches.rules.ranking import Placing
from matches.rules.result import GolfResult, Side

STATUSES = {
    # Translators: golf. The player started, and handed in no complete score.
    Status.NO_RETURN: pgettext_lazy("a golfer's status", "No return"),
    Status.WITHDRAWN: pgettext_lazy("a golfer's status", "Withdrawn"),
    Status.DISQUALIFIED: pgettext_lazy("a golfer's status", "Disqualified"),
    Status.NO_SHOW: pgettext_lazy("a golfer's status", "No-show"),
    Status.CONCEDED: pgettext_lazy("a golfer's status", "Conceded"),
}
STATUSES_IN_A_SENTENCE = {
    Status.PLAYING: pgettext_lazy("a golfer's status, inside a sentence", "playing"),
    Status.NO_RETURN: pgettext_lazy("a golfer's status, inside a sentence", "no return"),
    Status.WITHDRAWN: pgettext_lazy("a golfer's status, inside a sentence", "withdrawn"),
    Status.DISQUALIFIED: pgettext_lazy("a golfer's status, inside a sentence", "disqualified"),
    Status.NO_SHOW: pgettext_lazy("a golfer's status, inside a sentence", "no-show"),
    Status.CONCEDED: pgettext_lazy("a golfer's status, inside a sentence", "conceded"),
}
SHORT_STATUSES = {
    # Translators: golf. Short for "No return".
    Status.NO_RETURN: gettext_lazy("NR"),
    # Translators: short for "Withdrawn".
    Status.WITHDRAWN: gettext_lazy("WD"),
    # Translators: short for "Disqualified".
    Status.DISQUALIFIED: gettext_lazy("DQ"),
    # Translators: short for "No-show".
    Status.NO_SHOW: gettext_lazy("NS"),
}


def ordinal(number: int) -> str:
    """Such as "19th", for an extra hole."""
    ending = 0 if 10 < number % 100 < 14 else number % 10
    if ending == 1:
        words = pgettext("ordinal number, as in 21st", "%(number)sst")
    elif ending == 2:
        words = pgettext("ordinal number, as in 22nd", "%(number)snd")
    elif ending == 3:
        words = pgettext("ordinal number, as in 23rd", "%(number)srd")
    else:
        words = pgettext("ordinal number, as in 19th", "%(number)sth")
    return words % {"number": number}


def match_result_in_words(match: Match) -> str:
    """How a match ended, as a results sheet has it. It is blank until the match is over."""
    if not match.over:
        return ""
    if match.conceded_by is not None:
        return _("by disqualification") if match.by_disqualification else _("by concession")
    if match.halved:
        # Translators: golf. The match ended level.
        return pgettext("result of a match", "halved")
    if match.thru > match.scheduled:
        # Translators: golf. The extra hole on which a match was won, as in "at the 19th".
        return _("at the %(ordinal)s") % {"ordinal": ordinal(match.thru)}
    if match.left:
        # Translators: golf. "3&2" is three holes ahead with two left to play.
        return _("%(up)s&%(left)s") % {"up": match.up, "left": match.left}
    # Translators: golf. The number of holes by which a side is ahead.
    return _("%(holes)s up") % {"holes": match.up}


def score_in_words(format: Format, score: int) -> str:
    """A side's score as it stands alone: holes up, strokes to par, or points."""
    if score == 0 and (format.counts_strokes or format.definition.counts_holes_up):
        # Translators: golf. Neither over nor under par, or neither ahead nor behind.
        return pgettext("a golf score", "Level")
    return score_in_a_sentence(format, score)


def score_in_a_sentence(format: Format, score: int) -> str:
    if not format.counts_strokes and not format.definition.counts_holes_up:
        return points_in_brief(score)
    if score == 0:
        return pgettext("a golf score, inside a sentence", "level")
    if format.counts_strokes:
        return with_sign(score)
    if score > 0:
        return _("%(holes)s up") % {"holes": score}
    # Translators: golf. The number of holes by which a side is behind.
    return _("%(holes)s down") % {"holes": -score}


def points_in_brief(points: int) -> str:
    # Translators: short for "point" and "points".
    return ngettext("%(points)s pt", "%(points)s pts", abs(points)) % {"points": figure(points)}


def countback_in_words(format: Format, place: Placing, first_hole: int) -> str:
    if not place.stretch or place.figure is None:
        return ""
    score = place.figure if format.counts_strokes else -place.figure
    values = {
        "score": figure(score).removesuffix(".0"),
        "first": place.stretch[0] + first_hole,
        "last": place.stretch[-1] + first_hole,
    }
    if len(place.stretch) == 1:
        # Translators: golf. Countback breaks a tie by the scores on the last holes.
        return _("Countback: %(score)s on hole %(last)s") % values
    return _("Countback: %(score)s on holes %(first)s to %(last)s") % values


def _short_names(balls: Sequence[Ball]) -> dict[str, str]:
    """By ball. Players go by their first names, unless two share one. Balls that are still alike are numbered."""
    first_names = Counter(name.split()[0] for ball in balls for name in ball.names)

    def shortened(name: str) -> str:
        first_name = name.split()[0]
        return first_name if first_names[first_name] == 1 else name

    names = {ball.key: " & ".join(map(shortened, ball.names)) for ball in balls}
    for name, times in Counter(names.values()).items():
        if times > 1:
            alike = [key for key, other in names.items() if other == name]
            names |= {key: f"{name} ({number})" for number, key in enumerate(alike, 1)}
    return names


class HoleInBrief(NamedTuple):
    """For the card's last column: who took the hole, and a smaller second line."""

    outcome: str = ""
    detail: str = ""


class Commentary:
    """`balls` and `sides` are the short names that its sentences use.

    Where a side is a sentence's subject, the plural is chosen by how many play for it: "Ann wins", "Ann & Bob win".
    """

    def __init__(self, result: GolfResult) -> None:
        self.result = result
        self.game = result.game
        self.format = result.game.terms.format
        self.balls = _short_names(self.game.balls)
        self.sides = [
            side.lines[0].ball.side_name or " & ".join(self.balls[line.ball.key] for line in side.lines)
            for side in result.sides
        ]

    def hole_name(self, slot: int) -> str:
        number = self.game.hole_number(slot)
        if slot < self.game.holes:
            return _("Hole %(number)s") % {"number": number}
        # Translators: golf. An extra hole, as in "The 19th".
        return _("The %(ordinal)s") % {"ordinal": ordinal(number)}

    def hole_name_in_a_sentence(self, slot: int) -> str:
        number = self.game.hole_number(slot)
        if slot < self.game.holes:
            return _("hole %(number)s") % {"number": number}
        return _("the %(ordinal)s") % {"ordinal": ordinal(number)}

    def score(self, side: Side) -> str:
        if side.status and self.format is not Format.MATCH:
            return str(STATUSES[side.status])
        if side.score is None or not side.thru:
            return "–"
        return score_in_words(self.format, side.score)

    def countback(self, side: Side) -> str:
        return countback_in_words(self.format, side.place, self.game.first_hole) if side.place else ""

    def state(self) -> str:
        """The headline of the whole game."""
        result = self.result
        everyone_is_out = all(side.status for side in result.sides)
        if result.match:
            if result.match.over or not (self.game.finished or everyone_is_out):
                return self.match(result.match)
            if result.sides[0].place:
                return _("No result: %(standing)s") % {"standing": self.match(result.match)}
            return _("No result")
        leaders = [number for number, side in enumerate(result.sides) if side.place and side.place.number == 1]
        if leaders:
            return self._who_leads(leaders)
        if everyone_is_out or any(side.thru for side in result.sides):
            return _("Nobody has a score that stands")
        return _("No scores yet")

    def _who_leads(self, leaders: Sequence[int]) -> str:
        sides = self.result.sides
        best = sides[leaders[0]]
        over = self.result.complete or self.game.finished
        values = {
            "names": all_of(self.sides[number] for number in leaders),
            "score": "–" if best.score is None else score_in_a_sentence(self.format, best.score),
            "holes": best.thru,
        }
        if len(sides) == 1:
            # Translators: golf. "after 9" is after nine holes.
            words = _("%(names)s: %(score)s") if over else _("%(names)s: %(score)s after %(holes)s")
        elif self.game.field_pars:
            # A group is only part of its field, so nobody leads or wins anything on its card.
            if over or any(sides[number].thru != best.thru for number in leaders):
                words = _("Best in this group: %(names)s, %(score)s")
            else:
                words = _("Best in this group: %(names)s, %(score)s after %(holes)s")
        elif len(leaders) == 1:
            words = self._sole_leader_sentence(leaders[0], over=over)
        elif len(leaders) == len(sides) and len(sides) > 2:
            words = _("All tie: %(score)s") if over else _("All share the lead: %(score)s")
        else:
            words = _("%(names)s tie: %(score)s") if over else _("%(names)s share the lead: %(score)s")
        return words % values

    def _sole_leader_sentence(self, side: int, *, over: bool) -> str:
        players = self._players_on(side)
        on_countback = self.countback(self.result.sides[side])
        if over and on_countback:
            return ngettext("%(names)s wins on countback: %(score)s", "%(names)s win on countback: %(score)s", players)
        if over:
            return ngettext("%(names)s wins: %(score)s", "%(names)s win: %(score)s", players)
        if on_countback:
            return ngettext(
                "%(names)s leads on countback: %(score)s after %(holes)s",
                "%(names)s lead on countback: %(score)s after %(holes)s",
                players,
            )
        return ngettext(
            "%(names)s leads: %(score)s after %(holes)s", "%(names)s lead: %(score)s after %(holes)s", players
        )

    def match(self, match: Match) -> str:
        leader = match.leader
        if not match.over and not match.thru:
            return _("Not started")
        if leader is None:
            # Translators: golf. A match that ends level is "halved", and one that is level so far is "all square".
            return _("Match halved") if match.over else _("All square after %(holes)s") % {"holes": match.thru}
        if match.over:
            # Translators: golf. The result is such as "3&2", "1 up" or "by concession".
            words = ngettext("%(side)s wins %(result)s", "%(side)s win %(result)s", self._players_on(leader))
            return words % {"side": self.sides[leader], "result": match_result_in_words(match)}
        values = {"side": self.sides[leader], "up": match.up, "holes": match.thru}
        if match.dormie:
            # Translators: golf. "Dormie 2" is two holes ahead with two to play.
            return _("%(side)s dormie %(up)s") % values
        return _("%(side)s %(up)s up after %(holes)s") % values

    def hole(self, slot: int) -> str:
        """A sentence or two, or nothing for a hole with no scores yet."""
        result = self.result
        if all(line.holes[slot].score is None for line in result.lines):
            return ""
        awaited = [self.balls[line.ball.key] for line in result.lines if line.holes[slot].awaited]
        waiting = _("Waiting for %(names)s.") % {"names": all_of(awaited)} if awaited else ""
        if result.match:
            words = self._match_hole(result.match, slot) or waiting
        elif waiting and any(side.values[slot] is None for side in result.sides):
            words = waiting
        else:
            words = self._each_sides_value(slot)
        return f"{words} {self.skin(slot)}".strip()

    def _each_sides_value(self, slot: int) -> str:
        scores = []
        for name, side in zip(self.sides, self.result.sides, strict=True):
            value = side.values[slot]
            if value is None:
                scores.append(_("%(side)s no score") % {"side": name})
            else:
                scores.append(f"{name} {figure(value)}")
        words = _("Net: %(scores)s.") if self.format.counts_strokes else _("Points: %(scores)s.")
        return words % {"scores": with_commas(scores)}

    def _match_hole(self, match: Match, slot: int) -> str:
        winner = self.result.winners[slot]
        step = self.result.slots.index(slot)
        if match.over and step >= match.thru:
            return _("The match is over: %(result)s.") % {"result": self.match(match)}
        if winner is None:
            return ""
        if winner == HALVED:
            outcome = _("Hole halved.")
        else:
            words = ngettext("%(side)s wins the hole.", "%(side)s win the hole.", self._players_on(winner))
            outcome = words % {"side": self.sides[winner]}
        if step >= match.thru:
            earlier_hole = self.hole_name_in_a_sentence(self.result.slots[match.thru])
            return " ".join([outcome, _("It counts once %(hole)s has its scores.") % {"hole": earlier_hole}])
        after_this_hole = match if step == match.thru - 1 else Match(match.scheduled, match.leads[: step + 1])
        if after_this_hole.halved and winner == HALVED:
            return _("The hole and the match are halved.")
        return f"{outcome} {self.match(after_this_hole)}."

    def hole_in_brief(self, slot: int) -> HoleInBrief:
        if self.result.match:
            return self._match_hole_in_brief(self.result.match, slot)
        if self.format.counts_strokes:
            return self._lowest_net_in_brief(slot)
        points = [side.values[slot] for side in self.result.sides]
        if all(each is None for each in points):
            return HoleInBrief()
        return HoleInBrief(" · ".join("–" if each is None else figure(each) for each in points))

    def _match_hole_in_brief(self, match: Match, slot: int) -> HoleInBrief:
        step = self.result.slots.index(slot)
        if step >= match.thru:
            return HoleInBrief()
        lead = match.leads[step]
        if lead:
            leader = self.sides[0] if lead > 0 else self.sides[1]
            holes_up = _("%(holes)s up") % {"holes": abs(lead)}
            # The column is narrow, so the line may break after the name but not inside the lead.
            standing = leader + " " + holes_up.replace(" ", "\N{NO-BREAK SPACE}")
        else:
            standing = _("All square")
        winner = self.result.winners[slot]
        if winner is None or winner == HALVED:
            return HoleInBrief(pgettext("result of a hole", "Halved"), standing)
        return HoleInBrief(self.sides[winner], standing)

    def _lowest_net_in_brief(self, slot: int) -> HoleInBrief:
        nets = settled_nets([side.holes[slot] for side in self.result.sides])
        if nets is None or all(net is None for net in nets):
            return HoleInBrief()
        lowest = lowest_of(nets)
        # Translators: golf. A score after handicap strokes are taken off.
        net = _("net %(net)s") % {"net": nets[lowest[0]]}
        if len(nets) == 1:
            return HoleInBrief("", net)
        if len(lowest) > 1:
            return HoleInBrief(pgettext("result of a hole", "Tied"), net)
        return HoleInBrief(self.sides[lowest[0]], net)

    def skin(self, slot: int) -> str:
        skins = self.result.skins
        step = self.result.slots.index(slot)
        if not skins or step >= len(skins.holes):
            return ""
        winner, worth = skins.holes[step]
        if winner is not None:
            # Translators: golf. A skin is a prize for the sole lowest score on a hole.
            words = ngettext("%(count)s skin to %(name)s.", "%(count)s skins to %(name)s.", worth)
            return words % {"count": worth, "name": self.balls[self.result.lines[winner].ball.key]}
        if self.game.terms.skins_carry:
            return ngettext("%(count)s skin carried.", "%(count)s skins carried.", worth) % {"count": worth}
        return _("No skin.")

    def _players_on(self, side: int) -> int:
        return sum(len(line.ball.names) for line in self.result.sides[side].lines)
