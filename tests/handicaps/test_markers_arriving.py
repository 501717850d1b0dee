"""What the club asks of a round, for each way that it can arrive."""

import io
from zipfile import ZipFile

import pytest

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.member_data.download import write_download
from clubhouse.member_data.merge_preview import preview_merge
from clubhouse.models import Import
from clubhouse.undo.undoing import preview_undo
from handicaps.models import Attestation, AttestationEvent, Registration, Round
from handicaps.services.arrivals import SameRoundAnswer, SameRoundChoice, log_round, put_back
from handicaps.services.intake import Intake
from handicaps.services.rounds import correct_round, delete_round, post_round
from matches.services.access import Scorer
from matches.services.finishing import finish_card, reopen_card
from tests import build, pages, told, undoing
from tests.handicaps import markers
from tests.handicaps.markers import NEEDED
from tests.matches import days, games

FIVES = [5] * 18


def finished(cast, players, by):
    card = games.start(cast.white, players)
    games.score(card, {str(position): FIVES for position in range(1, len(players) + 1)})
    finish_card(card_id=card.pk, store_for=[1, 2, 3], scorer=Scorer(by))
    return card


def rounds_file(*days_ago, more=""):
    rows = [f"Ann Lee,{build.days_ago(ago)},Heath,White,{90 + ago}{more}" for ago in days_ago]
    return "\n".join(["member,date,course,tee,score" + (",attestation,signed_by,not_counted" if more else ""), *rows])


def test_the_committee_accepts_what_it_types_for_others_but_not_its_own(cast):
    markers.ask_for(NEEDED, NEEDED)
    theirs, own = (post_round(draft=build.draft(who, cast.white, 90), by=cast.carol) for who in (cast.ann, cast.carol))
    assert (markers.hold(theirs), markers.hold(own)) == (None, "unsigned")


def test_a_card_asks_the_next_member_on_it_and_asks_again_after_a_correction(cast, signed_in):
    markers.ask_for(NEEDED)
    card = finished(cast, [cast.ann, "Gil", cast.bob], by=cast.carol)
    anns, bobs = Round.objects.order_by("pk")
    assert [markers.attestation(each).marker for each in (anns, bobs)] == [cast.bob, cast.ann]
    assert "does not count until a marker signs" in pages.text(
        signed_in(cast.ann).get(card.get_absolute_url()), "#rounds"
    )

    markers.sign(anns, cast.bob)
    markers.sign(bobs, cast.ann)
    reopen_card(card_id=card.pk, scorer=Scorer(cast.ann))
    games.send(signed_in(cast.ann), card, games.edit(value=4, saw=5), scorer=cast.ann.pk)
    finish_card(card_id=card.pk, store_for=[1, 3], scorer=Scorer(cast.ann))
    assert (markers.hold(anns), markers.hold(bobs)) == ("unsigned", None)


def test_a_card_played_alone_has_nobody_to_ask(cast):
    markers.ask_for(NEEDED)
    finished(cast, [cast.ann], by=cast.ann)
    assert [(each.marker, each.round.hold) for each in Attestation.objects.all()] == [(None, "unsigned")]


def test_a_competitions_round_needs_nothing_and_returns_a_registration(cast):
    markers.ask_for(NEEDED, NEEDED)
    markers.register(cast.ann, cast.white)
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob])
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: FIVES, 2: FIVES})
    days.close(competition, cast.carol)
    assert [each.hold for each in Round.objects.all()] == [None, None]
    assert Registration.objects.get().round == Round.objects.get(member=cast.ann)


@pytest.mark.parametrize(
    ("total", "first", "hold"),
    [(90, "signed", None), (90, "before the rule", None), (91, "signed", "unsigned"), (91, "dismissed", "dismissed")],
)
def test_a_second_record_of_a_round_takes_over_what_was_said_of_those_scores(cast, total, first, hold):
    if first != "before the rule":
        markers.ask_for(NEEDED)
    typed = build.post(cast.ann, cast.white, [*FIVES[1:], 6] if total == 91 else total)
    markers.ask_for(NEEDED)
    if first == "signed":
        markers.sign(typed, cast.bob)
    elif first == "dismissed":
        markers.decide(cast.carol, "dismissed", typed)
    answer = SameRoundAnswer(SameRoundChoice.REPLACE_STORED, typed.pk)
    kept = log_round(draft=build.draft(cast.ann, cast.white, FIVES), by=cast.ann, answer=answer)
    assert [(each, each.hold) for each in Round.objects.all()] == [(kept, hold)]


def test_a_round_that_is_moved_to_its_marker_needs_another(cast):
    markers.ask_for(NEEDED)
    played = build.post(cast.ann, cast.white, 90)
    markers.sign(played, cast.bob)
    correct_round(round_id=played.pk, draft=build.draft(cast.bob, cast.white, 90), by=cast.carol)
    assert (markers.hold(played), markers.attestation(played).marker) == ("unsigned", None)


def test_a_golfers_own_file_is_asked_from_the_day_of_the_rule_and_cannot_sign_for_itself(cast):
    markers.ask_for(NEEDED)
    report = build.load("rounds", rounds_file(3, 2, 0, more=",signed,Gil Ray,"), by=cast.ann)
    assert [each.hold for each in Round.objects.all()] == [None, None, "unsigned"]
    assert "1 round counts only once" in report
    assert build.handicap_of(cast.ann) is None


def test_an_import_returns_a_registration_and_undoing_it_takes_all_back(cast):
    markers.ask_for(markers.LISTED, NEEDED)
    build.post_daily(cast.ann, cast.white, [95, 95], last=5)
    markers.register(cast.ann, cast.white)
    build.load("rounds", rounds_file(0), by=cast.ann)
    played = Round.objects.last()
    assert (played.hold, Registration.objects.get().round, build.handicap_of(cast.ann)) == (None, played, "16.0")
    markers.name(played, cast.bob)

    undoing.undo(Import.objects.get(), cast.ann)

    assert (Round.objects.count(), Attestation.objects.count(), Registration.objects.get().round) == (2, 2, None)
    assert told.unread() == 0


def holes_file(ago=0):
    headings = ",".join(f"h{number}" for number in range(1, 19))
    return f"member,date,course,tee,{headings}\nAnn Lee,{build.days_ago(ago)},Heath,White{',5' * 18}"


def test_undoing_hole_scores_shows_the_handicap_with_the_registered_total_back(cast):
    build.post_daily(cast.ann, cast.white, [95, 95], last=5)
    markers.ask_for(registration=NEEDED)
    markers.register(cast.ann, cast.white)
    total = build.post(cast.ann, cast.white, 90, ago=0)
    build.load("rounds", holes_file(), by=cast.ann)
    assert Round.objects.last().scores == FIVES
    assert not preview_undo(import_id=Import.objects.get().pk, by=cast.ann).moves
    undoing.undo(Import.objects.get(), cast.ann)
    assert (markers.hold(total), build.handicap_of(cast.ann)) == (None, "16.0")


def test_an_imported_round_takes_a_registration_from_one_that_needs_none(cast):
    markers.ask_for(registration=NEEDED)
    markers.register(cast.ann, cast.white)
    build.load("rounds", f"member,date,course,tee,score\nAnn Lee,{build.days_ago(0)},Heath,White,120", by=cast.carol)
    build.load("rounds", rounds_file(0), by=cast.ann)
    played = Round.objects.get(total=90)
    assert (played.hold, Registration.objects.get().round) == (None, played)


def test_a_golfers_file_is_not_stored_under_rules_that_have_just_changed(cast, monkeypatch):
    markers.ask_for(NEEDED)
    prepare = Intake.prepare
    monkeypatch.setattr(Intake, "prepare", lambda intake: (prepare(intake), markers.ask_for(markers.OFF)))
    with pytest.raises(Refusal, match="rules for casual rounds changed"):
        build.load("rounds", rounds_file(0), by=cast.ann)
    assert not Round.objects.exists()


@pytest.mark.parametrize(
    ("more", "hold"), [("", "unsigned"), (",signed,Gil Ray,", "unsigned"), (",unsigned,,dismissed", "dismissed")]
)
def test_a_committee_members_file_of_only_their_own_rounds_is_a_golfers_file(cast, more, hold):
    markers.ask_for(NEEDED)
    build.load("rounds", rounds_file(0, more=more).replace("Ann Lee", "Carol Diaz"), by=cast.carol)
    assert Round.objects.get().hold == hold


@pytest.mark.parametrize("way", ["the committee's file", "typed with the rule off", "a card with the rule off"])
def test_a_dismissed_round_stays_so_when_it_comes_again_with_nothing_asked(cast, way):
    build.post_daily(cast.ann, cast.white, [95, 95], last=5)
    markers.ask_for(NEEDED)
    total = build.post(cast.ann, cast.white, 90, ago=0)
    markers.decide(cast.carol, "dismissed", total)
    markers.ask_for(markers.OFF)
    if way == "the committee's file":
        build.load("rounds", holes_file(), by=cast.carol)
    elif way == "typed with the rule off":
        answer = SameRoundAnswer(SameRoundChoice.REPLACE_STORED, total.pk)
        log_round(draft=build.draft(cast.ann, cast.white, FIVES, ago=0), by=cast.ann, answer=answer)
    else:
        finished(cast, [cast.ann], by=cast.ann)
    kept = Round.objects.get(played_on=total.played_on)
    assert (kept.scores, kept.hold, build.handicap_of(cast.ann)) == (FIVES, "dismissed", None)
    markers.decide(cast.carol, "", kept)
    assert build.handicap_of(cast.ann) == "16.0"


def test_a_competitions_round_counts_though_a_typed_copy_was_dismissed(cast):
    markers.ask_for(NEEDED)
    markers.decide(cast.carol, "dismissed", build.post(cast.ann, cast.white, 90, ago=0))
    competition = days.create(cast.carol, cast.white, [cast.ann])
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: FIVES})
    days.close(competition, cast.carol)
    assert [(each.scores, each.hold) for each in Round.objects.all()] == [(FIVES, None)]


@pytest.mark.parametrize(("again", "expected"), [(90, ("dismissed", True)), (91, (None, False))])
def test_deleting_a_round_and_posting_it_afresh_does_not_get_round_what_was_said(cast, again, expected):
    markers.ask_for(markers.LISTED)
    first = build.post(cast.ann, cast.white, 90)
    markers.sign(first, cast.bob, "It was 91")
    markers.decide(cast.carol, "dismissed", first)
    delete_round(round_id=first.pk, by=cast.ann)
    second = log_round(draft=build.draft(cast.ann, cast.white, again), by=cast.ann)
    assert (markers.hold(second), markers.attestation(second).is_objected_to) == expected


def test_one_signature_does_not_serve_for_two_rounds(cast):
    markers.ask_for(NEEDED)
    first = build.post(cast.ann, cast.white, 90)
    markers.sign(first, cast.bob)
    answer = SameRoundAnswer(SameRoundChoice.REPLACE_STORED, first.pk)
    second = log_round(draft=build.draft(cast.ann, cast.white, FIVES), by=cast.ann, answer=answer)
    put_back(round_id=first.pk, by=cast.ann, answer=SameRoundAnswer(SameRoundChoice.ANOTHER_ROUND, second.pk))
    assert (markers.hold(first), markers.hold(second)) == ("unsigned", None)


def test_changing_a_most_likely_score_asks_again(cast):
    markers.ask_for(NEEDED)
    first, second = (
        build.draft(cast.ann, cast.white, [0, *FIVES[1:]], likely_scores=[likely, *[None] * 17]) for likely in (6, 5)
    )
    played = post_round(draft=first, by=cast.ann)
    markers.sign(played, cast.bob)
    correct_round(round_id=played.pk, draft=second, by=cast.ann)
    assert markers.hold(played) == "unsigned"


def test_the_committees_file_is_history(cast):
    markers.ask_for(NEEDED, NEEDED)
    build.load("rounds", rounds_file(2, 1, 0), by=cast.carol)
    assert (Attestation.objects.count(), build.handicap_of(cast.ann)) == (0, "16.0")


def test_another_programs_attestation_column_is_passed_over(cast):
    assert "1 added" in build.load(
        "rounds", f"member,date,rating,score,attestation\nAnn Lee,{build.days_ago(1)},72,90,Yes"
    )


def test_an_export_says_why_a_round_does_not_count_and_imports_the_same(cast):
    build.post_daily(cast.ann, cast.white, [90, 90, 90], last=9)
    markers.ask_for(NEEDED, NEEDED)
    signed, _unsigned, refused, accepted, dismissed, _today = build.post_daily(
        cast.ann, cast.white, [88, 70, 71, 89, 72, 73], last=0
    )
    markers.sign(signed, cast.bob)
    markers.sign(refused, "Gil Ray", "No")
    markers.decide(cast.carol, "accepted", accepted)
    markers.decide(cast.carol, "dismissed", dismissed)
    assert [
        (row["attestation"], row["signed_by"], row["not_counted"], row["differential"])
        for row in build.export("rounds")[2:]
    ] == [
        ("", "", "", "18.0"),
        ("signed", "Bob Young", "", "16.0"),
        ("unsigned", "", "unsigned", ""),
        ("not_right", "", "unsigned", ""),
        ("accepted", "", "", "17.0"),
        ("unsigned", "", "dismissed", ""),
        ("unsigned", "", "unregistered", ""),
    ]
    exported = build.export_text("rounds")
    Round.objects.all().delete()
    build.load("rounds", exported)
    assert build.export_text("rounds") == exported
    assert build.handicap_of(cast.ann) == "16.0"


@pytest.mark.parametrize(
    ("cells", "problem"),
    [(",maybe,,", "attestation.*not one of"), (",signed,Gil,unsigned", "not_counted.*cannot also be")],
)
def test_a_file_that_makes_no_sense_of_them_is_refused(cast, cells, problem):
    with pytest.raises(Refusal, match=problem):
        build.load("rounds", rounds_file(1, more=cells))
    assert not Round.objects.exists()


def test_merging_a_golfer_with_their_marker_takes_the_signature_away_as_previewed(cast):
    build.post_daily(cast.ann, cast.white, [90, 90, 90], last=5)
    markers.ask_for(NEEDED)
    twin = build.member("Annie Lee")
    played, others = build.post(cast.ann, cast.white, 82), build.post(cast.bob, cast.white, 95)
    markers.sign(played, twin)
    markers.sign(others, twin)
    preview = preview_merge(kept=cast.ann, gone=twin, by=cast.admin)
    assert [move.after.shown for move in preview.moves] == ["16.0"]

    merge_members(kept=cast.ann, gone=twin, by=cast.admin, seen=preview.digest)

    assert (markers.hold(played), build.handicap_of(cast.ann)) == ("unsigned", "16.0")
    assert (markers.hold(others), markers.attestation(others).marker) == (None, cast.ann)


def test_a_merge_keeps_the_signature_of_a_round_that_is_on_both_records_as_previewed(cast):
    build.post_daily(cast.ann, cast.white, [95, 95, 95], last=5)
    markers.ask_for(NEEDED)
    twin = build.member("Annie Lee")
    kept = build.post(cast.ann, cast.white, FIVES)
    markers.sign(build.post(twin, cast.white, 90), cast.bob)
    assert [move.after.shown for move in preview_merge(kept=cast.ann, gone=twin, by=cast.admin).moves] == ["17.0"]
    merge_members(kept=cast.ann, gone=twin, by=cast.admin)
    assert (markers.attestation(kept).marker, build.handicap_of(cast.ann)) == (cast.bob, "17.0")


def test_anonymising_keeps_signatures_and_erases_what_was_said(cast):
    markers.ask_for(NEEDED)
    signed, waiting, refused = build.post_daily(cast.ann, cast.white, [90, 91, 92])
    bobs = build.post(cast.bob, cast.white, 80)
    markers.sign(signed, cast.bob)
    markers.name(waiting, cast.bob)
    markers.sign(refused, cast.bob, "I saw her move it")
    markers.decide(cast.carol, "dismissed", bobs, reason="He was ill")

    anonymise_member(member=cast.bob, by=cast.admin)

    assert (markers.hold(signed), markers.attestation(waiting).marker, markers.hold(bobs)) == (None, None, "dismissed")
    assert set(Attestation.objects.values_list("comment", "reason")) == {("", "")}
    assert set(AttestationEvent.objects.values_list("note", flat=True)) == {""}


def test_a_members_download_has_their_signatures_and_registrations_but_no_link(cast):
    markers.ask_for(NEEDED, NEEDED)
    markers.register(cast.ann, cast.white)
    played = build.post(cast.ann, cast.white, 90, ago=0)
    markers.sign(played, "Gil Ray")
    write_download(cast.ann, out := io.BytesIO())
    files = ZipFile(out)
    assert b"Heath" in files.read("registered-rounds.csv")
    assert b"Gil Ray" in files.read("markers-of-rounds.csv")
    assert markers.attestation(played).key.encode() not in files.read("markers-of-rounds.csv")
