"""Games for the sample club, casual and in competitions: some finished, and some still out on the course."""

from collections.abc import Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

from clubhouse import sample
from clubhouse.models import Club, Gender, Member, Role, Tee
from handicaps.models import DatedOptions
from handicaps.rules.layout import CoursePart
from handicaps.rules.regions import FourballStrokes, RegionalOptions
from handicaps.sample import hole_scores
from handicaps.services.playing_off import handicap_to_play_off, handicaps_to_play_off
from handicaps.services.records import club_system
from matches.models import Card, Competition, Entry, Player, Stage
from matches.rules.formats import Format
from matches.rules.game import MOST_PLAYERS, Pairing, Terms, arrange
from matches.services.access import Scorer
from matches.services.cards import start_card
from matches.services.competition.closing import close_competition
from matches.services.competition.entries import add_entries
from matches.services.competition.groups import Draw, make_draw
from matches.services.competition.planning import create_competition
from matches.services.competition.roster import Roster, read_competition
from matches.services.competition.scores_to_post import scores_to_post, tick_as_posted
from matches.services.finishing import finish_card
from matches.services.notices.results import tell_competition_result
from matches.services.options import change_options
from matches.services.scoring import SentEdit, record_scores


class _SampleGame(NamedTuple):
    days_ago: int
    holes_played: int
    terms: Terms
    # Sign-in names, with spaces between. One that no member has is a guest's first name.
    players: str


class _SampleCompetition(NamedTuple):
    name: str
    days_ago: int
    # Values for the competition's own fields.
    terms: dict[str, object]
    # How many holes each group has played. With no groups, it has not been drawn.
    holes_played: tuple[int, ...]


GAMES = (
    _SampleGame(
        days_ago=9,
        holes_played=18,
        terms=Terms(Format.MATCH, Pairing.FOURSOMES, extra_holes=True),
        players="maggie.thorne piet.van.der.wal priya.raman kenji.moriyama",
    ),
    _SampleGame(
        days_ago=2,
        holes_played=18,
        terms=Terms(Format.STABLEFORD, skins="net"),
        players="rafael.quintero grace.adeyemi hugh.pennington",
    ),
    _SampleGame(
        days_ago=0,
        holes_played=13,
        terms=Terms(Format.MATCH, Pairing.BETTERBALL, nassau=True),
        players="ann.ashdown peter.ashdown colin.birkett Jo",
    ),
)
COMPETITIONS = (
    _SampleCompetition(
        name="Captain v President",
        days_ago=20,
        terms={
            "format": Format.MATCH,
            "pairing": Pairing.BETTERBALL,
            "team_names": ["Captain's", "President's"],
            "counts_for_handicaps": False,
        },
        holes_played=(18, 18, 18, 18),
    ),
    _SampleCompetition(
        name="Monthly Medal",
        days_ago=6,
        terms={"format": Format.STROKE, "division_tops": ["16.4"]},
        holes_played=(18, 18, 18, 18, 18),
    ),
    _SampleCompetition(
        name="Midweek Stableford",
        days_ago=0,
        terms={"format": Format.STABLEFORD, "division_tops": ["16.4"]},
        holes_played=(18, 16, 14, 11, 9),
    ),
    _SampleCompetition(
        name="Pairs Trophy",
        days_ago=-10,
        terms={"format": Format.STABLEFORD, "pairing": Pairing.BETTERBALL, "side_size": 2},
        holes_played=(),
    ),
)
_ORGANISER = "colin.birkett"
_GUEST_HANDICAP = Decimal("14.2")
_MEMBERS_ONCE_DRAWN = 16
_MEMBERS_BEFORE_THE_DRAW = 5
_SCORES_LEFT_TO_POST = 6


def add_games() -> None:
    if Card.objects.casual().exists():
        return
    members, chance = Member.objects.in_bulk(field_name="username"), Random(4)
    tees = {tee.gender: tee for tee in Tee.objects.filter(course__name=sample.HEATH).with_card()}
    for game in GAMES:
        draft = _draft_card(game, members, tees)
        first_player = draft.group[0].member
        assert first_player
        card = start_card(draft=draft, by=first_player)
        _play(card, game.holes_played, Scorer(first_player), chance)
        if game.days_ago:
            every_position = range(1, MOST_PLAYERS + 1)
            finish_card(card_id=card.pk, store_for=every_position, scorer=Scorer(members[_ORGANISER]))


def _draft_card(game: _SampleGame, members: Mapping[str, Member], tees: Mapping[str, Tee]) -> Card:
    """`members` are by sign-in name, and `tees` by gender."""
    system, names = club_system(), game.players.split()
    day = Club.current().today() - timedelta(game.days_ago)
    draft = Card(course=tees[Gender.MALE].course, played_on=day, policy=system.policy)
    draft.terms = game.terms
    draft.group = []
    for name, (ball, side) in zip(names, arrange(game.terms.pairing, len(names)), strict=True):
        player = Player(position=len(draft.group) + 1, ball=ball, side=side, member=members.get(name))
        player.put_on(tees[player.member.gender if player.member else Gender.MALE], CoursePart.WHOLE)
        if player.member:
            player.playing_off = handicap_to_play_off(player.member, day, system)
        else:
            player.guest_name = f"{name} Visitor"
            player.handicap = _GUEST_HANDICAP
            player.handicap_typed = True
        draft.group.append(player)
    return draft


def add_change_of_options() -> None:
    """It starts today, and only for four-ball matches, so the sample's games keep the standard strokes."""
    if not DatedOptions.objects.exists():
        admin = Member.objects.filter(role=Role.ADMIN).earliest("pk")
        options = RegionalOptions(fourball_strokes=FourballStrokes.EACH)
        change_options(options=options, starts_on=Club.current().today(), by=admin)


def add_competitions() -> None:
    if Competition.objects.exists():
        return
    members, chance = list(Member.objects.active()), Random(7)
    organiser = next(member for member in members if member.username == _ORGANISER)
    tees = {tee.gender: tee for tee in Tee.objects.filter(course__name=sample.HEATH).with_card().order_by("-id")}
    for plan in COMPETITIONS:
        day = Club.current().today() - timedelta(plan.days_ago)
        first = Stage(played_on=day, tee=tees[Gender.MALE], womens_tee=tees[Gender.FEMALE])
        draft = Competition(name=f"{plan.name} (sample)", **{"pairing": Pairing.SINGLES, **plan.terms})
        pk = create_competition(draft=draft, first=first, by=organiser).pk
        add_entries(competition_id=pk, drafts=_draft_entries(plan, draft, members, day), by=organiser)
        if plan.holes_played:
            make_draw(competition_id=pk, number=1, draw=Draw(time(8, 30)), by=organiser, chance=chance)
        for card, holes in zip(Card.objects.with_players().filter(stage=first), plan.holes_played, strict=False):
            _play(card, holes, Scorer(organiser), chance)
        if plan.days_ago > 0:
            close_competition(competition_id=pk, by=organiser)
            _post_most_scores(pk, organiser)


def _post_most_scores(competition_id: int, organiser: Member) -> None:
    scores = scores_to_post(Roster.read(read_competition(competition_id)))
    tokens = [score.token for score in scores if score.is_left]
    tick_as_posted(competition_id=competition_id, tokens=tokens[:-_SCORES_LEFT_TO_POST], by=organiser)


def add_notices() -> None:
    if latest := Competition.objects.exclude(closed_at=None).order_by("stages__played_on").last():
        tell_competition_result(latest, by=None)


def _draft_entries(
    plan: _SampleCompetition, competition: Competition, members: Sequence[Member], day: date
) -> list[Entry]:
    found = handicaps_to_play_off(members, day)
    golfers = [member for member in members if found[member.pk].handicap is not None]
    wanted = _MEMBERS_ONCE_DRAWN if plan.holes_played else _MEMBERS_BEFORE_THE_DRAW
    entries = [Entry(member=member) for member in golfers[:wanted]]
    # Where there are reserves, one more player would only be left out of the draw.
    if not competition.kind.has_reserves:
        entries.append(Entry(guest_name="Jo Visitor", handicap=_GUEST_HANDICAP, handicap_typed=True))
    return entries


def _play(card: Card, holes: int, scorer: Scorer, chance: Random) -> None:
    lines = {
        key: hole_scores(ball[0].layout, float(ball[0].handicap or 0) + 2, chance) for key, ball in card.balls.items()
    }
    edits = [
        SentEdit(f"sample-{key}-{slot}", key, slot, "scores", scores[slot], None, "sample", slot)
        for slot in range(holes)
        for key, scores in lines.items()
    ]
    record_scores(card_id=card.pk, edits=edits, scorer=scorer)
