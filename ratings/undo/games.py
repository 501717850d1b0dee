"""Which of an import's games go, and which stored games get back the facts that it replaced."""

from copy import copy
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.database.bulk import with_ids
from clubhouse.models import ImportChange, Member
from clubhouse.undo.plan import UndoLine, UndoPlan, ids_of, values_in
from clubhouse.wording.dates import day_name
from ratings.models import ErasedGame, Event, Game, Revision

_Action = Revision.Action
# After one of these, somebody here has given the result, so the file is no longer its only source.
_RESULT_GIVEN = (_Action.RECORDED, _Action.CONFIRMED)


@dataclass
class GamesTakenBack:
    """`ids` are those of the games that go or change. `restored` are the ones that change back."""

    ids: set[int] = field(default_factory=set)
    restored: list[Game] = field(default_factory=list)

    def list_ids(self) -> set[int]:
        return set(Game.objects.filter(with_ids(self.ids)).order_by().values_list("rating_list", flat=True).distinct())

    def numbers_on(self, list_id: int) -> set[int]:
        games = Game.objects.filter(with_ids(self.ids), rating_list=list_id)
        return set(games.order_by().values_list("number", flat=True))


def choose_games(plan: UndoPlan) -> GamesTakenBack:
    taken = GamesTakenBack()
    _choose_new(plan, taken)
    _choose_changed(plan, taken)
    filled = plan.record.changes.filter(model=Game._meta.label_lower)
    still_marked = plan.added(Game).count() + plan.added(ErasedGame).count() + filled.count()
    if count := plan.count_unmarked("games", still_marked):
        reason = _("Since the import, each has also been entered another way, or taken out of its event.")
        plan.staying.append(UndoLine(_count_of_games(count), [reason]))
    return taken


def _choose_new(plan: UndoPlan, taken: GamesTakenBack) -> None:
    added = ids_of(plan.added(Game))
    if not added:
        return
    plan.disregard("ratings.Revision.game")
    history = Revision.objects.filter(game__imported_in=plan.record).order_by()
    given_here = set(history.filter(action__in=_RESULT_GIVEN).values_list("game", flat=True))
    staying = given_here | plan.used_since(Game)
    taken.ids = added - staying
    plan.take(Game, taken.ids)
    plan.take(Revision, (pk for pk, game in history.values_list("pk", "game") if game not in staying))
    deleted = Game.objects.filter(with_ids(taken.ids), status=Game.Status.DELETED).count()
    if count := len(plan.taken(Game)) - deleted:
        plan.removed.append(UndoLine(_count_of_games(count)))
    if deleted:
        words = ngettext("%(count)s game already deleted", "%(count)s games already deleted", deleted)
        plan.removed.append(UndoLine(words % {"count": deleted}))
    _say_corrections_lost(plan, staying)
    if staying:
        _say_why_they_stay(plan, staying, given_here)


def _say_corrections_lost(plan: UndoPlan, staying: set[int]) -> None:
    changes = Revision.objects.filter(action__in=(_Action.CORRECTED, _Action.WITHDRAWN))
    corrected = plan.added(Game).filter(pk__in=changes.values("game")).exclude(status=Game.Status.DELETED)
    if lost := [_named(game) for game in corrected.select_related("white", "black") if game.pk not in staying]:
        words = ngettext("corrections to %(count)s game", "corrections to %(count)s games", len(lost))
        heading = ngettext("Corrections to %(count)s game", "Corrections to %(count)s games", len(lost))
        plan.lost.append(UndoLine(words % {"count": len(lost)}, lost, heading=heading % {"count": len(lost)}))


def _say_why_they_stay(plan: UndoPlan, staying: set[int], given_here: set[int]) -> None:
    reasons = []
    for game in plan.added(Game).filter(with_ids(staying)).select_related("white", "black"):
        if game.pk in given_here:
            reasons.append(_("%(game)s: its result was entered here.") % {"game": _named(game)})
        else:
            reasons.append(_("%(game)s: a later import relies on it.") % {"game": _named(game)})
    plan.staying.append(UndoLine(_count_of_games(len(reasons)), reasons))


def _choose_changed(plan: UndoPlan, taken: GamesTakenBack) -> None:
    """These are pairings that the file gave results for, and members' reports of the file's games."""
    changes = plan.changes_to(Game)
    if not changes:
        return
    ids = plan.record.changes.filter(model=Game._meta.label_lower).values("record_id")
    games = Game.objects.filter(pk__in=ids).select_related("white", "black").in_bulk()
    since = Revision.objects.filter(game__in=ids, at__gte=plan.record.at)
    changed_here = set(since.exclude(by=None).values_list("game", flat=True))
    written_by_import = dict(since.filter(by=None).order_by("id").values_list("game", "pk"))
    pairs = [(games[change.record_id], change) for change in changes if change.record_id in games]
    left = {game.pk for game, change in pairs if game.pk in changed_here or not _is_as_imported(game, change)}
    # A member's copy of a game must not come back beside the game itself, which would then count twice.
    players_left = {_players(games[pk]) for pk in left}
    left |= {game.pk for game, change in pairs if game.status == Game.Status.DELETED and _players(game) in players_left}

    events, members = Event.objects.in_bulk(), set(Member.objects.values_list("pk", flat=True))
    names = []
    for game, change in pairs:
        if game.pk not in left:
            earlier = _as_before(game, change, events, members)
            taken.ids.add(game.pk)
            taken.restored.append(earlier)
            plan.reversed_changes.add(change.pk)
            if game.pk in written_by_import:
                plan.take(Revision, [written_by_import[game.pk]])
            names.append(_("%(game)s: %(result)s.") % {"game": _named(earlier), "result": earlier.get_result_display()})
    moving_out = [game.pk for game in taken.restored if game.event_id != games[game.pk].event_id]
    plan.disregard("ratings.Game.event", moving_out)
    if names:
        plan.put_back.append(UndoLine(_count_of_pairings(len(names)), names))
    if left:
        words = _("%(game)s: it has been changed again since.")
        plan.staying.append(
            UndoLine(_count_of_pairings(len(left)), [words % {"game": _named(games[pk])} for pk in sorted(left)])
        )


def _is_as_imported(game: Game, change: ImportChange) -> bool:
    facts = {name: value for name, value in change.after.items() if name != "colours_reversed"}
    return all(getattr(game, name) == value for name, value in values_in(Game, facts).items())


def _as_before(game: Game, change: ImportChange, events: dict[int, Event], members: set[int]) -> Game:
    earlier = copy(game)
    for name, value in values_in(Game, change.before).items():
        setattr(earlier, name, value)
    if change.after.get("colours_reversed") and game.black:
        earlier.white, earlier.black = game.black, game.white
    # Its event may have been deleted since, and whoever reported it merged into another record.
    earlier.event = events.get(earlier.event_id or 0)
    if earlier.reported_by_id not in members:
        earlier.reported_by = None
    return earlier


def _players(game: Game) -> frozenset[int | None]:
    return frozenset((game.white_id, game.black_id))


def _named(game: Game) -> str:
    return _("%(players)s, %(day)s") % {"players": game, "day": day_name(game.played_on)}


def _count_of_games(count: int) -> str:
    return ngettext("%(count)s game", "%(count)s games", count) % {"count": count}


def _count_of_pairings(count: int) -> str:
    # Translators: a pairing is a chess game that has been arranged, and has no result yet.
    words = ngettext("%(count)s pairing or reported game", "%(count)s pairings and reported games", count)
    return words % {"count": count}
