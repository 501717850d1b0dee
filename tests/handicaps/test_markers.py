"""A marker signs for a round, and it counts as the club sets."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse.errors import Refusal
from clubhouse.models import Tee
from clubhouse.services import upkeep
from handicaps.models import Attestation, DatedOptions, Round
from handicaps.rules.attestation import hold_of
from handicaps.rules.regions import REGION_PRESETS, Region
from handicaps.services import corrections, standings
from handicaps.services.policies import choose_system
from handicaps.services.records import record_of
from handicaps.services.rounds import correct_round, delete_round, restore_round
from handicaps.systems.policies import parse_policy
from tests import build, pages, told
from tests.handicaps import markers
from tests.handicaps.markers import LISTED, NEEDED, OFF

WAITS = "The round does not count until a marker signs for it, or the committee accepts it."


@pytest.fixture
def unsigned(cast):
    """Ann is off 16.0 from before the rule. This 82 would make that 9.0, and Bob is asked to sign it."""
    build.post_daily(cast.ann, cast.white, [90, 90, 90], last=5)
    markers.ask_for(NEEDED)
    played = build.post(cast.ann, cast.white, 82)
    told.all_read()
    markers.name(played, cast.bob)
    return played


def correct(played, score, by=None, **changes):
    draft = build.draft(changes.pop("member", played.member), played.tee, score, **changes)
    correct_round(round_id=played.pk, draft=draft, by=by or played.member)


def said(response):
    return pages.text(response, "[role=status]:not([hidden])")


@pytest.mark.parametrize(
    ("verdict", "signature", "registration", "hold"),
    [
        ("", OFF, OFF, None),
        ("", LISTED, LISTED, None),
        ("", NEEDED, LISTED, "unsigned"),
        ("", NEEDED, NEEDED, "unregistered"),
        ("accepted", NEEDED, NEEDED, None),
        ("dismissed", OFF, OFF, "dismissed"),
    ],
)
def test_what_holds_a_round(verdict, signature, registration, hold):
    assert hold_of(verdict=verdict, lacks_signature=signature, lacks_registration=registration) == hold


def test_a_round_counts_once_its_marker_signs_on_their_own_phone(cast, signed_in, unsigned):
    ann, bob = signed_in(cast.ann), signed_in(cast.bob)
    assert build.handicap_of(cast.ann) == "16.0"
    assert "Not signed" in pages.text(ann.get(f"/members/{cast.ann.pk}/handicap/"))
    assert f"Waiting for Bob Young to sign. {WAITS}" in pages.text(ann.get(unsigned.get_absolute_url()), "#marker")
    assert told.titles(cast.bob) == ["Sign for Ann Lee's round"]
    [item] = pages.soup(bob.get("/")).select("#waiting a")

    assert said(pages.submit(bob, item["href"])) == "Thank you. You have signed for Ann Lee's round."

    assert build.handicap_of(cast.ann) == "9.0"
    assert told.only(cast.ann).title == "Your handicap moved from 16.0 to 9.0"
    assert "Your marker signed for a round, so it now counts." in told.only(cast.ann).detail
    assert told.titles(cast.bob) == pages.texts(bob.get("/"), "#waiting") == []


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (NEEDED, f"The round is posted. Index stays at 16.0. {WAITS}"),
        (LISTED, "The round is posted. Index 16.0 to 9.0. It still needs a marker's signature."),
    ],
)
def test_the_message_after_posting_says_what_the_round_waits_for(cast, signed_in, rule, message):
    build.post_daily(cast.ann, cast.white, [90, 90, 90], last=5)
    markers.ask_for(rule)
    ann = signed_in(cast.ann)
    assert said(pages.submit(ann, "/rounds/new/", method="total", shown=None, score="82")) == message
    assert "Get your round signed" in pages.text(ann.get("/"), "#waiting")


@pytest.mark.parametrize("policy", ["whs", "usga", "classic", "league"])
def test_a_held_round_gives_no_entry_under_any_system_and_still_shows_its_working(cast, signed_in, unsigned, policy):
    nines = [build.post(cast.ann, cast.nine, 40, ago=ago) for ago in (2, 3)]
    choose_system(system=parse_policy(policy))
    state = record_of(cast.ann).record.state
    assert (len(state.entries), state.waiting) == (3, ())
    for played in (unsigned, *nines):
        assert signed_in(cast.bob).get(played.get_absolute_url()).status_code == 200


def test_anyone_signs_by_the_link_with_their_name_and_then_it_shows_nothing(cast, unsigned):
    link, phone = markers.link(unsigned), Client()
    assert "82" in pages.text(phone.get(link), ".figures")
    assert "Give your name." in pages.text(pages.submit(phone, link), "#problems")
    assert "That is the golfer's name." in pages.text(pages.submit(phone, link, name="ann  LEE"), "#problems")
    assert build.handicap_of(cast.ann) == "16.0"

    pages.submit(phone, link, name="Gil Ray")

    assert (build.handicap_of(cast.ann), markers.attestation(unsigned).marker_name) == ("9.0", "Gil Ray")
    assert told.titles(cast.bob) == []
    assert "Ann" not in pages.text(Client().get(link))
    assert phone.get(unsigned.get_absolute_url()).status_code == 302


def test_nobody_is_their_own_marker(cast, signed_in, unsigned):
    ann, seen = signed_in(cast.ann), pages.fields(Client().get(markers.link(unsigned)))["seen"]
    assert ann.post(markers.link(unsigned), {"seen": seen, "name": "Gil Ray"}).status_code == 403
    assert ann.post(f"/rounds/{unsigned.pk}/sign/", {"seen": seen}).status_code == 403
    with pytest.raises(Refusal, match="own marker"):
        markers.name(unsigned, cast.ann)
    assert markers.hold(unsigned) == "unsigned"


ENDINGS = {
    "a week passes": lambda cast, played, client: Attestation.objects.update(key_made_at=timezone.now() - timedelta(7)),
    "it is replaced": lambda cast, played, client: client.post(f"/rounds/{played.pk}/marker/", {"renew": ""}),
    "it is deleted": lambda cast, played, client: delete_round(round_id=played.pk, by=cast.ann),
    "it is moved": lambda cast, played, client: correct(played, 82, by=cast.carol, member=cast.admin),
    "it is dismissed": lambda cast, played, client: markers.decide(cast.carol, "dismissed", played),
    "the marker objects": lambda cast, played, client: markers.sign(played, cast.bob, "It was 92"),
    "the rule is off": lambda cast, played, client: markers.ask_for(OFF),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_link_stops_working(cast, signed_in, unsigned, ending):
    link, phone = markers.link(unsigned), Client()
    form = pages.fields(phone.get(link))
    ENDINGS[ending](cast, unsigned, signed_in(cast.ann))
    assert not pages.texts(phone.post(link, form | {"name": "Gil Ray"}, follow=True), ".figures")
    assert not markers.attestation(unsigned).is_signed


def test_a_page_that_is_signed_stale_is_refused_and_shows_the_new_score(cast, signed_in, unsigned):
    bob, address = signed_in(cast.bob), f"/rounds/{unsigned.pk}/sign/"
    form = pages.fields(bob.get(address))
    correct(unsigned, 79)

    page = bob.post(address, form)

    assert "The scores have changed" in pages.text(page, "#problems")
    assert "79" in pages.text(page, ".figures")
    assert markers.hold(unsigned) == "unsigned"
    bob.post(address, pages.fields(page))
    assert markers.hold(unsigned) is None


@pytest.mark.parametrize("change", [{"score": 83}, {"score": 82, "ago": 2}])
@pytest.mark.parametrize("by", ["ann", "carol"])
def test_a_correction_after_signing_asks_again(cast, unsigned, change, by):
    markers.sign(unsigned, cast.bob)
    old_link = markers.link(unsigned)
    correct(unsigned, by=getattr(cast, by), **change)
    assert (build.handicap_of(cast.ann), told.titles(cast.bob)) == ("16.0", ["Sign for Ann Lee's round"])
    assert markers.link(unsigned) != old_link


def test_putts_a_tee_correction_a_pcc_and_restoring_leave_a_signature_standing(cast, unsigned):
    markers.sign(unsigned, cast.bob)
    correct(unsigned, 82, putts=30)
    Tee.objects.filter(pk=cast.white.pk).update(rating=Decimal(71))
    tee, since = Tee.objects.get(pk=cast.white.pk), build.days_ago(30)
    plan = corrections.plan_correction(tee, since)
    corrections.apply_correction(tee=tee, since=since, fingerprint=plan.fingerprint, by=cast.carol)
    build.decision(cast.carol, "pcc", 2, course=cast.white.course)
    delete_round(round_id=unsigned.pk, by=cast.ann)
    restore_round(round_id=unsigned.pk, by=cast.ann)
    assert markers.attestation(unsigned).is_signed
    # 82 - 71 - 2 is 9.0. That is 8.0 below 17.0, so an exceptional score takes off 1, and four scores 1 more.
    assert build.handicap_of(cast.ann) == "7.0"


def test_a_marker_says_that_it_is_not_right(cast, signed_in, unsigned):
    bob, address = signed_in(cast.bob), f"/rounds/{unsigned.pk}/sign/"
    assert "Say what is wrong" in pages.text(pages.submit(bob, address, not_right=""), "#problems")
    assert "or clear it to sign" in pages.text(pages.submit(bob, address, comment="It was 84"), "#problems")

    pages.submit(bob, address, not_right="", comment="It was 84")

    assert told.titles(cast.ann) == ["Bob Young says that your round is not right"]
    assert "It was 84" in pages.text(signed_in(cast.carol).get("/decisions/rounds/"), "#rounds")
    assert "It was 84" not in pages.text(signed_in(build.member("Eve Hart")).get(unsigned.get_absolute_url()))
    with pytest.raises(Refusal, match="Correct them, or ask the committee"):
        markers.name(unsigned, cast.carol)
    correct(unsigned, 84)
    assert (told.titles(cast.ann), told.titles(cast.bob)) == ([], ["Sign for Ann Lee's round"])


def test_only_the_marker_who_is_named_now_is_asked_and_only_while_the_round_is_there(cast, signed_in, unsigned):
    page = pages.submit(signed_in(cast.ann), f"/rounds/{unsigned.pk}/marker/", marker_name="Carol Diaz")
    assert said(page) == "Carol Diaz is asked to sign."
    assert (told.unread(), told.titles(cast.carol)) == (1, ["Sign for Ann Lee's round"])
    delete_round(round_id=unsigned.pk, by=cast.ann)
    assert told.unread() == 0
    restore_round(round_id=unsigned.pk, by=cast.ann)
    assert (told.titles(cast.carol), markers.hold(unsigned)) == (["Sign for Ann Lee's round"], "unsigned")


def test_the_committee_decides_for_several_at_once_after_a_preview_and_can_take_it_back(cast, signed_in, unsigned):
    carol, other = signed_in(cast.carol), build.post(cast.bob, cast.white, 99)
    answers = {"rounds": [markers.tick(unsigned), markers.tick(other)], "verdict": "accepted", "reason": "Cards seen"}
    assert "2 rounds to check" in pages.text(carol.get("/"), "#waiting")

    preview = carol.post("/decisions/rounds/", answers | {"step": "preview"})
    assert "Ann Lee 16.0 9.0" in pages.text(preview, "#forecast").replace("→ ", "")
    assert len(pages.soup(preview).select("[name=rounds]")) == 2
    assert markers.hold(unsigned) == "unsigned"

    assert "1 handicap moved: Ann Lee 16.0 to 9.0." in said(carol.post("/decisions/rounds/", answers, follow=True))
    assert told.titles(cast.ann) == ["The committee accepted your round", "Your handicap moved from 16.0 to 9.0"]
    assert told.titles(cast.bob) == ["The committee accepted your round"]

    pages.submit(carol, "/decisions/rounds/decided/", rounds=markers.tick(unsigned), reason="Wrong card")
    assert (build.handicap_of(cast.ann), told.titles(cast.ann)) == ("16.0", [])


def test_the_committee_decides_only_on_what_it_saw_and_not_on_its_own(cast, signed_in, unsigned):
    own = build.post(cast.carol, cast.white, 80)
    listed = markers.tick(unsigned)
    correct(unsigned, 70)
    for ticks, problem in (
        ([listed], "since the list was drawn"),
        ([markers.tick(unsigned), markers.tick(own)], "your own"),
        ([], "Tick"),
    ):
        page = pages.submit(
            signed_in(cast.carol), "/decisions/rounds/", rounds=ticks, verdict="accepted", reason="Seen"
        )
        assert problem in pages.text(page, "#problems")
        assert pages.fields(page)["reason"] == "Seen"
    assert not Attestation.objects.exclude(verdict="")


def test_an_acceptance_lapses_when_the_golfer_corrects_the_round_but_a_dismissal_stands(cast, unsigned):
    markers.decide(cast.carol, "accepted", unsigned)
    correct(unsigned, 83, by=cast.carol)
    assert markers.hold(unsigned) is None
    correct(unsigned, 81)
    assert markers.hold(unsigned) == "unsigned"
    markers.decide(cast.carol, "dismissed", unsigned)
    correct(unsigned, 84)
    markers.ask_for(OFF)
    assert markers.hold(unsigned) == "dismissed"


def test_switching_off_is_previewed_and_switching_on_again_takes_nothing_back(cast, signed_in, unsigned):
    admin = signed_in(cast.admin)
    preview = pages.submit(admin, "/handicaps/markers/", marker="0", step="preview")
    assert "1 round that is waiting would count" in pages.text(preview, "#proposal")
    assert "1 handicap would move" in pages.text(preview, "#forecast")
    assert build.handicap_of(cast.ann) == "16.0"

    assert "Ann Lee 16.0 to 9.0" in said(admin.post("/handicaps/markers/", pages.fields(preview), follow=True))
    assert "The club eased" in told.only(cast.ann).detail
    assert told.titles(cast.bob) == []

    markers.ask_for(LISTED)
    listed = build.post(cast.bob, cast.white, 90)
    markers.ask_for(NEEDED)
    correct(unsigned, 83)
    assert (markers.hold(unsigned), markers.hold(listed)) == (None, None)
    assert [each.round for each in Attestation.objects.outstanding()] == [listed]


def test_a_signature_makes_a_replay_that_began_before_it_stale(cast, unsigned):
    before = standings.fingerprints([cast.ann.pk])
    markers.sign(unsigned, cast.bob)
    assert standings.fingerprints([cast.ann.pk]) != before


def test_recalculate_rebuilds_holds(cast, unsigned):
    Round.objects.update(hold=None)
    upkeep.recalculate()
    assert (markers.hold(unsigned), build.handicap_of(cast.ann)) == ("unsigned", "16.0")


def queries(client, address):
    with CaptureQueriesContext(connection) as captured:
        client.get(address)
    return [each["sql"] for each in captured]


def test_a_club_without_markers_makes_no_query_for_them(cast, signed_in):
    played, carol = build.post(cast.carol, cast.white, 90), signed_in(cast.carol)
    for address in ("/", f"/members/{cast.carol.pk}/handicap/", played.get_absolute_url()):
        made = " ".join(queries(carol, address))
        assert 'FROM "handicaps_attestation' not in made
        assert 'FROM "handicaps_registration' not in made


def test_the_lists_make_as_many_queries_for_many_rounds_as_for_one(cast, signed_in, unsigned):
    visits = [
        (signed_in(cast.carol), "/decisions/rounds/"),
        (signed_in(cast.bob), "/"),
        (signed_in(cast.bob), "/notices/"),
    ]
    few = [len(queries(*visit)) for visit in visits]
    for played in build.post_daily(cast.admin, cast.white, [90, 91, 92]):
        markers.name(played, cast.bob)
    assert [len(queries(*visit)) for visit in visits] == few


def test_the_settings_page_says_what_is_usual_in_the_region_and_chooses_nothing(cast, signed_in):
    DatedOptions.objects.create(starts_on=build.days_ago(9), options=REGION_PRESETS[Region.GBI])
    admin = signed_in(cast.admin)
    page = admin.get("/handicaps/markers/")
    assert "usually registered first and signed by a marker" in pages.text(page)
    assert (pages.fields(page)["marker"], pages.fields(page)["registration"]) == ("0", "0")
    assert "No marker is needed. Rounds are not registered." in pages.text(admin.get("/handicaps/system/"))


def test_analysis_leaves_out_a_dismissed_round_and_says_so(cast, signed_in):
    markers.ask_for(NEEDED)
    _waiting, dismissed = build.post_daily(cast.ann, cast.white, [90, 61])
    markers.decide(cast.carol, "dismissed", dismissed)
    page = signed_in(cast.ann).get(f"/members/{cast.ann.pk}/analysis/")
    assert [each.value for each in page.context["analysis"].by_length] == [90]
    assert "1 round that the committee dismissed is left out" in pages.text(page)
