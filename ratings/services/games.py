"""Recording, confirming and correcting single games. Every version of a result is kept."""

from collections.abc import Callable, Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.rules.sameness import Sameness
from clubhouse.services.members import require_present
from clubhouse.submissions.records import already_stored
from clubhouse.submissions.stale_edits import require_unchanged
from clubhouse.wording.dates import day_name
from ratings.models import Game, Revision
from ratings.rules.results import RATED, GameResult
from ratings.rules.sameness import Difference
from ratings.services.forfeits import date_forfeits
from ratings.services.game_checks import check_free, game_problems
from ratings.services.game_writes import (
    accept_report,
    amend,
    as_amended,
    keep_one,
    next_number,
    remember_as_another,
    revision,
    take_into_board,
    write_status,
)
from ratings.services.lookalikes import Doubt, Lookalike, copies_of_board, describe, lookalikes
from ratings.services.missing import still_there
from ratings.services.notices.watching import tells_players
from ratings.services.replays import lock, rerating

Action, Status = Revision.Action, Game.Status


class Repeat(Refusal):
    """Such a game is already there, and only the player knows whether they played it twice."""


class MayBeHere(Repeat):
    """Nothing is saved until each of the `doubts` is answered."""

    def __init__(self, *doubts: Doubt) -> None:
        super().__init__(*(_question(doubt.lookalikes[0]) for doubt in doubts))
        self.doubts = doubts


def _question(alike: Lookalike) -> str:
    game, found = alike.game, alike.differences
    if Difference.UNPLAYED in found:
        return _("%(game)s has no result yet. Is this that game?") % {"game": describe(game)}
    differs_in_play = found & ~(Difference.EVENT | Difference.ROUND)
    if not differs_in_play:
        return _("This game is already recorded. If you played it twice, say that it is another game.")
    facts = {"game": game, "result": game.get_result_display(), "day": day_name(game.played_on)}
    if Difference.DAY in found:
        return _("%(game)s is already recorded for %(day)s as %(result)s. Is this the same game?") % facts
    return _("%(game)s is already recorded for that day as %(result)s. Is this the same game?") % facts


@transaction.atomic
@tells_players
def record_game(*, draft: Game, by: Member, another: bool = False, same_as: int | None = None) -> Game:
    """Recording what the opponent has already recorded confirms it. Any other likeness raises `MayBeHere`.

    That is answered by `another`, for a second game, or by the id of the game that this is the `same_as`.
    """
    if not draft.has_player(by) and not by.is_committee:
        raise PermissionDenied(_("Only the committee can record other people's games."))
    _check(draft, by)
    rating_list = lock(draft.rating_list_id)
    require_present([draft.white_id, draft.black_id, by.pk])
    sent = already_stored(
        Game.objects.all(),
        draft.submission,
        is_the_same=lambda stored: _what_was_typed(stored) == _what_was_typed(draft),
        otherwise=_("This form has already recorded a game. Send it again to record this one as well."),
    )
    if sent:
        return sent
    # Even the committee's word is only one person's while it is compared with what is there.
    draft.reported_by, draft.status = by, Status.WAITING
    alike = lookalikes(draft)
    sure = [each for each in alike if each.sameness == Sameness.SAME and _awaits_word_of(each.game, by)]
    if same := _stored_game_meant(Doubt(draft, alike), sure, another=another, same_as=same_as):
        return _report_again(same, draft, by)
    draft.number = next_number(rating_list)
    draft.status = Status.CONFIRMED if by.is_committee else Status.WAITING
    with rerating(rating_list, [draft]):
        draft.save()
    revision(draft, Action.RECORDED, by).save()
    remember_as_another(draft, alike)
    return draft


@transaction.atomic
@tells_players
def confirm_game(*, game_id: int, seen: str, by: Member) -> Game:
    game = _lock_game(game_id, by, Game.may_confirm, _("Only the opponent or the committee can confirm a game."), seen)
    return _set_status(game, Status.CONFIRMED, Action.CONFIRMED, by) if game.is_unsettled else game


@transaction.atomic
@tells_players
def dispute_game(*, game_id: int, seen: str, by: Member) -> Game:
    game = _lock_game(game_id, by, Game.may_confirm, _("Only the opponent or the committee can dispute a game."), seen)
    return _set_status(game, Status.DISPUTED, Action.DISPUTED, by) if game.status == Status.WAITING else game


@transaction.atomic
@tells_players
def correct_game(
    *, game_id: int, draft: Game, seen: str, by: Member, another: bool = False, same_as: int | None = None
) -> Game:
    """A player's correction goes back to the other player to confirm. An organiser's stands, even with no change.

    One that makes it like another game is asked about, as in `record_game`. It returns the game that is left.
    """
    game = _lock_game(game_id, by, Game.may_correct, _("Only the committee can change a game once it is confirmed."))
    draft.event = game.event
    if draft.facts == game.facts:
        if game.is_unsettled and game.overseen_by(by):
            return _set_status(game, Status.CONFIRMED, Action.CONFIRMED, by)
        return game
    require_unchanged(seen=seen, now=game.facts)
    _check(draft, by)
    players = {draft.white_id, draft.black_id}
    if not game.overseen_by(by) and (players != {game.white_id, game.black_id} or draft.round != game.round):
        raise Refusal(_("Only the committee can change who played, or in which round."))
    if game.event_id and (draft.round != game.round or players != {game.white_id, game.black_id}):
        check_free(draft, besides=game)
    after = as_amended(game, draft, by)
    if game.event:
        return _correct_board(game, Doubt(after, copies_of_board(after)), by, another=another, same_as=same_as)
    alike = _repeated_by(game, after)
    if same := _stored_game_meant(Doubt(after, alike), [], another=another, same_as=same_as):
        with rerating(game.rating_list, [game, same.game]):
            keep_one(same.game, game, by)
        return _report_again(same, after, by)
    with rerating(game.rating_list, [game]):
        amend(game, draft, by)
    remember_as_another(game, alike)
    return game


def _correct_board(game: Game, doubt: Doubt, by: Member, *, another: bool, same_as: int | None) -> Game:
    """Correct a game of an event. If it was also recorded outside the event, the two become one."""
    assert game.event
    sure = [each for each in doubt.lookalikes if each.sameness == Sameness.SAME]
    same = _stored_game_meant(doubt, sure, another=another, same_as=same_as)
    # A sure copy that somebody else gave, or that is confirmed already, is a second person's word for the result.
    both_agree = same is not None and same in sure and (not same.game.is_unsettled or _awaits_word_of(same.game, by))
    with rerating(game.rating_list, [game, same.game] if same else [game]):
        if same:
            take_into_board(game, same.game)
        else:
            remember_as_another(game, doubt.lookalikes)
        amend(game, doubt.draft, by)
        if both_agree and game.is_unsettled:
            accept_report(game, by)
    date_forfeits(game.event)
    return game


@transaction.atomic
@tells_players
def delete_game(*, game_id: int, by: Member) -> Game:
    """The game leaves the list but is kept, so that it can be restored."""
    game = _lock_game(game_id, by, Game.may_delete, _("Only the committee can delete this game."), deleted_too=True)
    return game if game.status == Status.DELETED else _set_status(game, Status.DELETED, Action.DELETED, by)


@transaction.atomic
@tells_players
def restore_game(*, game_id: int, by: Member, another: bool = False) -> Game:
    """`another` says that it is not the game that `in_its_place` finds."""
    game = _lock_game(game_id, by, Game.overseen_by, _("Only the committee can restore a game."), deleted_too=True)
    if game.status != Status.DELETED:
        return game
    check_free(game, besides=game)
    alike = in_its_place(game)
    if alike and not another:
        raise Repeat(
            _("Nothing was restored, because this looks like a game that is on the list: %(game)s.")
            % {"game": describe(alike[0].game)}
        )
    remember_as_another(game, alike)
    last = game.revisions.exclude(status=Status.DELETED).last()
    return _set_status(game, last.status if last else Status.CONFIRMED, Action.RESTORED, by)


def in_its_place(deleted: Game) -> list[Lookalike]:
    """The games that a deleted one would repeat if it were restored."""
    return _repeated_by(deleted, deleted) if deleted.result else []


def _repeated_by(game: Game, after: Game) -> list[Lookalike]:
    """The games that a stored one would repeat, once it is as `after`."""
    return [each for each in lookalikes(after) if each.game.result and not _may_share_an_old_file(game, each.game)]


def _may_share_an_old_file(one: Game, other: Game) -> bool:
    """Before imports were recorded, nothing showed that the games of a blitz match had come in one file."""
    has_origin = any(game.reported_by_id or game.imported_in_id for game in (one, other))
    return not has_origin and (one.event_id, one.round) == (other.event_id, other.round)


def _stored_game_meant(
    doubt: Doubt, sure: Sequence[Lookalike], *, another: bool, same_as: int | None
) -> Lookalike | None:
    """The stored game that the draft is, if any. Those in `sure` need no question."""
    if another or not doubt.lookalikes:
        return None
    chosen = [each for each in doubt.lookalikes if each.game.pk == same_as] or sure
    if not chosen:
        raise MayBeHere(doubt)
    return chosen[0]


def _report_again(same: Lookalike, draft: Game, by: Member) -> Game:
    """A report gives a pairing its result. Of a game that waits for this person, it confirms or disputes that."""
    game = same.game
    if game.event and game.result == GameResult.NOT_YET:
        draft.round, game.submission = game.round, draft.submission
        with rerating(game.rating_list, [game]):
            amend(game, draft, by)
        date_forfeits(game.event)
        return game
    if not _awaits_word_of(game, by):
        return game
    answer = dispute_game if Difference.OUTCOME in same.differences else confirm_game
    return answer(game_id=game.pk, seen=game.facts, by=by)


def _awaits_word_of(game: Game, member: Member) -> bool:
    return game.is_unsettled and game.may_confirm(member)


def _what_was_typed(game: Game) -> tuple[object, ...]:
    return game.rating_list_id, game.played_on, game.white_id, game.black_id, game.result


def _check(draft: Game, by: Member) -> None:
    if problems := list(game_problems(draft, Club.current().today())):
        raise Refusal(*problems)
    if draft.result not in RATED and not draft.overseen_by(by):
        raise Refusal(Problem(_("A player can report only a win, a draw or a loss."), "result"))


def _lock_game(
    game_id: int,
    by: Member,
    allowed: Callable[[Game, Member], bool],
    otherwise: str,
    seen: str | None = None,
    *,
    deleted_too: bool = False,
) -> Game:
    """Lock a game's list, then read the game as it is now."""
    lock(still_there(Game.objects.all(), game_id).rating_list_id)
    game = still_there(Game.objects.select_related("rating_list", "event"), game_id)
    if not allowed(game, by):
        raise PermissionDenied(otherwise)
    if game.status == Status.DELETED and not deleted_too:
        raise Refusal(_("This game has been deleted."))
    changed = _("Someone changed this game while you had it open. Look at it again first.")
    require_unchanged(seen=seen, now=game.facts, message=changed)
    return game


def _set_status(game: Game, status: str, action: str, by: Member) -> Game:
    with rerating(game.rating_list, [game]):
        write_status(game, status, action, by)
    return game
