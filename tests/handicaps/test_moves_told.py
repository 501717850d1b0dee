"""A member is told that their handicap moved, and why, and only when it did."""

from decimal import Decimal

import pytest
from django.utils import timezone

from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.member_data.details import save_details
from clubhouse.models import Import, Notice, Tee
from clubhouse.services import upkeep
from clubhouse.undo.undoing import undo_import
from clubhouse.wording.dates import day_name
from handicaps.models import Round, Standing
from handicaps.models.causes import Cause, CauseKind
from handicaps.services import adjustments, arrivals, corrections, policies, rounds, standings
from handicaps.services.notices import HANDICAP_MOVED
from handicaps.systems.policies import parse_policy
from handicaps.working.causes import cause_in_words
from tests import build, pages
from tests.build import days_ago
from tests.matches import days


def told(member, **filters):
    notices = Notice.objects.filter(member=member, kind=HANDICAP_MOVED.name, **filters)
    return [(words.title, words.detail) for words in map(HANDICAP_MOVED.words, notices)]


@pytest.fixture
def best(cast):
    """Ann's best round of three, which gives her 18.0."""
    *_, played = build.post_daily(cast.ann, cast.white, [96, 94, 92])
    Notice.objects.all().delete()
    return played


def post_for_her(cast, best):
    rounds.post_round(draft=build.draft(cast.ann, cast.white, 82, ago=1), by=cast.carol)


def correct_for_her(cast, best):
    rounds.correct_round(round_id=best.pk, draft=build.draft(cast.ann, cast.white, 90), by=cast.carol)


def adjust(cast, best):
    build.decision(cast.carol, "adjust", "-1", member=cast.ann)


def give_a_pcc(cast, best):
    return build.decision(cast.carol, "pcc", "2", course=cast.white.course)


def withdraw_a_pcc(cast, best):
    decision = give_a_pcc(cast, best)
    upkeep.recalculate(stale_only=True)
    Notice.objects.all().delete()
    adjustments.reverse(adjustment_id=decision.pk, by=cast.carol, reason="The wrong day")


def correct_the_tee(cast, best):
    Tee.objects.filter(pk=cast.white.pk).update(rating=Decimal("71.0"))
    tee = Tee.objects.get(pk=cast.white.pk)
    seen = corrections.plan_correction(tee, days_ago(9)).fingerprint
    corrections.apply_correction(tee=tee, since=days_ago(9), fingerprint=seen, by=cast.carol)


def change_the_system(cast, best):
    policies.choose_system(system=parse_policy("classic"))


def merge_her(cast, best):
    build.post(cast.bob, cast.white, 82, ago=9)
    merge_members(kept=cast.ann, gone=cast.bob, by=cast.admin)


CHANGES = [
    (post_for_her, "18.0 to 9.0", "Heath, {day}: A round was added to your record."),
    (correct_for_her, "18.0 to 16.0", "Heath, {day}: A round of yours was corrected."),
    (adjust, "18.0 to 17.0", "{day}: The committee made a decision about your record"),
    (give_a_pcc, "18.0 to 16.0", "Heath, {day}: The committee adjusted a day's scores"),
    (withdraw_a_pcc, "16.0 to 18.0", "Heath, {day}: The committee withdrew an adjustment"),
    (correct_the_tee, "18.0 to 19.0", "Heath, White: The figures of a tee that you played from were corrected."),
    (change_the_system, "18.0 to 19.2", "The club changed its handicap system."),
    (merge_her, "18.0 to 9.0", "The club had two records of you, and merged them."),
]


@pytest.mark.parametrize("later", [False, True], ids=["at once", "worked out later"])
@pytest.mark.parametrize(("change", "figures", "why"), CHANGES, ids=[each[0].__name__ for each in CHANGES])
def test_each_cause(cast, best, monkeypatch, change, figures, why, later):
    if later:
        monkeypatch.setattr(standings, "FEW_ROUNDS", 0)
    change(cast, best)
    assert Standing.objects.get(member=cast.ann).is_being_worked_out == later
    if later:
        assert told(cast.ann) == []
        upkeep.recalculate(stale_only=True)
    [(title, detail)] = told(cast.ann, read_at=None)
    assert title == f"Your handicap moved from {figures}"
    assert detail.startswith(why.format(day=day_name(days_ago(1))))


@pytest.mark.parametrize("kind", CauseKind)
def test_every_cause_has_words(kind):
    assert cause_in_words(Cause(kind)).endswith(".")


def test_it_is_on_the_members_list_and_leads_to_their_record(cast, best, signed_in):
    give_a_pcc(cast, best)
    assert "Your handicap moved from 18.0 to 16.0" in pages.text(signed_in(cast.ann).get("/notices/"))
    assert HANDICAP_MOVED.words(Notice.objects.get()).address == f"/members/{cast.ann.pk}/handicap/"


def test_a_starting_handicap_and_losing_a_handicap(cast, best):
    cast.bob.starting_handicap = Decimal("-1.5")
    save_details(member=cast.bob, fields=["starting_handicap"])
    rounds.delete_round(round_id=best.pk, by=cast.carol)
    assert [title for title, _detail in told(cast.bob) + told(cast.ann)] == [
        "You now have a handicap of +1.5",
        "Your handicap was 18.0, and you now have none",
    ]


def test_todays_round_says_when_the_figure_applies(cast, best):
    rounds.post_round(draft=build.draft(cast.ann, cast.white, 82, ago=0), by=cast.carol)
    [(_title, detail)] = told(cast.ann)
    assert detail.endswith(f"You play off it from {day_name(days_ago(-1))}.")


def test_nothing_is_told_if_the_figure_stays(cast, best):
    build.decision(cast.carol, "pcc", "1", ago=3, course=cast.white.course)
    assert told(cast.ann) == []


def test_the_same_move_is_told_again_after_they_put_it_back_themselves(cast, best):
    rounds.delete_round(round_id=best.pk, by=cast.carol)
    Notice.objects.update(read_at=timezone.now())
    rounds.restore_round(round_id=best.pk, by=cast.ann)
    rounds.delete_round(round_id=best.pk, by=cast.carol)
    assert [title for title, _detail in told(cast.ann, read_at=None)] == [
        "Your handicap was 18.0, and you now have none"
    ]


def test_ones_own_round_is_already_read_and_hides_no_other_news(cast, best):
    give_a_pcc(cast, best)
    build.post(cast.ann, cast.white, 82, ago=0)
    assert [title for title, _detail in told(cast.ann, read_at=None)] == ["Your handicap moved from 18.0 to 16.0"]
    assert [title for title, _detail in told(cast.ann, read_at__isnull=False, by_email=False)] == [
        "Your handicap moved from 16.0 to 9.0"
    ]


def test_unread_moves_are_told_as_one_or_cancel_out(cast, best):
    decision = give_a_pcc(cast, best)
    adjustments.reverse(adjustment_id=decision.pk, by=cast.carol, reason="The wrong day")
    assert told(cast.ann) == []
    give_a_pcc(cast, best)
    adjust(cast, best)
    [(title, detail)] = told(cast.ann)
    assert (title, len(detail.splitlines())) == ("Your handicap moved from 18.0 to 15.0", 2)


def test_a_figure_that_lasts_only_within_one_save_is_no_news(cast, best):
    keep = arrivals.SameRoundAnswer(arrivals.SameRoundChoice.KEEP_STORED, best.pk)
    arrivals.log_round(draft=build.draft(cast.ann, cast.white, 92), by=cast.ann, answer=keep)
    assert (Round.with_deleted.count(), told(cast.ann)) == (4, [])


@pytest.mark.parametrize("few_rounds", [0, 100], ids=["worked out later", "at once"])
def test_imports_their_undoing_and_recalculating_tell_nobody(cast, best, monkeypatch, few_rounds):
    build.post(cast.bob, cast.white, 90)
    monkeypatch.setattr(standings, "FEW_ROUNDS", few_rounds)
    build.load("members", "name,starting_handicap\nBob Young,20.0\n")
    build.load("rounds", f"member,date,course,tee,gross\nAnn Lee,{days_ago(5)},Heath,White,80\n")
    upkeep.recalculate(stale_only=True)
    assert (build.handicap_of(cast.ann), build.handicap_of(cast.bob)) == ("7.0", "20.0")
    for record in Import.objects.order_by("-pk"):
        undo_import(import_id=record.pk, by=cast.admin)
    upkeep.recalculate(stale_only=True)
    Standing.objects.update(handicap=1)
    upkeep.recalculate()
    assert (build.handicap_of(cast.ann), build.handicap_of(cast.bob), Notice.objects.count()) == ("18.0", None, 0)


def test_whatever_finishes_the_work_tells_what_is_owed(cast, best, monkeypatch):
    monkeypatch.setattr(standings, "FEW_ROUNDS", 0)
    give_a_pcc(cast, best)
    upkeep.recalculate()
    assert [title for title, _detail in told(cast.ann)] == ["Your handicap moved from 18.0 to 16.0"]


def test_a_competition_that_was_named_after_somebody_anonymised(cast, best):
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob])
    competition.name = "The Bob Young Cup"
    competition.save()
    Round.objects.filter(pk=best.pk).update(total=90)
    standings.records_changed({cast.ann.pk: best.played_on}, Cause(CauseKind.COMPETITION, competition.name))
    assert "The Bob Young Cup: A competition was closed" in told(cast.ann)[0][1]
    anonymise_member(member=cast.bob, by=cast.admin)
    assert told(cast.ann)[0][1].startswith("A competition was closed")
