"""The start sheet: who goes out when, from which hole and from which tee."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time
from string import ascii_uppercase

from django.http import HttpResponse
from django.shortcuts import render

from clubhouse.models import Member, Tee
from clubhouse.pages.requests import Request
from clubhouse.services.contacts import contacts_among
from clubhouse.wording.lists import all_of
from handicaps.rules.layout import CoursePart
from matches.forms.competition.planning import PARTS
from matches.models import Card, Competition, Entry, Player, Stage
from matches.models.field_scores import FieldScores, ScoredCard
from matches.rules.lines import BallLine
from matches.services.competition.boards import read_field
from matches.services.competition.current_group import current_group_of
from matches.services.opponents import opponents_on
from matches.views.competition.access import members_view
from matches.views.competition.own_entry import former_entry
from matches.working.board import competition_in_words
from matches.working.entries import group_name
from matches.working.handicap_sources import sources_in_field
from matches.working.terms import strokes_received_in_words


@dataclass(frozen=True)
class _Starter:
    """`tee` is blank for someone on the round's main tee."""

    player: Player
    tee: str
    is_me: bool


@dataclass(frozen=True)
class _StartBall:
    """A player, or partners who share a ball, with its strokes."""

    starters: list[_Starter]
    line: BallLine


@dataclass(frozen=True)
class _StartSide:
    """`team` is its team's name, on a team day."""

    balls: list[_StartBall]
    team: str


@dataclass(frozen=True)
class _StartLine:
    """One group. `hole` may have a letter after its number."""

    card: Card
    hole: str
    sides: list[_StartSide]
    is_mine: bool


@dataclass(frozen=True)
class _RoundSheet:
    """`tee` is the one that most play from, and `part` is blank unless only some of the course is played."""

    stage: Stage
    tee: str
    tees_differ: bool
    part: str
    starts: list[_StartLine]
    handicap_sources: str


@dataclass(frozen=True)
class _MyStart:
    stage: Stage
    start: _StartLine
    group: str
    me: Player
    strokes: str
    others: str


@members_view
def start_sheet(request: Request, competition: Competition) -> HttpResponse:
    field, today = read_field(competition), request.club.today()
    rounds = [
        _round_sheet(stage, groups, request.user)
        for stage, groups in zip(competition.rounds, field.rounds, strict=True)
    ]
    if not competition.closed_at and competition.rounds[-1].played_on >= today:
        # Today's tee times come before yesterday's.
        rounds.sort(key=lambda sheet: sheet.stage.played_on < today)
    entry = _entry_of(request.user, field)
    group = current_group_of(entry, today) if entry and not competition.closed_at else None
    my_start = _my_start(rounds, group.card) if group else None
    opponents = opponents_on(my_start.start.card, request.user) if my_start else []
    context = {
        "competition": competition,
        "terms": competition_in_words(competition),
        "rounds": rounds,
        "entry": entry,
        "has_messages": bool(entry or request.user.is_committee) and competition.messages.exists(),
        "first_day": competition.rounds[0].played_on,
        "my_start": my_start,
        "contacts": contacts_among(opponents, reader=request.user, today=today),
        "former_entry": former_entry(request, competition),
    }
    return render(request, "matches/competition/start_sheet.html", context)


def _entry_of(member: Member, field: FieldScores) -> Entry | None:
    return next((entry for side in field.sides.values() for entry in side if entry.member_id == member.pk), None)


def _round_sheet(stage: Stage, groups: Sequence[ScoredCard], me: Member) -> _RoundSheet:
    players_on = Counter(player.tee for scored in groups for player in scored.card.group)
    main_tee = max([stage.tee, *players_on], key=lambda tee: players_on[tee])
    tee_names = _tee_names({main_tee, *players_on})
    other_tees = {tee: name for tee, name in tee_names.items() if tee != main_tee}
    in_order = sorted(groups, key=lambda each: (each.card.tee_time or time.max, each.card.number))
    holes = _holes_with_letters([each.card for each in in_order], stage.competition)
    starts = [
        _StartLine(
            card=scored.card,
            hole=hole,
            sides=_sides(scored, stage.competition, other_tees, me),
            is_mine=any(player.member_id == me.pk for player in scored.card.group),
        )
        for scored, hole in zip(in_order, holes, strict=True)
    ]
    part = "" if stage.part == CoursePart.WHOLE else str(dict(PARTS)[stage.part])
    players = [player for scored in groups for player in scored.card.group]
    return _RoundSheet(
        stage, tee_names[main_tee], bool(other_tees), part, starts, sources_in_field(stage.competition, players)
    )


def _tee_names(tees: set[Tee]) -> dict[Tee, str]:
    """One set of markers can be two tees, rated for men and for women. Only then does the name say which."""
    named = Counter(tee.name for tee in tees)
    return {tee: tee.label if named[tee.name] > 1 else tee.name for tee in tees}


def _holes_with_letters(cards: Sequence[Card], competition: Competition) -> list[str]:
    """Groups that share a hole in a shotgun go off as A, then B."""
    groups_at_start = Counter((card.tee_time, card.starting_hole) for card in cards)
    gone_from_start: Counter[object] = Counter()
    holes = []
    for card in cards:
        start, letter = (card.tee_time, card.starting_hole), ""
        if competition.kind.letters_shared_starts and card.tee_time and groups_at_start[start] > 1:
            letter = ascii_uppercase[gone_from_start[start] % len(ascii_uppercase)]
        gone_from_start[start] += 1
        holes.append(f"{card.starting_hole}{letter}")
    return holes


def _sides(scored: ScoredCard, competition: Competition, other_tees: dict[Tee, str], me: Member) -> list[_StartSide]:
    sides: dict[int, _StartSide] = {}
    for line, players in zip(scored.net.lines, scored.card.balls.values(), strict=True):
        starters = [_Starter(each, other_tees.get(each.tee, ""), is_me=each.member_id == me.pk) for each in players]
        side = line.ball.side
        team = competition.team_names[side] if scored.card.terms.format.head_to_head else ""
        sides.setdefault(side, _StartSide([], team)).balls.append(_StartBall(starters, line))
    return list(sides.values())


def _my_start(rounds: Sequence[_RoundSheet], card: Card) -> _MyStart | None:
    """None if the organiser moved the reader while the page was being made."""
    for sheet in rounds:
        for start in sheet.starts:
            if start.card.pk == card.pk and start.is_mine:
                return _describe_my_start(sheet.stage, start)
    return None


def _describe_my_start(stage: Stage, start: _StartLine) -> _MyStart:
    balls = (ball for side in start.sides for ball in side.balls)
    my_ball, me = next((ball, each.player) for ball in balls for each in ball.starters if each.is_me)
    others = [player for player in start.card.group if player is not me]
    return _MyStart(
        stage=stage,
        start=start,
        group=group_name(start.card, stage.competition),
        me=me,
        strokes=strokes_received_in_words(my_ball.line.allowance.strokes, as_a_team=len(my_ball.starters) > 1),
        others=all_of(others) if others else "",
    )
