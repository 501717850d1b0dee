"""The events and lists that go, and the ratings as they will be."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from django.db.models import Min, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.background.long_work import expect_long_work
from clubhouse.database.bulk import among
from clubhouse.models import Member
from clubhouse.undo.plan import UndoLine, UndoPart
from ratings.models import Change, ErasedGame, Event, Game, Player, RatingList, Revision
from ratings.rules.replay import Reach
from ratings.rules.results import POINTS
from ratings.rules.system import RatedGame
from ratings.services.births import birth_matters
from ratings.services.forecasts import Forecaster, as_figures, ratings_on
from ratings.services.lists import save_starts
from ratings.services.replays import MANY_GAMES, follow_change, lock, reach_of_members
from ratings.services.working_out import Supposed
from ratings.undo.caches import clear_in_turns
from ratings.undo.games import choose_games
from ratings.undo.starts import choose_starts

_RESTORED_FIELDS = ("number", "played_on", "white", "black", "result", "event", "round", "status", "reported_by")


class RatingsUndo(UndoPart):
    models = (Game, ErasedGame, Event, Player, RatingList)

    def choose(self) -> None:
        plan = self.plan
        # The lists are read before their games, so that a game which arrives in between shows as a newer version.
        self.lists = RatingList.objects.in_bulk()
        self.games = choose_games(plan)
        self.starts = choose_starts(plan)
        plan.take_rows(plan.added(ErasedGame))
        self._choose_events()
        self._choose_lists()

    def rehearse(self) -> None:
        """Work out the ratings as they will be. They can also depend on a date of birth that is put back."""
        plan = self.plan
        if len(plan.taken(Game)) > MANY_GAMES:
            expect_long_work()
        born, forecaster = self._births_put_back(), Forecaster(plan.replays, plan.under_lock)
        touched = {*self.games.list_ids(), *self.starts, *born, *plan.taken(RatingList)}
        self.reaches: dict[int, Reach] = {}
        for rating_list in (self.lists[pk] for pk in sorted(touched & self.lists.keys())):
            # The mark that `clear_caches` has put on it since does not make its standings any less right.
            as_first_read = plan.replays.setdefault((RatingList, rating_list.pk), rating_list)
            if rating_list.pk in plan.taken(RatingList):
                plan.before |= as_figures(as_first_read, ratings_on(rating_list.pk))
                continue
            restored = [game for game in self.games.restored if game.rating_list_id == rating_list.pk]
            supposed = Supposed(
                unsaved=[_played(game) for game in restored if game.is_rated],
                without=self.games.numbers_on(rating_list.pk),
                starts=self.starts.get(rating_list.pk, {}),
                born=born.get(rating_list.pk, {}),
            )
            reach = reach_of_members(rating_list, [*supposed.starts, *supposed.born])
            if supposed.without:
                reach |= self._reach_of_games(rating_list, restored)
            self.reaches[rating_list.pk] = reach
            forecast = forecaster.ratings(rating_list, reach, supposed)
            plan.before |= as_figures(as_first_read, forecast.before)
            plan.after |= as_figures(as_first_read, forecast.after)

    def clear_caches(self) -> None:
        """A list or a member that goes takes its `Change` rows with it, and there are two for each game."""
        for list_id in self.plan.taken(RatingList):
            clear_in_turns(list_id, Change.objects.all())
        if members := self.plan.taken(Member):
            for list_id in self.reaches:
                clear_in_turns(list_id, Change.objects.filter(member__in=among(members)))

    def before_deleting(self) -> None:
        self.locked = {pk: lock(pk) for pk in sorted({*self.reaches, *self.plan.taken(RatingList)})}
        Game.objects.bulk_create(
            self.games.restored, update_conflicts=True, unique_fields=["id"], update_fields=_RESTORED_FIELDS
        )
        for list_id, starts in self.starts.items():
            save_starts(self.locked[list_id], starts)
        # Only its history points at a game that has been chosen to go.
        self.plan.delete_unread(Revision)
        self.plan.delete_unread(Game)

    def store_figures(self) -> None:
        for list_id, reach in self.reaches.items():
            follow_change(self.locked[list_id], reach)

    def _choose_events(self) -> None:
        plan = self.plan
        used, going, staying = plan.used_since(Event), [], []
        for event in plan.added(Event).order_by("starts_on", "id"):
            if event.pk in used:
                staying.append(_("%(name)s has other games or entrants.") % {"name": event})
            elif event.organiser_id:
                staying.append(_("%(name)s has been given an organiser.") % {"name": event})
            else:
                going.append(event)
        plan.take(Event, (event.pk for event in going))
        if going:
            plan.removed.append(UndoLine(_count_of_events(len(going)), [event.name for event in going]))
        if staying:
            plan.staying.append(UndoLine(_count_of_events(len(staying)), staying))

    def _choose_lists(self) -> None:
        """An import begins at most one."""
        plan = self.plan
        for rating_list in plan.added(RatingList):
            words = _("the rating list %(name)s") % {"name": rating_list}
            heading = _("The rating list %(name)s") % {"name": rating_list}
            if rating_list.pk in plan.used_since(RatingList):
                reason = _("It has other games, events or starting figures.")
                plan.staying.append(UndoLine(words, [reason], heading=heading))
            else:
                plan.take(RatingList, [rating_list.pk])
                plan.removed.append(UndoLine(words, heading=heading))

    def _births_put_back(self) -> dict[int, dict[int, date | None]]:
        """By list and then by member, where that list's system has a use for the difference."""
        members, found = self.plan.members, defaultdict[int, dict[int, date | None]](dict)
        for player in Player.objects.filter(member__in=members).select_related("rating_list", "member"):
            born = members[player.member_id].born
            if birth_matters(player, player.member.born, born):
                found[player.rating_list_id][player.member_id] = born
        return found

    def _reach_of_games(self, rating_list: RatingList, restored: Sequence[Game]) -> Reach:
        """Everyone, from the first game of the import or of any event that it added to."""
        games = rating_list.games.order_by()
        own = games.filter(Q(imported_in=self.plan.record) | Q(pk__in=[game.pk for game in restored]))
        events = Q(event__in=own.values("event")) | Q(event__in={game.event_id for game in restored})
        days = [rows.aggregate(first=Min("played_on"))["first"] for rows in (own, games.filter(events))]
        return Reach(min(filter(None, [*days, *(game.played_on for game in restored)])), everyone=True)


def _played(game: Game) -> RatedGame:
    assert game.black_id
    event, weight = (game.event.pk, game.event.weight) if game.event else (0, "")
    points = POINTS[game.result][0]
    return RatedGame(
        day=game.played_on,
        round=game.round or 0,
        number=game.number,
        white=game.white_id,
        black=game.black_id,
        score=points,
        event=event,
        weight=weight,
    )


def _count_of_events(count: int) -> str:
    return ngettext("%(count)s new event", "%(count)s new events", count) % {"count": count}
