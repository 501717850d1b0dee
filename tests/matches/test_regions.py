"""Choosing a region, changing its options, and the games and pages that follow them."""

from datetime import date
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.urls import reverse

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import anonymise_member
from clubhouse.models import Club, Member
from handicaps.models import DatedOptions, Round
from handicaps.rules.option_text import options_from_text
from handicaps.rules.regions import REGION_PRESETS, Region
from handicaps.services.regions import options_on
from matches.models import Card, MatchRules, Player
from matches.rules.printed_cards import PrintedDetail
from matches.services.access import Scorer
from matches.services.competition import closing
from matches.services.competition.entry_strokes import strokes_on
from matches.services.competition.running import prepare_cards
from matches.services.competition.snapshots import take_snapshot
from matches.services.finishing import finish_card, reopen_card
from matches.services.options import change_options, choose_first_region
from tests import build
from tests.matches import days, games
from tests.pages import fields, submit, text, texts

CHANGE = "/handicaps/region/change/"
AUSTRALIA = REGION_PRESETS[Region.AUSTRALIA]


def said(response):
    return text(response, "p.notice[role=status]")


def change(cast, options, ago=0):
    options = options_from_text(options) if isinstance(options, str) else options
    change_options(options=options, starts_on=build.days_ago(ago), by=cast.admin)


def strokes(card):
    return list(strokes_on(Card.objects.with_players().get(pk=card.pk)).values())


def finish(cast, card):
    finish_card(card_id=card.pk, store_for=range(1, 5), scorer=Scorer(cast.carol))


def played(cast, format="stroke", pairing="singles", **more):
    players = [cast.ann, cast.bob] if pairing == "singles" else [cast.ann, cast.bob, "Gil", "Hal"]
    card = games.start(cast.white, players, format, pairing, handicaps=["30"] * len(players), **more)
    games.score(card, {str(ball): [5] * 18 for ball in range(1, len(players) + 1)})
    return card


class TestSetUp:
    def set_up(self, **answers):
        Club.objects.update_or_create(defaults={"setup_key": "key"})
        password = {"password": build.PASSWORD, "password_again": build.PASSWORD}
        club = {"club_name": "Heath", "name": "Ann Lee", "time_zone": "UTC", "email": "ann@example.org"}
        submit(Client(), "/setup/key/", **club | password | answers)
        assert Member.objects.exists()

    def test_the_region_fills_the_options_for_every_day(self, db):
        self.set_up(region="australia")
        assert options_on(date(1990, 1, 1)) == AUSTRALIA

    @pytest.mark.parametrize(("ticked", "counts"), [("on", True), (None, False)])
    def test_an_earlier_page_still_answers_for_match_play(self, db, ticked, counts):
        self.set_up(region=None, match_play_counts=ticked)
        assert options_on(date(1990, 1, 1)).match_play_counts is counts


class TestAChange:
    def test_it_shows_what_it_moves_and_then_moves_only_that(self, cast, signed_in):
        days.give_handicap(cast.ann, "30.0")
        finished, in_play = played(cast), played(cast)
        finish(cast, finished)
        planned = days.create(cast.carol, cast.white, [cast.ann, ("Gil", "20")], ago=-3)
        [planned_card] = days.draw(planned, cast.carol)
        started = days.create(cast.carol, cast.white, [("Hal", "30")])
        [started_card] = days.draw(started, cast.carol)
        days.score(started, cast.carol, {1: [5]})
        rounds, index = list(Round.objects.values()), build.handicap_of(cast.ann)
        admin = signed_in(cast.admin)

        shown = submit(admin, CHANGE, singles_allowance="80", step="preview")
        assert texts(shown, ".competition-moves tbody tr") == ["Ann Lee 29 24", "Gil 19 16"]
        assert texts(shown, "#members-moves tbody td") == ["29", "24"]
        assert "2 games in play would keep their strokes" in text(shown)
        assert not DatedOptions.objects.exists()

        saved = admin.post(CHANGE, fields(shown), follow=True)
        assert said(saved).endswith("1 planned competition follows the change. 2 games in play keep their strokes.")
        assert [strokes(each) for each in (finished, in_play, started_card)] == [[29, 29], [29, 29], [29]]
        assert (strokes(planned_card), strokes(played(cast))) == ([24, 16], [24, 24])
        assert (list(Round.objects.values()), build.handicap_of(cast.ann)) == (rounds, index)
        assert said(submit(admin, CHANGE, step="preview")).startswith("Nothing changed")

    def test_a_game_goes_by_the_day_that_it_is_played(self, cast):
        change(cast, "singles_allowance=80", ago=2)
        assert [strokes(played(cast, ago=ago))[0] for ago in (3, 2)] == [29, 24]

    def test_a_competition_keeps_its_first_days_options_in_every_round(self, cast):
        competition = days.create(cast.carol, cast.white, [("Gil", "30")], ago=-1)
        days.add_round(competition, cast.carol, cast.white, ago=-2)
        change(cast, "singles_allowance=80", ago=-2)
        assert [strokes(days.draw(competition, cast.carol, number=n)[0]) for n in (1, 2)] == [[29], [29]]

    def test_one_to_come_can_be_taken_back(self, cast, signed_in):
        competition = days.create(cast.carol, cast.white, [("Gil", "30")], ago=-9)
        [card] = days.draw(competition, cast.carol)
        change(cast, "singles_allowance=80", ago=-7)
        admin, address = signed_in(cast.admin), f"/handicaps/region/take-back/?from={build.days_ago(-7)}"
        assert "The options change on" in text(admin.get("/handicaps/system/"))
        assert texts(admin.get(address), ".competition-moves tbody tr") == ["Gil 24 29"]
        assert "is taken back. 1 planned competition follows" in said(submit(admin, address))
        assert (strokes(card), DatedOptions.objects.count()) == ([29], 0)
        assert said(admin.post(address, follow=True)).startswith("Nothing changed")

    def test_one_to_come_can_be_put_off(self, cast, signed_in):
        change(cast, "singles_allowance=80", ago=-7)
        admin, address = signed_in(cast.admin), f"{CHANGE}?from={build.days_ago(-7)}"
        shown = submit(admin, address, starts_on=build.days_ago(-9), step="preview")
        assert "This replaces the change of" in text(shown)
        admin.post(address, fields(shown))
        assert [options_on(build.days_ago(ago)).singles_allowance for ago in (-8, -9)] == [None, 80]

    def test_printed_cards_whose_strokes_move_are_to_be_printed_again(self, cast):
        competition = days.create(cast.carol, cast.white, [("Gil", "30")], ago=-1)
        days.draw(competition, cast.carol)
        prepare_cards(competition_id=competition.pk, number=1, by=cast.carol)
        change(cast, "formula=daily")
        assert [each.changes for each in take_snapshot(competition.pk).reprints] == [(PrintedDetail.STROKES,)]

    def test_one_that_has_started_cannot(self, cast, signed_in):
        change(cast, "rounding=before")
        signed_in(cast.admin).post(f"/handicaps/region/take-back/?from={build.days_ago(0)}")
        assert DatedOptions.objects.count() == 1

    def test_the_preview_says_that_a_later_change_ends_it(self, cast, signed_in):
        change(cast, "rounding=before", ago=-7)
        shown = submit(signed_in(cast.admin), CHANGE, singles_allowance="90", step="preview")
        assert "This would last only until" in text(shown)

    def test_a_regions_options_are_filled_in_and_doubts_marked(self, cast, signed_in):
        admin = signed_in(cast.admin)
        assert "unrounded handicaps (unconfirmed for this region)" in text(admin.get(f"{CHANGE}?region=usa"))
        page = submit(admin, f"{CHANGE}?region=australia")
        assert options_on(build.days_ago(0)) == AUSTRALIA
        assert "Today: Australia" in text(page)
        assert "Australia, with the club's own changes" in text(submit(admin, CHANGE, fourball_allowance="80"))

    def test_the_daily_handicap_never_has_95_per_cent_added_by_default(self, cast, signed_in):
        submit(signed_in(cast.admin), CHANGE, formula="daily")
        assert options_on(build.days_ago(0)).singles_allowance == 100

    @pytest.mark.parametrize(
        ("name", "typed", "message"),
        [
            ("singles_allowance", "101", "from 1 to 100 per cent"),
            ("fourball_allowance", "most", "Four-ball allowance must be a whole number"),
            ("starts_on", "0001-01-01", "The year must be from"),
            ("starts_on", "soon", "Enter a date"),
        ],
    )
    def test_bad_input_is_kept_and_changes_nothing(self, cast, signed_in, name, typed, message):
        page = submit(signed_in(cast.admin), CHANGE, rounding="before", **{name: typed})
        assert message in text(page)
        assert (fields(page)[name], fields(page)["rounding"]) == (typed, "before")
        assert not DatedOptions.objects.exists()


class TestWhatCounts:
    @pytest.mark.parametrize(
        ("options", "format", "pairing", "rounds"),
        [
            ("", "stableford", "betterball", 2),
            ("fourballs_count=no", "stableford", "betterball", 0),
            ("fourballs_count=exceptional", "stableford", "betterball", 0),
            ("fourballs_count=no", "match", "betterball", 0),
            ("fourballs_count=no", "stableford", "additive", 2),
            ("match_play_counts=no", "match", "betterball", 0),
        ],
    )
    def test_a_card_in_play_follows_the_change(self, cast, options, format, pairing, rounds):
        card = played(cast, format, pairing)
        change(cast, options)
        finish(cast, card)
        assert Round.objects.count() == rounds

    def test_a_reopened_card_keeps_its_own(self, cast):
        card = played(cast, "holes")
        finish(cast, card)
        reopen_card(card_id=card.pk, scorer=Scorer(cast.carol))
        change(cast, "match_play_counts=no", ago=5)
        days.send(card, games.edit("1", 0, 6, saw=5))
        finish(cast, card)
        assert Round.objects.get(member=cast.ann).gross == 91

    def test_a_reopened_competition_keeps_its_own(self, cast):
        days.give_handicap(cast.ann, "30.0")
        competition = days.create(cast.carol, cast.white, [cast.ann])
        [card] = days.draw(competition, cast.carol)
        days.score(competition, cast.carol, {1: [5] * 18})
        days.close(competition, cast.carol)
        closing.reopen_competition(competition_id=competition.pk, by=cast.carol)
        change(cast, "singles_allowance=80 fourballs_count=no", ago=5)
        days.add(competition, cast.carol, "Gil")
        assert (strokes(card), days.cards(competition)[0].options_text) == ([29], "")

    def test_organise_does_not_promise_rounds_that_will_not_count(self, cast, signed_in):
        change(cast, "fourballs_count=no")
        competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob], pairing="betterball")
        desk = signed_in(cast.carol).get(reverse("desk", args=[competition.pk]))
        assert "keep rounds of this sort off the handicap records" in text(desk)

    def test_a_script_that_saves_the_older_rule_still_sets_it(self, cast):
        change(cast, "rounding=before", ago=2)
        card = played(cast, "holes")
        MatchRules.objects.update_or_create(defaults={"match_play_counts": False})
        finish(cast, card)
        assert not Round.objects.exists()
        assert options_on(build.days_ago(0)) == options_from_text("rounding=before match_play_counts=no")

    def test_an_upgrade_keeps_the_rule_and_the_matches_that_counted(self, cast):
        counted, waiting = played(cast, "holes"), played(cast, "holes")
        finish(cast, counted)
        MatchRules.objects.bulk_create([MatchRules(match_play_counts=False)])
        upgrade = import_module("matches.migrations.0013_regional_options")
        upgrade._keep_the_rule_for_match_play(apps, SimpleNamespace(connection=connection))
        assert not options_on(date(1990, 1, 1)).match_play_counts
        assert [Card.objects.get(pk=each.pk).options.match_play_counts for each in (counted, waiting)] == [True, False]


class TestAustralia:
    @pytest.fixture(autouse=True)
    def in_australia(self, cast):
        choose_first_region(region=Region.AUSTRALIA)
        for member in (cast.ann, cast.bob):
            days.give_handicap(member, "30.0")

    def test_a_card_keeps_each_players_factor_and_names_the_rule(self, cast, signed_in):
        card = played(cast)
        Member.objects.update(gender="")
        assert strokes(card) == [29, 28]
        page = text(signed_in(cast.ann).get(f"/cards/{card.pk}/strokes/"))
        assert "Australia's Daily Handicap: the standard figure times 0.93, and 1.0483 for women." in page
        assert "(30.0 × 113 ÷ 113 + (72.0 − 72)) × 0.93 × 1.0483 = 29.24…" in page
        assert "The club's allowance for this sort of game is 100%." in page

    def test_a_guests_gender_is_asked_for_or_else_goes_by_the_tee(self, cast, signed_in):
        red = build.tee("Heath", "Red", "72.0", 113, gender="F")
        assert strokes(games.start(red, [cast.carol], handicaps=["30"])) == [29]
        card, ann = games.start(cast.white, [cast.ann, "Gil"], handicaps=["30", "30"]), signed_in(cast.ann)
        assert "This player's gender is not given" in text(ann.get(f"/cards/{card.pk}/strokes/"))
        address = reverse("change-card", args=[card.pk])
        assert "The club's (100%)" in text(ann.get(address))
        assert strokes(card) == [29, 28]
        submit(ann, address, gender_2="F")
        assert strokes(card) == [29, 29]

    def test_a_members_pages_and_a_competition_agree(self, cast, signed_in):
        ann = signed_in(cast.ann)
        assert "29 shots" in text(ann.get("/"), "#shots")
        page = ann.get(f"/members/{cast.ann.pk}/course-handicap/")
        assert texts(page, "#course-handicap, #playing-handicap") == ["29", "29"]
        competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob])
        assert strokes(days.draw(competition, cast.carol)[0]) == [29, 28]
        assert "are 100% for singles" in text(signed_in(cast.carol).get(reverse("new-competition")))

    def test_the_record_keeps_the_full_course_handicap(self, cast):
        build.post(cast.bob, cast.white, [0] * 18)
        assert build.export("rounds")[0]["course_handicap"] == "30"

    def test_a_tee_for_everyone_has_two_tables(self, cast, signed_in):
        def off_30(*flags):
            rows = build.export("course-handicaps", "--tee", str(cast.white.pk), *flags)
            rows = [row for row in rows if row["holes"] == "whole"]
            return {r["gender"]: r["course_handicap"] for r in rows if float(r["lowest"]) <= 30 <= float(r["highest"])}

        assert off_30() == off_30("--region", "australia") == {"M": "28", "F": "29"}
        assert off_30("--region", "gbi") == {"": "30"}
        with pytest.raises(Refusal, match="mars"):
            off_30("--region", "mars")
        table = signed_in(cast.ann).get(f"/courses/tees/{cast.white.pk}/table/?gender=F")
        assert "29.3 to 30.2 29" in texts(table, "tbody tr")

    def test_cards_give_the_same_results_in_a_club_elsewhere(self, cast):
        for format, pairing in (("stroke", "singles"), ("holes", "betterball")):
            finish(cast, played(cast, format, pairing))
        cards, results = build.export_text("cards"), build.export("results")
        DatedOptions.objects.all().delete()
        for card in Card.objects.all():
            card.edits.all().delete()
            card.delete()
        build.load("cards", cards)
        assert (build.export_text("cards"), build.export("results")) == (cards, results)

    @pytest.mark.parametrize(("cell", "expected"), [("", [29]), ("standard", [29]), ("singles_allowance=50", [15])])
    def test_a_file_may_name_the_options(self, cast, cell, expected):
        heading = "match,date,course,tee,format,player,h1,options\n"
        build.load("cards", f"{heading}Cup,{build.days_ago(0)},Heath,White,stroke,Ann Lee,5,{cell}\n")
        card = Card.objects.get()
        assert (strokes(card), card.options == AUSTRALIA) == (expected, not cell)
        with pytest.raises(Refusal, match=r"(?s)2.*options.*rounding=up.*is not an option"):
            build.load("cards", f"{heading}Other,{build.days_ago(0)},Heath,White,stroke,Ann Lee,5,rounding=up\n")

    def test_anonymising_keeps_a_gender_only_where_it_gave_strokes(self, cast):
        daily = played(cast, ago=1)
        change(cast, "")
        played(cast)
        anonymise_member(member=cast.ann, by=cast.admin)
        assert list(Player.objects.filter(member=cast.ann).order_by("card").values_list("gender", flat=True)) == [
            "F",
            "",
        ]
        assert strokes(daily) == [29, 28]
