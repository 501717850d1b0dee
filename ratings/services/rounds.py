"""Entering an event's results round by round."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.rules.sameness import Sameness
from clubhouse.submissions.stale_edits import require_unchanged
from ratings.models import Event, Game, Revision
from ratings.rules.results import RATED, UNRATED, GameResult
from ratings.services.events import open_event
from ratings.services.forfeits import date_forfeits, made_by_withdrawals
from ratings.services.game_checks import check_free, game_problems
from ratings.services.game_writes import (
    accept_report,
    amend,
    as_amended,
    next_number,
    remember_as_another,
    revision,
    take_into_board,
)
from ratings.services.games import MayBeHere
from ratings.services.lookalikes import Doubt, Lookalike, copies_of_board
from ratings.services.notices.watching import tells_players
from ratings.services.replays import rerating

ONE_SITTING = timedelta(hours=1)


class NewResult(NamedTuple):
    """`seen` is the game's `facts` when the form was drawn."""

    game_id: int
    seen: str
    result: str


def likely_day(event: Event, number: int, today: date) -> date:
    """The date to offer for a round. Byes and forfeits say nothing of it, since they are often entered ahead."""
    played = event.games.standing().filter(result__in=[*RATED, *UNRATED]).newest_first()
    if own := played.filter(round=number).first():
        return own.played_on
    if number == 1:
        return min(event.starts_on, today)
    # Someone who has just entered the round before with an old date is typing in an old event.
    just_entered = played.filter(round=number - 1, revisions__at__gte=timezone.now() - ONE_SITTING).first()
    return just_entered.played_on if just_entered else today


@transaction.atomic
@tells_players
def save_round(
    *,
    event_id: int,
    number: int,
    day: date,
    results: Sequence[NewResult],
    pairings: Sequence[Game],
    by: Member,
    redate: bool = False,
    answers: Mapping[int, bool] | None = None,
) -> list[Game]:
    """`day` dates the games that get their first result now, or with `redate` all. A second send changes nothing.

    Giving the result that a player has reported confirms it. A game that was recorded outside the event is taken into
    it, and those boards are returned. Where that is only probable, `MayBeHere` is raised until `answers` says, by the
    id of the recorded game, whether it is the same. A caller that cannot ask gives None, and both games are kept.
    """
    event, today = open_event(event_id, by), Club.current().today()
    stored = event.games.standing().filter(round=number).select_related("event").in_bulk()
    entries, accepted = _entries_for_results(stored, results, day, by, redate=redate)
    already_there = {(game.white_id, game.black_id, game.result) for game in stored.values()}
    for draft in pairings:
        if (draft.white_id, draft.black_id, draft.result) not in already_there:
            draft.rating_list, draft.event, draft.round = event.rating_list, event, number
            draft.played_on, draft.reported_by = day, by
            entries.append(_BoardEntry(draft))
    for entry in entries:
        _check(entry.draft, today)
    _find_copies(entries, answers)

    with rerating(event.rating_list, [entry.copy for entry in entries if entry.copy], [event.pk]):
        for game in accepted:
            accept_report(game, by)
        boards = [_save(entry, by) for entry in entries]
        if redate:
            _redate(event, stored, day, today, by)
    date_forfeits(event)
    return [board for board, entry in zip(boards, entries, strict=True) if entry.copy]


@dataclass
class _BoardEntry:
    """What was typed for a `board`, or for a new one. `copy` is the same game, as it was recorded outside the round."""

    draft: Game
    board: Game | None = None
    copy: Game | None = None
    said_not_to_be: Sequence[Lookalike] = ()


def _entries_for_results(
    stored: Mapping[int, Game], results: Sequence[NewResult], day: date, by: Member, *, redate: bool
) -> tuple[list[_BoardEntry], list[Game]]:
    """The boards that are to be saved, and those whose reported result only needs confirming."""
    entries, accepted = [], []
    for typed in results:
        game = _board(stored, typed.game_id)
        if game.result != typed.result:
            changed = _("Someone changed %(game)s while you had this round open. Look at it again.")
            require_unchanged(seen=typed.seen, now=game.facts, message=changed % {"game": game})
            draft = as_amended(game, game, by)
            draft.result = typed.result
            if game.result == GameResult.NOT_YET or redate:
                draft.played_on = day
            entries.append(_BoardEntry(draft, game))
        elif game.is_unsettled:
            draft = as_amended(game, game, by)
            if copies_of_board(draft):
                entries.append(_BoardEntry(draft, game))
            else:
                accepted.append(game)
    return entries, accepted


def _board(stored: Mapping[int, Game], game_id: int) -> Game:
    if game_id not in stored:
        raise Refusal(
            _(
                "A board that you gave a result for was deleted or moved while you had this round open, so "
                "nothing was saved. Check the boards that are left, and save again."
            )
        )
    return stored[game_id]


def _check(draft: Game, today: date) -> None:
    if problems := list(game_problems(draft, today)):
        raise Refusal(*(_naming_its_board(problem, draft) for problem in problems))


def _naming_its_board(problem: Problem, draft: Game) -> Problem:
    # The whole round has one date, so a problem with that belongs to no board.
    if problem.field == "date":
        return problem
    return Problem(_("%(game)s: %(problem)s") % {"game": draft, "problem": problem.message})


def _find_copies(entries: Sequence[_BoardEntry], answers: Mapping[int, bool] | None) -> None:
    """All of a round's questions are put at once, and none about a game that is surely the same."""
    doubts = []
    for entry in entries:
        alike = copies_of_board(entry.draft)
        if not alike:
            continue
        likeliest = alike[0]
        if likeliest.sameness == Sameness.SAME:
            entry.copy = likeliest.game
        elif answers is not None:
            doubts.append(Doubt(entry.draft, [likeliest]))
            if answers.get(likeliest.game.pk):
                entry.copy = likeliest.game
            else:
                entry.said_not_to_be = alike
    if any(doubt.lookalikes[0].game.pk not in (answers or {}) for doubt in doubts):
        raise MayBeHere(*doubts)


def _save(entry: _BoardEntry, by: Member) -> Game:
    draft, board = entry.draft, entry.board
    if board:
        if entry.copy:
            take_into_board(board, entry.copy)
        if board.facts == draft.facts:
            board.save(update_fields=["submission", "imported_in"])
            accept_report(board, by)
        else:
            amend(board, draft, by)
    else:
        check_free(draft)
        board = entry.copy or draft
        board.event, board.number = draft.event, next_number(draft.rating_list)
        if entry.copy:
            # The recorded game becomes the board, so that its players' links to it still work.
            board.imported_in = None
            amend(board, draft, by, Revision.Action.RECORDED)
        else:
            board.save()
            if board.result != GameResult.NOT_YET:
                revision(board, Revision.Action.RECORDED, by).save()
    remember_as_another(board, entry.said_not_to_be)
    return board


def _redate(event: Event, stored: Mapping[int, Game], day: date, today: date, by: Member) -> None:
    # A withdrawal's forfeits follow the round's date by themselves.
    following = set(made_by_withdrawals(event))
    for game in stored.values():
        is_settled = game.result != GameResult.NOT_YET and not game.is_unsettled
        if is_settled and game.played_on != day and game not in following:
            draft = copy(game)
            draft.played_on = day
            _check(draft, today)
            amend(game, draft, by)
