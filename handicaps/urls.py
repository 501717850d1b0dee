from django.urls import path

from handicaps.views import entry, record, rounds

urlpatterns = [
    path("members/<int:member_id>/handicap/", record.record, name="record"),
    path("members/<int:member_id>/handicap/table/", record.table, name="record-table"),
    path("members/<int:member_id>/rounds/", rounds.round_list, name="member-rounds"),
    path("rounds/new/", entry.enter, name="log-round"),
    path("rounds/new/card/", entry.card, name="entry-card"),
    path("rounds/new/totals/", entry.totals, name="entry-totals"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
    path("rounds/<int:round_id>/edit/", entry.enter, name="edit-round"),
    path("rounds/<int:round_id>/edit/card/", entry.card, name="entry-card"),
    path("rounds/<int:round_id>/edit/totals/", entry.totals, name="entry-totals"),
    path("rounds/<int:round_id>/delete/", rounds.delete, name="delete-round"),
    path("rounds/<int:round_id>/restore/", rounds.restore, name="restore-round"),
]
