from django.urls import path

from handicaps.views import committee, entry, insight, printouts, record, rounds, tee_corrections

urlpatterns = [
    path("members/<int:member_id>/handicap/", record.record, name="record"),
    path("members/<int:member_id>/handicap/table/", record.table, name="record-table"),
    path("members/<int:member_id>/rounds/", rounds.round_list, name="member-rounds"),
    path("members/<int:member_id>/analysis/", insight.analysis, name="analysis"),
    path("members/<int:member_id>/what-do-i-need/", insight.what_do_i_need, name="what-do-i-need"),
    path("members/<int:member_id>/course-handicap/", insight.course_handicap, name="course-handicap"),
    path("members/<int:member_id>/compare/", record.compare, name="compare"),
    path("members/<int:member_id>/decide/", committee.decide, name="decide"),
    path("handicaps/", printouts.handicap_list, name="handicap-list"),
    path("handicaps/system/", committee.choose_system, name="choose-system"),
    path("decisions/", committee.decisions, name="decisions"),
    path("decisions/pcc/", committee.pcc, name="pcc"),
    path("decisions/<int:adjustment_id>/reverse/", committee.reverse, name="reverse-decision"),
    path("courses/tees/<int:tee_id>/table/", printouts.tee_table, name="tee-table"),
    path("courses/tees/<int:tee_id>/correct/", tee_corrections.correct_tee, name="correct-tee"),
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
