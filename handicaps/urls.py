from django.urls import path

from handicaps.views import (
    committee,
    entry,
    insight,
    joint_decisions,
    official,
    official_club,
    printouts,
    record,
    review,
    rounds,
    tee_corrections,
)
from handicaps.views.markers import committee as to_check
from handicaps.views.markers import registering, signing
from handicaps.views.markers.settings import marker_rules

urlpatterns = [
    path("members/<int:member_id>/handicap/", record.record, name="record"),
    path("members/<int:member_id>/handicap/table/", record.table, name="record-table"),
    path("members/<int:member_id>/rounds/", rounds.round_list, name="member-rounds"),
    path("members/<int:member_id>/analysis/", insight.analysis, name="analysis"),
    path("members/<int:member_id>/what-do-i-need/", insight.what_do_i_need, name="what-do-i-need"),
    path("members/<int:member_id>/course-handicap/", insight.course_handicap, name="course-handicap"),
    path("members/<int:member_id>/compare/", record.compare, name="compare"),
    path("members/<int:member_id>/decide/", committee.decide, name="decide"),
    path("members/<int:member_id>/official-index/", official.member_indexes, name="member-official-indexes"),
    path(
        "members/<int:member_id>/official-index/<int:index_id>/", official.correct_index, name="correct-official-index"
    ),
    path("handicaps/official/", official_club.official_indexes, name="official-indexes"),
    path("handicaps/official/settings/", official_club.official_settings, name="official-settings"),
    path("handicaps/", printouts.handicap_list, name="handicap-list"),
    path("handicaps/system/", committee.choose_system, name="choose-system"),
    path("handicaps/review/", review.review, name="review"),
    path("handicaps/review/decide/", joint_decisions.decide_for_several, name="decide-for-several"),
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
    path("rounds/<int:round_id>/marker/", signing.name_marker, name="name-marker"),
    path("rounds/<int:round_id>/sign/", signing.sign, name="sign-round"),
    path("m/<str:key>/", signing.follow_link, name="marker-link"),
    path("rounds/register/", registering.register, name="register-round"),
    path("rounds/register/<int:registration_id>/cancel/", registering.cancel, name="cancel-registration"),
    path("decisions/rounds/", to_check.rounds_to_check, name="rounds-to-check"),
    path("decisions/rounds/decided/", to_check.rounds_decided, name="rounds-decided"),
    path("handicaps/markers/", marker_rules, name="marker-rules"),
]
