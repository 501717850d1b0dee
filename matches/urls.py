from django.urls import URLPattern, URLResolver, include, path

from matches.views import access, disputes, live, options, partners, reading, scoring, setup, storing
from matches.views.competition import access as board_access
from matches.views.competition import (
    board,
    desk,
    entries,
    groups,
    messages,
    own_entry,
    paper,
    planning,
    player_cards,
    regrouping,
    scores_to_post,
    start_sheet,
)
from matches.views.competition import reading as competitions

one_round = [
    path("", planning.round_page, name="competition-round"),
    path("draw/", groups.draw, name="draw"),
    path("groups/", groups.by_hand, name="groups"),
    path("groups/move/", regrouping.regroup, name="regroup"),
    path("groups/<int:number>/", paper.paper, name="paper-card"),
    path("cards/", groups.print_cards, name="print-cards"),
]

one_competition: list[URLPattern | URLResolver] = [
    path("", board.board, name="competition"),
    path("live/", board.live, name="competition-live"),
    path("tv/", board.television, name="television"),
    path("players/<int:number>/", player_cards.player_card, name="competition-player"),
    path("players/<int:number>/live/", player_cards.live, name="competition-player-live"),
    path("start-sheet/", start_sheet.start_sheet, name="start-sheet"),
    path("prizes/", competitions.prizes, name="prizes"),
    path("enter/", entries.enter, name="enter"),
    path("my-entry/", own_entry.take_out_page, name="take-entry-out"),
    path("my-entry/back/", own_entry.put_back, name="put-entry-back"),
    path("organise/", desk.desk, name="desk"),
    path("progress/", desk.progress, name="progress"),
    path("start/", desk.start, name="start-play"),
    path("close/", desk.close, name="close-competition"),
    path("reopen/", desk.reopen, name="reopen-competition"),
    path("scores-to-post/", scores_to_post.scores_page, name="scores-to-post"),
    path("change/", planning.change, name="change-competition"),
    path("share/", planning.share, name="share-board"),
    path("write/", messages.write, name="write-to-entrants"),
    path("messages/", messages.past_messages, name="competition-messages"),
    path("delete/", planning.delete, name="delete-competition"),
    path("entries/", entries.entry_list, name="entries"),
    path("entries/add/", entries.add_players, name="add-players"),
    path("entries/<int:number>/", entries.entry_page, name="entry"),
    path("entries/<int:number>/take-out/", entries.take_out_page, name="take-player-out"),
    path("rounds/new/", planning.round_page, name="new-competition-round"),
    path("rounds/<int:round_number>/", include(one_round)),
]

one_card = [
    path("", scoring.card_page, name="card"),
    path("live/", live.live, name="card-live"),
    path("scores/", scoring.take_outbox, name="card-scores"),
    path("pick/", disputes.pick, name="pick-score"),
    path("pictures/<int:number>/", scoring.picture, name="card-picture"),
    path("change/", setup.change, name="change-card"),
    path("partners/", partners.partners, name="swap-partners"),
    path("share/", setup.share, name="share-card"),
    path("concede/", setup.concede, name="concede"),
    path("discard/", setup.discard, name="discard-card"),
    path("finish/", storing.finish, name="finish-card"),
    path("reopen/", storing.reopen, name="reopen-card"),
    path("confirm/<int:position>/", storing.confirm, name="confirm-round"),
    path("strokes/", reading.strokes, name="card-strokes"),
    path("print/", reading.printable, name="print-card"),
    path("history/", reading.history, name="card-history"),
]

urlpatterns = [
    path("cards/", reading.card_list, name="cards"),
    path("cards/new/", setup.new_card, name="new-card"),
    path("cards/help/", reading.scoring_help, name="scoring-help"),
    path("cards/rules/", setup.match_rules, name="match-rules"),
    path("handicaps/region/", options.region, name="region"),
    path("handicaps/region/change/", options.change, name="change-options"),
    path("handicaps/region/take-back/", options.take_back, name="take-back-options"),
    path("cards/<int:card_id>/", include(one_card)),
    path("c/<str:key>/", access.follow_link, name="card-link"),
    path("competitions/", competitions.competition_list, name="competitions"),
    path("competitions/new/", planning.new_competition, name="new-competition"),
    path("competitions/<int:competition_id>/", include(one_competition)),
    path("b/<str:key>/", board_access.follow_link, name="board-link"),
]
