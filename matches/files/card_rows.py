"""From the rows of one match to a draft card."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.files.directory import Directory
from clubhouse.models import Member, Tee
from clubhouse.rules.golf import MOST_HOLES
from clubhouse.rules.names import fold
from clubhouse.tables import cells
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import TableRow, agreed
from clubhouse.wording.dates import day_name
from handicaps.files.round_cells import read_numbers
from handicaps.files.round_layouts import with_own_holes
from handicaps.files.tees import TeeFinder
from handicaps.rules.checks import MOST_PUTTS
from handicaps.rules.layout import CoursePart, parts_for
from handicaps.rules.official import HandicapToPlayOff
from handicaps.services.playing_off import HandicapsOnManyDays
from handicaps.services.records import club_system
from handicaps.services.regions import OptionsTimeline
from handicaps.working.card import read_score
from handicaps.working.checks import likely_score_problems
from matches.files.card_cells import HOLE_COLUMNS, TERMS, read_course_handicap, read_pars, read_part, read_status
from matches.models import Card, Player
from matches.rules.formats import Format
from matches.rules.game import MOST_EXTRA_HOLES, Pairing, Status, Terms, at, closed, game_faults
from matches.rules.result import play
from matches.services.cards import problems_with

MOST_BALLS = 200


@dataclass(frozen=True)
class _BallRow:
    """`people` are members, and guests by name. `scores` has a place for each of the `HOLE_COLUMNS`."""

    row: TableRow
    people: list[Member | str]
    tee: Tee
    scores: list[int | None]


@dataclass(frozen=True)
class _CardRows:
    """What the rows of one match say. `part` and `starting_hole` are None where they do not say."""

    name: str
    day: date
    terms: Terms
    part: CoursePart | None
    starting_hole: int | None
    field_pars: list[int | None]
    balls: list[_BallRow]

    @property
    def sound(self) -> bool:
        return all(ball.row.sound for ball in self.balls)

    @property
    def last_hole_scored(self) -> int:
        """Extra holes from h19 do not count."""
        scored = (
            number
            for ball in self.balls
            for number, score in enumerate(ball.scores[:MOST_HOLES], 1)
            if score is not None
        )
        return max(scored, default=0)


def _only_partners_missing(card: Card) -> bool:
    """In a competition's field, someone whose partner did not turn up still has a card."""
    sizes = Counter(player.side for player in card.group)
    paired = [(player.ball, player.side) for player in card.group if sizes[player.side] > 1]
    in_a_field = bool(card.field_pars) and not card.terms.format.head_to_head
    if not in_a_field:
        return False
    return not paired or not any(game_faults(card.terms, paired, card.group[0].holes))


class CardReader:
    def __init__(self, today: date, options: ImportOptions | None = None) -> None:
        self.today, self.system = today, club_system()
        self.directory, self.tees = Directory(options), TeeFinder(options)
        self.timeline = OptionsTimeline.read()
        self.handicaps = HandicapsOnManyDays(self.system)

    def read(self, rows: list[TableRow], day: date) -> Card | None:
        """The unsaved card that these rows make, or None where one is refused."""
        stated = self._read_cells(rows, day)
        if not stated:
            return None
        card = self._draft(stated, stated.part) if stated.part else self._draft_with_part_unstated(stated)
        if card:
            # Only a finished card can be complete, so it is tried as one.
            card.finished_at = timezone.now()
            game = card.game()
            if closed(game) != game or not play(game).complete:
                card.finished_at = None
        return card

    def _read_cells(self, rows: list[TableRow], day: date) -> _CardRows | None:
        name = rows[0].text("match")
        terms = {column: agreed(rows, column, read, name) for column, read in TERMS.items()}
        terms["options"] = terms["options"] or self.timeline.on(day)
        if not any(row.text("format") for row in rows):
            rows[0].refuse("format", _("The format is blank."))
        if len(rows) > MOST_BALLS:
            message = ngettext(
                "%(name)s has more than the limit of %(most)s row.",
                "%(name)s has more than the limit of %(most)s rows.",
                MOST_BALLS,
            )
            rows[MOST_BALLS].refuse("match", message % {"name": name, "most": MOST_BALLS})
        part = agreed(rows, "holes", read_part, name)
        starting_hole = agreed(rows, "starting_hole", cells.integer, name)
        field_pars = agreed(rows, "field_pars", read_pars, name) or []
        people = [row.need("player", self._people) or [] for row in rows]
        tees = [self._tee(row, its_people) for row, its_people in zip(rows, people, strict=True)]
        scores = [[row.get(column, read_score) for column in HOLE_COLUMNS] for row in rows]
        if not all(row.sound for row in rows):
            return None
        balls = []
        for row, its_people, tee, its_scores in zip(rows, people, tees, scores, strict=True):
            assert tee
            balls.append(_BallRow(row, its_people, tee, its_scores))
        return _CardRows(
            name=name,
            day=day,
            terms=Terms(**{column: value for column, value in terms.items() if value is not None}),
            part=part,
            starting_hole=starting_hole,
            field_pars=field_pars,
            balls=balls,
        )

    def _tee(self, row: TableRow, people: list[Member | str]) -> Tee | None:
        first_member = next((each for each in people if isinstance(each, Member)), None)
        return self.tees.find(row, first_member, None, away=False)

    def _draft_with_part_unstated(self, stated: _CardRows) -> Card | None:
        """Scores past the ninth of a nine-hole course are a second loop, unless they are a match's extra holes."""
        first_hole, last_hole = stated.starting_hole or 1, stated.last_hole_scored
        if len(stated.balls[0].tee.card) != 9 or max(first_hole, last_hole) <= 9:
            return self._draft(stated, CoursePart.WHOLE)
        twice_round = self._draft(stated, CoursePart.TWICE)
        if twice_round and stated.terms.format is Format.MATCH and first_hole <= 9 and last_hole < 18:
            once_round = self._draft(stated, CoursePart.WHOLE)
            match = play(once_round.game()).match if once_round else None
            if match and match.thru == last_hole:
                return once_round
        return twice_round

    def _draft(self, stated: _CardRows, part: CoursePart) -> Card | None:
        card = Card(
            name=stated.name, played_on=stated.day, part=part.value, policy=self.system.policy, imported=True, key=""
        )
        card.terms = stated.terms
        card.starting_hole = part.first_hole if stated.starting_hole is None else stated.starting_hole
        card.field_pars = stated.field_pars
        card.group = []
        for ball in stated.balls:
            self._add_ball(card, ball)
        if stated.sound:
            self._check(card, stated.balls[0].row)
        return card if stated.sound else None

    def _check(self, card: Card, first_row: TableRow) -> None:
        holes = card.group[0].holes
        if card.field_pars and len(card.field_pars) != holes:
            message = ngettext(
                "This needs a par for the %(count)s hole.", "This needs a par for each of the %(count)s holes.", holes
            )
            first_row.refuse("field_pars", message % {"count": holes})
        for problem in problems_with(card, self.today):
            if problem.field != "pairing" or not _only_partners_missing(card):
                # Translators: this is a match's name, and then a whole sentence about what is wrong with it.
                message = _("%(name)s: %(problem)s")
                first_row.refuse(problem.field, message % {"name": card.name, "problem": problem.message})

    def _people(self, text: str) -> list[Member | str]:
        names = [name.strip() for name in text.split("&")]
        if not all(names):
            raise ValueError(_("%(text)s has a name missing beside its “&”.") % {"text": cells.shown(text)})
        return [self.directory.member_or_guest(name) for name in names]

    def _add_ball(self, card: Card, ball: _BallRow) -> None:
        row, tee, part = ball.row, ball.tee, CoursePart(card.part)
        if card.group and tee.course != card.course:
            message = _("%(name)s is at %(course)s on its first row.")
            row.refuse("course", message % {"name": card.name, "course": card.course})
        if part not in parts_for(len(tee.card)):
            message = ngettext(
                # Translators: %(part)s is the file's own word, such as "front".
                "%(tee)s has %(count)s hole, so cannot be played as %(part)s.",
                "%(tee)s has %(count)s holes, so cannot be played as %(part)s.",
                len(tee.card),
            )
            row.refuse("holes", message % {"tee": tee, "count": len(tee.card), "part": part.value})
            return
        card.course = tee.course
        number = len({player.ball for player in card.group})
        side_name = row.get("side", cells.words(100)) or ""
        side = self._side(card, row, side_name, number)
        ball_handicap = row.get("handicap", read_course_handicap)
        pars = row.get("pars", read_numbers)
        first_place = len(card.group)
        for person in ball.people:
            player = Player(position=len(card.group) + 1, ball=number, side=side, side_name=side_name)
            player.put_on(tee, part)
            if pars and row.sound:
                own = with_own_holes(row, player.layout, pars)
                player.layout = replace(own, rating=replace(own.rating, par=sum(own.pars)))
            if isinstance(person, Member):
                player.member, player.gender = person, person.gender
                if ball_handicap is None:
                    player.playing_off = self._handicap_that_day(card, row, person)
            else:
                player.guest_name = person
            card.group.append(player)
        # Where partners share a ball, the first of them holds its handicap and scores.
        holder = card.group[first_place]
        holder.ball_handicap = ball_handicap
        self._read_play(card, ball, holder)

    def _read_play(self, card: Card, ball: _BallRow, holder: Player) -> None:
        row = ball.row
        holder.status = row.get("status", read_status) or ""
        if holder.status == Status.CONCEDED and not card.terms.format.head_to_head:
            # Translators: to concede is to give a head-to-head match to the opponent.
            row.refuse("status", _("Only a match can be conceded. Did they withdraw?"))
        holder.scores = self._slots(card, row, ball.scores, holder.holes)
        holder.putts = row.get("hole_putts", read_numbers) or []
        too_many_holes = len(holder.putts) > holder.holes + MOST_EXTRA_HOLES
        if too_many_holes or not all(putts is None or 0 <= putts <= MOST_PUTTS for putts in holder.putts):
            message = _("This needs a number from 0 to %(most)s, or a dot, for each hole.")
            row.refuse("hole_putts", message % {"most": MOST_PUTTS})
        self._read_likely_scores(card, row, holder)

    def _read_likely_scores(self, card: Card, row: TableRow, holder: Player) -> None:
        """The list may stop at the last hole that has one."""
        holder.likely = row.get("likely_scores", read_numbers) or []
        if len(holder.likely) > holder.holes:
            row.refuse("likely_scores", _("This has more numbers and dots than the card has holes."))
            return
        scores = [at(holder.scores, slot) for slot in range(len(holder.likely))]
        for problem in likely_score_problems(scores, holder.likely, CoursePart(card.part).first_hole):
            row.refuse("likely_scores", problem.message)

    def _side(self, card: Card, row: TableRow, name: str, ball: int) -> int:
        """A side is known by the number of a ball. Partners have the same `name`, or else are on consecutive rows."""
        if card.terms.pairing not in (Pairing.BETTERBALL, Pairing.ADDITIVE):
            return ball
        if card.group and bool(name) != bool(card.group[0].side_name):
            row.refuse("side", _("Give every row of %(name)s a side, or none of them.") % {"name": card.name})
        if not name:
            return ball // 2
        partner = next((player for player in card.group if fold(player.side_name) == fold(name)), None)
        return partner.side if partner else ball

    def _slots(self, card: Card, row: TableRow, scores: list[int | None], holes: int) -> list[int | None]:
        """The scores in the card's own order, up to the last that there is."""
        start = CoursePart(card.part).first_hole - 1
        columns = list(range(start, start + holes))
        if card.format == Format.MATCH:
            # On a short course, extra holes may follow straight on from the last.
            follows_on = card.part == CoursePart.WHOLE and scores[holes] is not None
            first_extra = holes if follows_on else MOST_HOLES
            columns += range(first_extra, first_extra + MOST_EXTRA_HOLES)
        if stray := [place for place, score in enumerate(scores) if score is not None and place not in columns]:
            row.refuse(HOLE_COLUMNS[stray[0]], _("This hole is not on the card. Only a match has extra holes."))
        slots = [scores[place] for place in columns]
        while slots and slots[-1] is None:
            slots.pop()
        if len(slots) > holes:
            card.extra_holes = True
        return slots

    def _handicap_that_day(self, card: Card, row: TableRow, member: Member) -> HandicapToPlayOff:
        found = self.handicaps.to_play_off(member, card.played_on)
        if found.handicap is None and card.allowance != 0 and not self.directory.anonymised.name_held(member):
            # Translators: to "play off scratch" is to get no handicap strokes.
            message = _("%(name)s had no handicap on %(day)s, so plays off scratch.")
            row.note(message % {"name": member, "day": day_name(card.played_on)})
        return found
