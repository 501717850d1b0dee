"""Making a competition's cards agree with its roster. A player's row moves between cards whole, scores and all."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial

from django.db.models import Model
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.database.bulk import Batch, update_rows
from clubhouse.errors import Refusal
from clubhouse.models import Club, Member, Tee
from handicaps.rules.layout import CoursePart
from handicaps.rules.official import HandicapToPlayOff
from handicaps.services.regions import options_on
from matches.models import Card, CardEventKind, Edit, Entry, Event, Player, Stage
from matches.models.card_names import stored_card_name
from matches.models.competitions import MOST_GROUPS
from matches.models.sides import names_of, sides_of
from matches.rules.game import MOST_PLAYERS
from matches.services.competition.entry_handicaps import look_up_handicaps, system_of
from matches.services.competition.roster import Roster, tell_apart
from matches.services.notices.competitions import tell_roster_saved
from matches.services.posting import take_back_round


def save_roster(roster: Roster, by: Member | None) -> None:
    """Until play starts, this also brings handicaps and the club's options up to date."""
    competition = roster.competition
    _update_entries(roster)
    _save_rows(roster, Entry, list(filter(roster.changed, roster.entries.values())))
    for stage in competition.rounds:
        _RoundAssignment(roster, stage).save(by)
    competition.version += 1
    competition.save()
    tell_roster_saved(roster, by)


def assign_without_saving(roster: Roster) -> None:
    """Make the roster's cards what `save_roster` would make them, and save nothing."""
    _update_entries(roster)
    for stage in roster.competition.rounds:
        _RoundAssignment(roster, stage).assign()


def imaginary_cards(roster: Roster, stage: Stage, sides: Sequence[Sequence[Entry]]) -> list[Card]:
    """The card that each of these sides would have in a group of its own. The roster gains no seat or card."""
    imagined = copy(roster)
    imagined.cards = {stage.number: {}}
    imagined.players = defaultdict(dict, {number: dict(players) for number, players in roster.players.items()})
    seats = {entry.number: seat for seat, side in enumerate(sides, MOST_GROUPS + 1) for entry in side}
    imagined.seats = {stage.number: roster.seats[stage.number] | seats}
    _RoundAssignment(imagined, stage).assign()
    return [card for card in imagined.groups(stage) if card.number > MOST_GROUPS]


def _update_entries(roster: Roster) -> None:
    competition, entries = roster.competition, list(roster.entries.values())
    # Once play has started, only a new entry has its handicap looked up.
    not_fixed = [entry for entry in entries if not competition.started_at or entry.pk is None]
    look_up_handicaps(not_fixed, competition.rounds[0].played_on, roster.handicaps_ahead, competition.own_system)
    if not competition.started_at:
        competition.options = options_on(competition.rounds[0].played_on)
    tell_apart(entries)


class _RoundAssignment:
    """Puts one round's players on the cards that the roster's seats name.

    A player's `position` on a card is their entry's number, and everything here about a player is keyed by it.
    """

    def __init__(self, roster: Roster, stage: Stage) -> None:
        self.roster = roster
        self.stage = stage
        self.competition = roster.competition
        self.kind = roster.competition.kind
        self.cards = roster.cards[stage.number]
        self.players = roster.players[stage.number]
        self.seats = {number: seat for number, seat in roster.seats[stage.number].items() if number in roster.entries}
        self.tees = Tee.objects.filter(course=stage.tee.course_id).with_card().in_bulk()
        self.on_each_tee: dict[int, Player] = {}
        self.policy = system_of(self.competition).policy
        self.day_has_come = stage.played_on <= Club.current().today()
        self.events: list[Event] = []
        # The numbers of the groups that someone has left.
        self.groups_left: set[int] = set()
        in_dispute = set(Edit.objects.unsettled().filter(card__stage=stage).values_list("player_id", flat=True))
        self.with_scores = {
            number for number, player in self.players.items() if player.has_scores or player.pk in in_dispute
        }

    def save(self, by: Member | None) -> None:
        self._check_partners_share_a_group()
        cards_before = {player.position: card for card in self.cards.values() for player in card.group}
        balls_before, sides_before = self._ball_keys(), self._side_members()
        self._check_balls_can_keep_their_scores(cards_before.values())
        self.assign()
        balls_after, sides_after = self._ball_keys(), self._side_members()
        for number in sorted(self.with_scores):
            player = self.players[number]
            _check_scores_follow(player, balls_before[number], balls_after.get(number))
            self._check_no_substitute(player, sides_before[number], sides_after[number])
        for number, card in cards_before.items():
            if self.seats.get(number) != card.number:
                self._note_departure(self.players[number], card, by)
        self._write()

    def assign(self) -> None:
        """Change the cards and their players in memory."""
        groups = defaultdict(list)
        for number, seat in self.seats.items():
            groups[seat].append(self._player_for(self.roster.entries[number]))
        for number in sorted({*self.cards, *groups}):
            self._fill_card(number, groups[number])
        if cards := self.roster.groups(self.stage):
            self.kind.complete_cards(self.roster, self.stage, cards)

    def _player_for(self, entry: Entry) -> Player:
        player = self.players.setdefault(entry.number, Player(position=entry.number, entry=entry))
        if player.pk is None and self.kind.status_carries_to_later_rounds:
            player.status = self.roster.lasting_status(entry, self.stage)
        player.member = entry.member
        player.guest_name = entry.guest_name
        # A member who is anonymised loses their gender, but not the strokes that it gave them.
        player.gender = (entry.member.gender or player.gender) if entry.member else entry.guest_gender
        player.twin = entry.twin
        player.playing_off = HandicapToPlayOff(self.competition.plays_off(entry.handicap), entry.official)
        player.handicap_typed = entry.handicap_typed
        player.side = player.turn = self.kind.side_of(entry)
        player.ball = player.side if self.stage.terms.pairing.one_ball else entry.number
        tee = self._tee_for(entry)
        # Once there are scores, re-rating the tee changes nothing here.
        if player.tee_id != tee.pk or not self.with_scores:
            player.copy_tee_of(self._someone_on(tee))
        return player

    def _someone_on(self, tee: Tee) -> Player:
        """A tee's figures are worked out once, for the whole field to copy."""
        if tee.pk not in self.on_each_tee:
            self.on_each_tee[tee.pk] = Player()
            self.on_each_tee[tee.pk].put_on(tee, CoursePart(self.stage.part))
        return self.on_each_tee[tee.pk]

    def _tee_for(self, entry: Entry) -> Tee:
        """The entry's own tee, if it is on this round's course and has as many holes. Otherwise the round's."""
        usual = self.tees[self.stage.womens_tee_id if entry.is_woman else self.stage.tee_id]
        own = self.tees.get(entry.tee_id)
        return own if own and len(own.card) == len(usual.card) else usual

    def _fill_card(self, number: int, players: list[Player]) -> None:
        stage = self.stage
        if number not in self.cards:
            self.cards[number] = new_group(stage, number)
        card = self.cards[number]
        card.group = sorted(players, key=lambda player: (player.turn, player.position))
        card.name = stored_card_name(stage, number)
        card.terms = stage.terms
        card.played_on = stage.played_on
        card.course = stage.tee.course
        card.part = stage.part
        # Once there are scores, a change of the club's system leaves the card alone. The competition's own does not.
        if not self.with_scores or not card.policy or card.has_own_system or self.competition.policy:
            card.policy, card.has_own_system = self.policy, bool(self.competition.policy)
        if not players:
            return
        first_hole = CoursePart(stage.part).first_hole
        if not first_hole <= card.starting_hole < first_hole + players[0].holes:
            card.starting_hole = first_hole
        if len(players) > MOST_PLAYERS:
            words = ngettext(
                "Group %(number)s would have %(count)s player. The most is %(most)s.",
                "Group %(number)s would have %(count)s players. The most is %(most)s.",
                len(players),
            )
            raise Refusal(words % {"number": number, "count": len(players), "most": MOST_PLAYERS})

    def _ball_keys(self) -> dict[int, str]:
        """The key of the ball that each player plays, which names everyone who shares it."""
        balls = (ball for card in self.cards.values() for ball in card.balls.items())
        return {player.position: key for key, players in balls for player in players}

    def _side_members(self) -> dict[int, set[int]]:
        """Who is on each player's side, themself included."""
        return {
            player.position: {other.position for other in card.group if other.side == player.side}
            for card in self.cards.values()
            for player in card.group
        }

    def _check_partners_share_a_group(self) -> None:
        if not self.competition.has_partners:
            return
        for side in sides_of(self.roster.entries.values()).values():
            if len({self.seats.get(entry.number) for entry in side}) > 1:
                words = _("%(names)s are partners, so they must be in the same group.")
                raise Refusal(words % {"names": names_of(side)})

    def _check_balls_can_keep_their_scores(self, cards: Iterable[Card]) -> None:
        """Scores made with a ball each mean nothing for a ball that partners share, nor the other way round."""
        one_ball = self.stage.terms.pairing.one_ball
        if self.with_scores and any(card.terms.pairing.one_ball != one_ball for card in cards):
            raise Refusal(_("There are scores, so the round cannot change between own ball and one ball."))

    def _check_no_substitute(self, player: Player, side_before: set[int], side_after: set[int]) -> None:
        """Partners are the same in every round. Those who all played one can be paired again, to mend a slip."""
        if not self.competition.has_partners or not self.competition.has_several_rounds or side_before == side_after:
            return
        if len(side_after) < len(side_before) or not side_after <= self.with_scores:
            words = _("%(name)s has scores in round %(number)s, and partners stay together throughout.")
            raise Refusal(words % {"name": player, "number": self.stage.number})

    def _note_departure(self, player: Player, old_card: Card, by: Member | None) -> None:
        """The player has gone to another group, or is now in none."""
        self.groups_left.add(old_card.number)
        if self.day_has_come and player.position not in old_card.departed:
            old_card.departed.append(player.position)
        event = partial(Event, by=by, names=[player.name])
        if player.position in self.seats:
            new_card = self.cards[self.seats[player.position]]
            self.events += [
                event(card=old_card, kind=CardEventKind.PLAYER_MOVED_AWAY, figures={"group": new_card.number}),
                event(card=new_card, kind=CardEventKind.PLAYER_MOVED_HERE, figures={"group": old_card.number}),
            ]
            return
        self.events.append(event(card=old_card, kind=CardEventKind.PLAYER_TAKEN_OUT))
        if by:
            take_back_round(player, by)
        self.players.pop(player.position).delete()

    def _write(self) -> None:
        cards, players, moved = [], [], []
        for card in self.cards.values():
            joining = [player for player in card.group if player.pk is None or player.card_id != card.pk]
            changed = [player for player in card.group if player in joining or self.roster.changed(player)]
            if joining:
                # On a finished card, their holes to come would count as picked up.
                card.finished_at = None
            if changed or card.number in self.groups_left or self.roster.changed(card):
                card.version += 1
                cards.append(card)
            players += [(card, player) for player in changed]
            moved += [player for player in joining if player.pk]
        _save_rows(self.roster, Card, cards)
        for card, player in players:
            player.card = card
        _save_rows(self.roster, Player, [player for _card, player in players])
        _move_edits(moved)
        # Moves before the day are only planning, and would clutter a card's history.
        if self.day_has_come and self.events:
            Batch(Event, self.events).insert()


def must_stay_in_a_group(who: Player | Entry) -> str:
    return _("%(name)s has scores, so must stay in a group. Mark them as withdrawn instead.") % {"name": who}


def _check_scores_follow(player: Player, ball_before: str, ball_after: str | None) -> None:
    if ball_after is None:
        raise Refusal(must_stay_in_a_group(player))
    if ball_before != ball_after:
        raise Refusal(_("%(name)s's ball already has scores, so who plays it cannot change.") % {"name": player})


def _save_rows(roster: Roster, model: type[Model], rows: Sequence[Model]) -> None:
    """Only the fields that changed are written."""
    stored, new = [row for row in rows if row.pk], [row for row in rows if not row.pk]
    if names := set().union(*map(roster.changed_fields, stored)):
        update_rows(model, stored, names)
    if new:
        Batch(model, new).insert()


def _move_edits(moved: Sequence[Player]) -> None:
    """A player's edits follow them to their new card. After a draw there are none."""
    with_edits = set(Edit.objects.filter(player__in=moved).order_by().values_list("player", flat=True).distinct())
    for player in moved:
        if player.pk in with_edits:
            Edit.objects.filter(player=player).update(card=player.card, card_version=player.card.version)


def new_group(stage: Stage, number: int) -> Card:
    card = Card(stage=stage, number=number, starting_hole=CoursePart(stage.part).first_hole)
    card.group = []
    return card
