"""Recording a game, confirming it, correcting it, and seeing what it did."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from clubhouse.models import Member
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import page_of
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.services.contacts import contacts_among
from clubhouse.services.members import require_committee
from clubhouse.wording.dates import day_and_time, day_name
from ratings.forms.games import CorrectionForm, RecordForm
from ratings.models import Game, RatingList, Revision
from ratings.models.games import EARLIEST_ROUND_FIRST, players_in_words
from ratings.rules.results import BYES, FORFEITS, UNRATED, GameResult
from ratings.rules.sameness import Difference, differences
from ratings.rules.system import RatingUnit
from ratings.services import games
from ratings.services.effects import effects
from ratings.services.lookalikes import describe, facts_of, nearby
from ratings.services.outcomes import GameEffect, ListChanges, tracking_changes
from ratings.views.common import RATING_AGAIN, GameRow, fetch, game_rows, list_asked, named_working, says_if_deleted
from ratings.views.home import waiting_for
from ratings.views.outcome_messages import about_ratings, about_taken_in, say
from ratings.working.periods import Working

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PAIRINGS_SHOWN = 3
# Why a game has moved no rating, by its status or else by its result.
NOT_RATED: dict[str, "StrOrPromise"] = {
    Game.Status.WAITING: gettext_lazy("It will be rated once the opponent or the committee confirms it."),
    Game.Status.DISPUTED: gettext_lazy(
        "One player says that this is wrong. Either of them or the committee can correct it."
    ),
    Game.Status.DELETED: gettext_lazy("It has been deleted, so it is not rated."),
    GameResult.NOT_YET: gettext_lazy("It has no result yet."),
    **dict.fromkeys(FORFEITS, gettext_lazy("A forfeit is never rated, since no game was played.")),
    **dict.fromkeys(BYES, gettext_lazy("A bye is never rated, since no game was played.")),
    **dict.fromkeys(UNRATED, gettext_lazy("It counts in its event, but is marked as not to be rated.")),
}


@dataclass(frozen=True)
class _PlayerWorking:
    member_id: int
    name: str
    working: Working


@dataclass(frozen=True)
class _HistoryLine:
    what_happened: str
    game_afterwards: str


@may_take_long(RATING_AGAIN)
def record(request: Request) -> HttpResponse:
    lists, for_others = list(RatingList.objects.all()), "others" in request.GET
    if for_others:
        require_committee(request.user)
    if not lists:
        if request.method == "POST":
            messages.error(request, _("The rating list has been deleted, so the game was not recorded."))
        return redirect("chess")
    initial = {"date": request.club.today(), "list": (list_asked(request, lists) or lists[0]).pk}
    form = RecordForm(posted(request), None if for_others else request.user, lists, initial=initial)
    if form.is_valid():
        with refusals_on(form), form.asking():
            return redirect(_record(request, form))
    pairings = Game.objects.of(request.user, result=GameResult.NOT_YET).standing().filter(event__finished=False)
    pairings = pairings.select_related("event").order_by(EARLIEST_ROUND_FIRST, "number")
    rows = [] if for_others else game_rows(list(pairings[:PAIRINGS_SHOWN]))
    context = {"form": form, "for_others": for_others, "pairings": rows}
    return render(request, "ratings/record.html", context)


def _record(request: Request, form: RecordForm) -> Game:
    draft, another, same_as = form.draft(), form.cleaned_data["another"], form.cleaned_data["same_as"]
    with tracking_changes(draft.rating_list_id, nearby(draft.rating_list_id, draft)) as outcome:
        game = games.record_game(draft=draft, by=request.user, another=another, same_as=same_as)
    if not outcome.games:
        messages.info(request, _why_not_recorded(game, draft))
    elif outcome.games[GameEffect.CONFIRMED]:
        say(
            request,
            _("This game was already reported, so that report is confirmed."),
            _about_its_ratings(game, outcome),
        )
    elif outcome.games[GameEffect.DISPUTED]:
        say(request, _("Your result differs from the first report, so that is marked as wrong. You can correct it."))
    elif game.event:
        say(request, _("The game is recorded in %(event)s.") % {"event": game.event}, _about_its_ratings(game, outcome))
    else:
        say(request, _("The game is recorded."), _about_its_ratings(game, outcome))
    return game


def _why_not_recorded(game: Game, draft: Game) -> str:
    if game.submission == draft.submission:
        return _("Nothing changed, because this form had already recorded the game.")
    if Difference.OUTCOME in differences(facts_of(draft), facts_of(game)):
        return _("Nothing changed, because the game is already recorded with another result.")
    return _("Nothing changed, because the game is already recorded.")


def _about_its_ratings(game: Game, outcome: ListChanges) -> str:
    if game.is_unsettled and not outcome.moves:
        return _("It does not count until it is confirmed.")
    return about_ratings(outcome, first=(game.white_id, game.black_id))


def game(request: Request, game_id: int) -> HttpResponse:
    game, user = _fetch_game(request, game_id), request.user
    [row] = game_rows([game])
    history = [_history_line(revision) for revision in game.revisions.select_related("by", "white", "black")]
    may_restore = game.status == Game.Status.DELETED and game.overseen_by(user)
    alike = games.in_its_place(game) if may_restore else []
    repeated = alike[0].game if alike else None
    context = {
        "row": row,
        "game": game,
        "reason": NOT_RATED.get(game.status) or NOT_RATED.get(game.result),
        "who_won": _who_won(row),
        "sides": _sides(row),
        "rated_together": _rated_together(game),
        "history": history,
        "may_confirm": game.is_unsettled and game.may_confirm(user),
        "may_correct": game.status != Game.Status.DELETED and game.may_correct(user),
        "may_delete": game.status != Game.Status.DELETED and game.may_delete(user),
        "may_restore": may_restore,
        "repeated": repeated,
        "repeated_in_words": describe(repeated) if repeated else "",
        "is_player": game.has_player(user),
        "contacts": contacts_among(_opponent_to_play(game, user), reader=user, today=request.club.today()),
    }
    return render(request, "ratings/game.html", context)


def _opponent_to_play(game: Game, member: Member) -> list[Member]:
    if game.result != GameResult.NOT_YET or not game.black or not game.has_player(member):
        return []
    return [game.black if game.white_id == member.pk else game.white]


def _who_won(row: GameRow) -> str:
    sentences: dict[str, str] = {
        GameResult.WHITE: _("%(white)s won with White."),
        GameResult.BLACK: _("%(black)s won with Black."),
        GameResult.DRAW: _("A draw. %(white)s had White."),
    }
    return sentences.get(row.game.result, "") % {"white": row.white, "black": row.black}


def _rated_together(game: Game) -> str:
    if game.rating_list.rules.unit == RatingUnit.MONTH:
        return _("A month's games are rated together. This one is shaded.")
    if game.event:
        return _("An event's games are rated together. This one is shaded.")
    return _("A day's games are rated together. This one is shaded.")


def _history_line(revision: Revision) -> _HistoryLine:
    # The history of an imported game is written at its first change, so its time is not that of the import.
    if revision.action == Revision.Action.IMPORTED:
        # Translators: The action is a label from a chess game's history, such as "Recorded" or "Confirmed".
        what_happened = _("%(action)s by %(name)s") if revision.by else "%(action)s"
    else:
        what_happened = _("%(action)s by %(name)s on %(moment)s") if revision.by else _("%(action)s on %(moment)s")
    facts = {
        "action": revision.get_action_display(),
        "name": _name_of(revision.by),
        "moment": day_and_time(revision.at),
        "players": players_in_words(_name_of(revision.white), _name_of(revision.black)),
        "result": revision.get_result_display(),
        "day": day_name(revision.played_on, "short"),
    }
    return _HistoryLine(what_happened % facts, _("%(players)s, %(result)s, %(day)s") % facts)


def _name_of(member: Member | None) -> str:
    return member.name if member else ""


def _sides(row: GameRow) -> list[_PlayerWorking]:
    """Each player's period: this game, and those that were rated with it."""
    game = row.game
    names = {game.white_id: row.white, game.black_id or 0: row.black}
    found = effects(game.rating_list, [game], names)
    return [
        _PlayerWorking(player, name, named_working(game.rating_list, player, found[player, game.number].update))
        for player, name in names.items()
        if (player, game.number) in found
    ]


@may_take_long(RATING_AGAIN)
@says_if_deleted
def correct(request: Request, game_id: int) -> HttpResponse:
    game = _fetch_game(request, game_id)
    if not game.may_correct(request.user):
        raise PermissionDenied(_("Only the committee can change a game once it is confirmed."))
    form = CorrectionForm(posted(request), game, request.user, request.club.today())
    if form.is_valid():
        with refusals_on(form), form.asking():
            return redirect(_correct(request, game, form))
    title = _("Correct a game") if game.result else _("Enter the result")
    return render(request, "ratings/correct.html", {"form": form, "game": game, "title": title})


def _correct(request: Request, game: Game, form: CorrectionForm) -> Game:
    draft, data = form.draft(), form.cleaned_data
    with tracking_changes(
        game.rating_list_id, Game.objects.filter(pk=game.pk) | nearby(game.rating_list_id, draft)
    ) as outcome:
        saved = games.correct_game(
            game_id=game.pk,
            draft=draft,
            seen=data["seen"],
            by=request.user,
            another=data["another"],
            same_as=data["same_as"],
        )
    if saved.pk != game.pk:
        once = _("The game now counts once. The copy that you were correcting is under “Deleted games”.")
        say(request, once, _about_its_ratings(saved, outcome))
    elif taken_in := outcome.games[GameEffect.TAKEN_OFF]:
        say(request, _("The game is saved."), about_taken_in(taken_in), _about_its_ratings(saved, outcome))
    else:
        _say_what_changed(request, saved, outcome, _("Nothing changed, because the game was already like that."))
    return saved


@may_take_long(RATING_AGAIN)
@require_POST
@says_if_deleted
def act(request: Request, game_id: int, action: str) -> HttpResponse:
    """Confirm, dispute, delete or restore a game."""
    game, by, seen = _fetch_game(request, game_id), request.user, request.POST.get("seen", "")
    with refusals_said(request):
        with tracking_changes(game.rating_list_id, Game.objects.filter(pk=game_id)) as outcome:
            match action:
                case "confirm":
                    game = games.confirm_game(game_id=game_id, seen=seen, by=by)
                case "dispute":
                    game = games.dispute_game(game_id=game_id, seen=seen, by=by)
                case "delete":
                    game = games.delete_game(game_id=game_id, by=by)
                case "restore":
                    game = games.restore_game(game_id=game_id, by=by, another="another" in request.POST)
        _say_what_changed(request, game, outcome, _why_nothing_changed(game, action))
    return redirect(game)


def _why_nothing_changed(game: Game, action: str) -> str:
    if action == "restore":
        return _("Nothing changed, because the game is not deleted.")
    if game.status == Game.Status.DELETED:
        return _("Nothing changed, because the game was already deleted.")
    if game.status == Game.Status.DISPUTED:
        return _("Nothing changed, because the game was already marked as wrong.")
    if game.result == GameResult.NOT_YET:
        return _("Nothing changed, because the game has no result yet.")
    return _("Nothing changed, because the game was already confirmed.")


def _say_what_changed(request: Request, game: Game, outcome: ListChanges, if_nothing: str) -> None:
    match next(iter(outcome.games), None):
        case None:
            messages.info(request, if_nothing)
        case GameEffect.DISPUTED:
            say(request, _("The game is marked as wrong. If you know what is right, correct it."))
        case GameEffect.CONFIRMED:
            say(request, _("The game is confirmed."), _about_its_ratings(game, outcome))
        case GameEffect.DELETED:
            say(request, _("The game is deleted. The committee can restore it."), _about_its_ratings(game, outcome))
        case GameEffect.RESTORED:
            say(request, _("The game is restored."), _about_its_ratings(game, outcome))
        case _:
            say(request, _("The game is saved."), _about_its_ratings(game, outcome))


def waiting(request: Request) -> HttpResponse:
    page = page_of(request, waiting_for(request.user).newest_first().prefetch_related("event"), 50)
    return render(request, "ratings/waiting.html", {"page": page, "rows": game_rows(list(page))})


def _fetch_game(request: Request, game_id: int) -> Game:
    return fetch(request, Game.objects.select_related("rating_list", "event"), game_id)
