from django.urls import path

from ratings.views import calculator, events, games, lists, players, rounds

urlpatterns = [
    path("chess/", lists.ratings, name="chess"),
    path("chess/help/", calculator.help_page, name="chess-help"),
    path("chess/calculator/", calculator.calculator, name="chess-calculator"),
    path("chess/calculator/keep/", calculator.keep, name="chess-keep"),
    path("chess/calculator/kept/<int:calculation_id>/remove/", calculator.forget, name="chess-forget"),
    path("chess/lists/new/", lists.settings, name="chess-new-list"),
    path("chess/lists/<int:list_id>/", lists.ratings, name="chess-list"),
    path("chess/lists/<int:list_id>/games/", lists.games, name="chess-games"),
    path("chess/lists/<int:list_id>/events/", lists.events, name="chess-events"),
    path("chess/lists/<int:list_id>/events/new/", events.new, name="chess-new-event"),
    path("chess/lists/<int:list_id>/settings/", lists.settings, name="chess-list-settings"),
    path("chess/lists/<int:list_id>/delete/", lists.delete, name="chess-delete-list"),
    path("chess/lists/<int:list_id>/start/", lists.start, name="chess-start"),
    path("chess/players/<int:member_id>/", players.player, name="chess-player"),
    path("chess/games/new/", games.record, name="chess-record"),
    path("chess/games/waiting/", games.waiting, name="chess-waiting"),
    path("chess/games/<int:game_id>/", games.game, name="chess-game"),
    path("chess/games/<int:game_id>/correct/", games.correct, name="chess-correct"),
    *(
        path(f"chess/games/<int:game_id>/{action}/", games.act, {"action": action}, name=f"chess-{action}")
        for action in ("confirm", "dispute", "delete", "restore")
    ),
    path("chess/events/<int:event_id>/", events.event, name="chess-event"),
    path("chess/events/<int:event_id>/live/", events.live, name="chess-event-live"),
    path("chess/events/<int:event_id>/change/", events.change, name="chess-change-event"),
    path("chess/events/<int:event_id>/rounds/<int:number>/", rounds.round_page, name="chess-round"),
    path("chess/events/<int:event_id>/pair/", rounds.pair, name="chess-pair"),
    path("chess/events/<int:event_id>/withdraw/", events.withdraw, name="chess-withdraw"),
    path("chess/events/<int:event_id>/finish/", events.finish, name="chess-finish"),
    path("chess/events/<int:event_id>/delete/", events.delete, name="chess-delete-event"),
]
