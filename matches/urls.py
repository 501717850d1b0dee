from django.urls import include, path

from matches.views import access, live, reading, scoring, setup, storing

one_card = [
    path("", scoring.card_page, name="card"),
    path("live/", live.live, name="card-live"),
    path("scores/", scoring.take_outbox, name="card-scores"),
    path("pick/", scoring.pick, name="pick-score"),
    path("pictures/<int:number>/", scoring.picture, name="card-picture"),
    path("change/", setup.change, name="change-card"),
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
    path("cards/<int:card_id>/", include(one_card)),
    path("c/<str:key>/", access.follow_link, name="card-link"),
]
