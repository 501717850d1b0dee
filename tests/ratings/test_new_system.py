"""A rating system is one definition, registered once. This adds a small one, and uses it as a club would."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from django import forms
from django.contrib.staticfiles import finders
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from clubhouse.errors import Refusal
from ratings.models import Calculation, RatingList
from ratings.rules.arithmetic import expected_score, half_up
from ratings.rules.system import PlayerState, RatingUpdate, System, Weight, games_at_start, sheets_of, worths_at
from ratings.systems.fide import FideDefinition
from ratings.systems.registry import MOST_SYSTEMS, SYSTEMS, SystemDefinition, register
from ratings.working.steps import expectation, k_step
from tests.pages import soup, submit, text, texts
from tests.ratings import club
from tests.ratings.pages import said

CALCULATOR = "/chess/calculator/"
ONE_WIN = "rating=1500&o1=1500&r1=win"


@dataclass(frozen=True, slots=True)
class PlainEloUpdate(RatingUpdate):
    k: int


@dataclass(frozen=True)
class PlainElo(System):
    key = "plain-elo"

    k: int = 24
    newcomer: int = 1000

    def start(self, start):
        return PlayerState(start.rating or self.newcomer, games_at_start(start))

    def provisional(self, state):
        return state.games < 5

    def sheets(self, period, states, earlier):
        return sheets_of(period, lambda player, opponent: states[opponent].rating)

    def update(self, before, meetings, day, weight=Weight.FULL):
        lines = worths_at(self.k, before.rating, meetings, expected_score)
        exact = before.rating + sum(line.worth for line in lines)
        after = before._replace(rating=half_up(exact), games=before.games + len(meetings), day=day.toordinal())
        return PlainEloUpdate(before, after, lines, exact, self.k)


class PlainEloDefinition(SystemDefinition):
    rules = PlainElo
    name = "Plain Elo"
    description = "one K for everyone"
    help = ("Everyone has the same <strong>K</strong>.",)
    own_questions = {"k": forms.IntegerField(label="Your K", min_value=1, required=False)}
    list_settings = ("newcomer_rating",)

    def steps(self, update):
        return [k_step(update.k), expectation(update)]

    def rules_for_list(self, rating_list):
        return PlainElo(newcomer=rating_list.newcomer_rating or 1000)

    def rules_for_calculator(self, given):
        return PlainElo(k=given.own_answers["k"] or 24)


@pytest.fixture
def plain_elo():
    register(PlainEloDefinition())
    yield
    del SYSTEMS[PlainElo.key]


def shown_for(page, system):
    """The names of the fields that the stylesheet leaves in view once this system is chosen."""
    form = soup(page).select_one(".by-system")
    place = form.select_one(f'[name=system][value="{system}"]')["data-place"]
    return {field["name"] for field in form.select(f".asks.for-{place} [name]")}


def test_the_calculator_offers_it_and_asks_its_questions(client, cast, plain_elo):
    page = client.get(f"{CALCULATOR}?system=plain-elo&{ONE_WIN}&k=40")
    assert text(page, "#new-rating") == "1520"
    assert "K is 40" in text(page, "#working")
    assert shown_for(page, "plain-elo") == {"status", "rating", "games", "k"}
    assert "k" not in shown_for(page, "fide")
    assert "Your K" in text(client.get(f"{CALCULATOR}?system=plain-elo&{ONE_WIN}&k=0"), "#problems")


def test_it_is_compared_with_the_others(client, cast, plain_elo):
    page = client.get(f"{CALCULATOR}?system=fide&{ONE_WIN}&k=0&compare=1")
    assert text(page, "#compared h2") == "All the systems"
    assert (texts(page, "#compared a")[-1], texts(page, "#compared strong")[-1]) == ("Plain Elo", "1512")


def test_it_has_its_help(client, cast, plain_elo):
    assert text(client.get("/chess/help/"), "#plain-elo") == "Plain Elo Everyone has the same K."


def test_a_list_is_rated_by_it(cast, signed_in, plain_elo):
    carol = signed_in(cast.carol)
    assert shown_for(carol.get("/chess/lists/new/"), "plain-elo") == {"newcomer_rating"}
    page = submit(carol, "/chess/lists/new/", name="Casual", system="plain-elo", newcomer_rating="1200")
    assert said(page) == "Casual is saved, on Plain Elo."

    game = club.play(RatingList.objects.get(), cast.ann, cast.bob)
    page = carol.get(game.get_absolute_url())
    assert texts(page, ".after") == ["1212", "1188"]
    assert "K is 24" in texts(page, ".steps")[0]
    assert text(signed_in(cast.ann).get(CALCULATOR), "#source") == "Starting from your rating on the Casual list."
    club.assert_equals_a_replay()


def test_it_needs_no_migration(db, plain_elo):
    call_command("makemigrations", "ratings", check=True, dry_run=True, verbosity=0)


def test_the_stylesheet_has_a_place_for_each_system_and_names_none():
    styles = Path(finders.find("styles/chess.css")).read_text()
    places = re.findall(r'\[data-place="(\d+)"\]:checked\)\s+\.asks:not\(\.for-\1\)', styles)
    assert places == [str(place) for place in range(1, MOST_SYSTEMS + 1)]
    assert [key for key in SYSTEMS if re.search(rf"\b{key}\b", styles)] == []


def test_a_key_is_registered_once():
    with pytest.raises(ImproperlyConfigured):
        register(FideDefinition())


def test_a_list_cannot_be_on_an_unknown_system(cast):
    with pytest.raises(Refusal, match="no rating system called plain-elo"):
        club.rating_list("plain-elo")


def test_a_kept_calculation_stores_its_figures_and_an_older_one_still_shows(cast, signed_in):
    ann, summary = signed_in(cast.ann), "1500 to 1510 in 1 game, FIDE"
    ann.post(f"{CALCULATOR}keep/", {"query": f"system=fide&{ONE_WIN}"})
    assert Calculation.objects.get().summary == summary
    Calculation.objects.update(summary="As it was stored")
    assert text(ann.get(CALCULATOR), "#kept th a") == summary
    Calculation.objects.update(figures=None)
    assert text(ann.get(CALCULATOR), "#kept th a") == "As it was stored"
