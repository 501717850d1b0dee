"""Deciding for several members at once, from the review."""

import shutil
from decimal import Decimal

import pytest

from clubhouse.models import Notice
from clubhouse.submissions import receipts
from handicaps.models import Adjustment, OfficialIndex
from handicaps.services import joint_decisions, standings
from handicaps.services.policies import choose_system
from handicaps.services.rounds import add_rounds
from handicaps.systems.policies import parse_policy
from tests import build
from tests.build import days_ago, handicap_of
from tests.pages import fields, submit, text, texts

DECIDE = "/handicaps/review/decide/"


@pytest.fixture
def carol(cast, signed_in):
    """Ann is off 18.0. Bob is off 15.0, where the hard cap holds him."""
    scores = {cast.ann: [92, 94, 96], cast.bob: [82] * 20 + [102] * 20}
    add_rounds([build.draft(who, cast.white, each, 50 - n) for who in scores for n, each in enumerate(scores[who])])
    return signed_in(cast.carol)


def previewed(client, members, **answers):
    ticks = {"member": [member.pk for member in members]}
    form = fields(client.get(DECIDE, ticks)) | ticks | {"reason": "Annual review", "step": "preview"}
    return client.post(DECIDE, form | answers)


def agreed(client, preview, members, address=DECIDE, **more):
    return client.post(address, fields(preview) | {"member": [member.pk for member in members]} | more, follow=True)


def test_each_member_gets_their_own_decision_is_told_and_can_have_it_reversed(cast, carol):
    both = [cast.ann, cast.bob]
    OfficialIndex.objects.create(member=cast.ann, day=days_ago(3), index=Decimal("19.1"))
    preview = previewed(carol, both, amount="-1", **{f"amount_{cast.bob.pk}": "-16,5"})
    assert texts(preview, "#forecast tbody tr:first-child") == [
        "Ann Lee 18.0 17.0 down 1.0",
        "Bob Young 15.0 13.3 down 1.7",
    ]
    assert "official index of 19.1, which this does not change" in texts(preview, ".notes")[0]
    assert not Adjustment.objects.exists()
    assert fields(agreed(carol, preview, both, step="change"))[f"amount_{cast.bob.pk}"] == "-16,5"

    page = agreed(carol, preview, both, f"{DECIDE}?sort=rise")
    assert page.redirect_chain == [("/handicaps/review/?sort=rise", 302)]
    assert text(page, ".notice.success") == (
        "Recorded 2 decisions. 2 handicaps moved: Ann Lee 18.0 to 17.0, Bob Young 15.0 to 13.3. "
        "Those are the club's own figures. 1 of them plays off an official index, which stays as it is."
    )
    assert texts(page, f"#member-{cast.ann.pk} .handicap strong") == ["17.0"]
    assert "lowered by 1.0" in text(page, f"#member-{cast.ann.pk} .decided")
    assert list(Adjustment.objects.values_list("by", "reason")) == [(cast.carol.pk, "Annual review")] * 2
    told = {each.member_id: (each.facts["after"], each.facts["causes"][0]["kind"]) for each in Notice.objects.all()}
    assert told == {cast.ann.pk: ("17.0", "decision"), cast.bob.pk: ("13.3", "decision")}

    submit(carol, f"/decisions/{cast.ann.adjustments.get().pk}/reverse/", reason="On appeal")
    assert [handicap_of(who) for who in both] == ["18.0", "13.3"]


def test_the_preview_says_what_a_cap_holds_and_what_a_reset_frees(cast, carol):
    held = previewed(carol, [cast.bob], amount="0.5")
    assert "Nobody's handicap would move" in text(held, "#proposal")
    assert texts(held, ".caution") == [
        "A cap holds it below 30.5, unless you also reset the low index.",
        "The Rules of Handicapping ask for a change of at least one stroke.",
    ]
    freed = previewed(carol, [cast.bob], action="reset_low", amount="28")
    assert all(words in text(freed, "#forecast") for words in ("15.0 30.0", "10.0 to 28.0", "more than 5.0 above"))
    assert "1 low index moved" in text(agreed(carol, freed, [cast.bob]), ".notice.success")


@pytest.mark.parametrize(
    ("answers", "problems"),
    [
        ({"amount": "-1"}, ["Dave Abbot has no differentials to adjust on that date."]),
        ({"amount": "21"}, ["An adjustment is from -20 to +20, and not 0."]),
        ({}, ["An adjustment is from -20 to +20, and not 0."]),
        ({"amount": "1", "own": "0"}, ["Ann Lee: An adjustment is from -20 to +20, and not 0."]),
        ({"amount": "1", "own": "two"}, ["Ann Lee: 'two' is not a number."]),
        ({"amount": "1", "reason": " "}, ["This field is required."]),
        ({"amount": "1", "date": "1899-01-01"}, ["The year 1899 is before 1900."]),
    ],
)
def test_one_problem_records_nothing_for_anybody(cast, carol, answers, problems):
    answers = {f"amount_{cast.ann.pk}" if name == "own" else name: value for name, value in answers.items()}
    for step in ("preview", ""):
        page = previewed(carol, [cast.ann, cast.bob, cast.admin], step=step, **answers)
        assert texts(page, "#problems li") == problems
        assert fields(page).items() >= answers.items()
    assert not Adjustment.objects.exists()


def test_the_ticks_are_checked(cast, carol):
    for ticks, problem in (([], "at least one"), (range(1, 102), "at most 100"), ([cast.ann.pk, 9999], "merged")):
        assert problem in text(carol.get(DECIDE, {"member": list(ticks)}, follow=True), ".notice.error")


def test_a_repeat_records_nothing_even_after_its_receipt_has_gone(cast, carol):
    both = [cast.ann, cast.bob]
    preview = previewed(carol, both, amount="-1")
    agreed(carol, preview, both)
    shutil.rmtree(receipts.folder())
    assert "already recorded" in text(agreed(carol, preview, both), ".notice.info")
    assert "already recorded" in text(agreed(carol, preview, both, amount="-2"), "#problems")
    assert Adjustment.objects.count() == 2


def test_a_stale_preview_is_shown_again_with_the_new_figures(cast, carol):
    both = [cast.ann, cast.bob]
    preview = previewed(carol, both, amount="-1")
    build.decision(cast.admin, "adjust", -2, ago=0, member=cast.ann)
    again = agreed(carol, preview, both)
    assert "Nothing was recorded" in text(again, ".notice.error")
    assert all(words in text(again, "#forecast") for words in ("Ann Lee 16.0 15.0", "Already decided"))
    assert Adjustment.objects.count() == 1
    agreed(carol, again, both)
    assert handicap_of(cast.ann) == "15.0"


def test_a_round_that_arrives_just_before_the_lock_is_in_the_message(cast, carol, monkeypatch):
    real = joint_decisions.preview_jointly

    def then_a_round(drafts):
        monkeypatch.undo()
        preview = real(drafts)
        build.post(cast.ann, cast.white, 88)
        return preview

    monkeypatch.setattr(joint_decisions, "preview_jointly", then_a_round)
    page = carol.get(previewed(carol, [cast.ann], amount="-1", step="")["Location"])
    assert "Ann Lee 15.0 to 14.0" in text(page, ".notice.success")


@pytest.mark.parametrize("policy", ["usga", "classic", "league"])
def test_other_systems_end_as_previewed_when_worked_out_afterwards(
    cast, carol, policy, monkeypatch, django_capture_on_commit_callbacks
):
    choose_system(system=parse_policy(policy))
    monkeypatch.setattr(standings, "FEW_ROUNDS", 0)
    assert len(texts(carol.get(DECIDE, {"member": cast.bob.pk}), "[name=action]")) == 2
    before, preview = handicap_of(cast.bob), previewed(carol, [cast.bob], amount="-2")
    with django_capture_on_commit_callbacks(execute=True):
        agreed(carol, preview, [cast.bob])
    assert text(preview, "#forecast td strong") == handicap_of(cast.bob) != before
