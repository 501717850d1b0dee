"""A handicap system is one definition. This adds a very small one, and uses it as a club would."""

from dataclasses import dataclass, replace
from fractions import Fraction
from types import SimpleNamespace

import pytest

from clubhouse.errors import Refusal
from clubhouse.wording.steps import Step
from handicaps.rules.arithmetic import scaled, tenth
from handicaps.rules.policy import NumberOption
from handicaps.rules.record import HandicapRevision, entry_of, mean_of, ranked, with_entries
from handicaps.rules.scoring import CourseHandicap, RoundOutcome, ScoredRound, counting, unadjusted
from handicaps.rules.system import System
from handicaps.services.records import club_system
from handicaps.systems import DEFINITIONS, register
from handicaps.systems.definition import OptionLabel, SystemDefinition, SystemPreset
from tests import build
from tests.build import export
from tests.pages import fields, submit, text, texts

SYSTEM = "/handicaps/system/"


@dataclass(frozen=True)
class BestRound(System):
    """The handicap is the best of the latest rounds, in strokes over the course rating, plus a margin."""

    key = "best"
    fewest = 1
    is_index = False
    # The classic system has an option called `games` too.
    options = (NumberOption("g", "games", lowest=1, highest=10), NumberOption("m", "margin", lowest=0, highest=5))

    games: int = 5
    margin: int = 0

    @property
    def window(self):
        return self.games

    def course_handicap(self, handicap, rating):
        share = scaled(handicap, rating.holes, 18)
        return CourseHandicap(handicap, share, rating, share)

    def score(self, played, handicap):
        scored = ScoredRound(played, handicap, None, unadjusted(played), RoundOutcome.COUNTS)
        if played.holes_played != 18:
            return replace(scored, outcome=RoundOutcome.OTHER_LENGTH)
        return counting(scored, Fraction(scored.adjusted.total - played.layout.rating.rating))

    def enter(self, state, rounds, rulings):
        entries = [entry_of(scored) for scored in rounds if scored.outcome is RoundOutcome.COUNTS]
        return with_entries(state, entries, self.window), ()

    def calculate(self, entries, *, highest=False):
        if not entries:
            return None
        best = ranked(entries, highest=highest)[:1]
        mean = mean_of(entries, best)
        handicap = tenth(mean + self.margin)
        return HandicapRevision(entries, best, mean, mean + self.margin, handicap, handicap)


BEST_ROUND = SystemDefinition(
    rules=BestRound,
    name="Best round",
    description="Best round: your best day is your handicap",
    working=SimpleNamespace(
        course_handicap_step=lambda handicap, system: Step("Course handicap", "It is the same on every course."),
        round_steps=lambda scored, system, first_hole: [Step("Differential", "The score less the rating.")],
        reason_not_counted=lambda scored, system: "Only eighteen holes count.",
        revision_steps=lambda revision, system: [Step("The best", f"It has a margin of {system.margin}.")],
    ),
    options_heading="Best round options",
    option_labels={"games": OptionLabel("Rounds looked at"), "margin": OptionLabel("Margin")},
    options_in_words=lambda system: f"of {system.games}, plus {system.margin}",
    presets=[SystemPreset("kind", "Best round, with a kind margin", BestRound(margin=5))],
)


@pytest.fixture(autouse=True)
def registered():
    register(BEST_ROUND)
    yield
    del DEFINITIONS[BestRound.key]


@pytest.fixture
def rounds(cast):
    return build.post_daily(cast.ann, cast.white, [93, 87, 100, 90, 96])


@pytest.fixture
def admin(cast, signed_in):
    return signed_in(cast.admin)


def test_it_is_offered_with_its_options_and_presets(admin):
    page = admin.get(SYSTEM)
    for words in ("Best round: your best day", "with a kind margin", "Best round options", "Rounds looked at"):
        assert words in text(page)
    assert fields(page).items() >= {"system": "whs", "games": "20", "best_games": "5", "margin": "0"}.items()


@pytest.mark.parametrize(
    ("choice", "policy", "handicap"),
    [
        ({"system": "best"}, "best g5 m0", "15.0"),
        ({"system": "best", "best_games": "2", "margin": "1"}, "best g2 m1", "19.0"),
        ({"system": "kind"}, "best g5 m5", "20.0"),
    ],
)
def test_a_club_chooses_it(cast, admin, rounds, choice, policy, handicap):
    assert "The club now uses: Best round (of " in text(submit(admin, SYSTEM, **choice))
    assert (club_system().policy, build.handicap_of(cast.ann)) == (policy, handicap)
    assert fields(admin.get(SYSTEM)).items() >= choice.items()


def test_only_the_chosen_systems_options_are_checked(admin):
    assert "Margin must be from 0 to 5." in text(submit(admin, SYSTEM, system="best", margin="6"))
    assert club_system().policy == "whs"
    submit(admin, SYSTEM, system="classic", margin="6")
    assert club_system().key == "classic"


def test_the_golfers_pages_follow_it(cast, admin, signed_in, rounds):
    submit(admin, SYSTEM, system="best", margin="2")
    ann, member = signed_in(cast.ann), f"/members/{cast.ann.pk}"
    record = ann.get(f"{member}/handicap/")
    assert text(record, ".headline") == "Handicap 17.0"
    assert "It has a margin of 2." in text(record, "#working")
    assert "The score less the rating." in text(ann.get(rounds[0].get_absolute_url()))
    assert "It is the same on every course." in text(ann.get(f"{member}/course-handicap/"))
    assert text(ann.get(f"{member}/what-do-i-need/"), "#verdict .index") == "86"
    assert "Only eighteen holes count." in text(ann.get(f"{member}/what-do-i-need/?part=front"))
    assert "Best round (of 5, plus 2)" in text(ann.get("/handicaps/"))
    assert "Best round (of 5, plus 2)" in text(ann.get(f"/courses/tees/{cast.white.pk}/table/"))
    assert "Handicap 17.0 to 10.0." in text(log_a_total(ann, 80))


def log_a_total(client, total):
    by_total = client.post("/rounds/new/", fields(client.get("/rounds/new/")) | {"method": "total", "update": ""})
    return client.post("/rounds/new/", fields(by_total) | {"score": total}, follow=True)


def test_the_committee_is_offered_only_what_it_has(cast, admin):
    submit(admin, SYSTEM, system="best")
    page = admin.get(f"/members/{cast.ann.pk}/decide/")
    assert texts(page, ".form-check-label") == ["Adjust the record", "Post a penalty score"]
    assert "PCC" not in text(admin.get("/decisions/"), "main")


def test_a_member_compares_with_it(cast, signed_in, rounds):
    page = submit(signed_in(cast.ann), f"/members/{cast.ann.pk}/compare/", system="kind")
    assert texts(page, ".index") == ["15.0", "20.0"]
    assert "Best round" in texts(page, "h2")


def test_an_export_takes_its_policy(cast, rounds):
    assert export("handicaps", "--policy", "best m3")[0]["handicap"] == "18.0"
    with pytest.raises(Refusal, match=r"not an option of the best system\. They look like: g5 m0\."):
        export("handicaps", "--policy", "best h9")
    with pytest.raises(Refusal, match="only the classic, league and best systems have options"):
        export("handicaps", "--policy", "whs m3")


def test_a_mistake_in_a_definition_shows_at_once():
    with pytest.raises(ValueError, match="already a handicap system"):
        register(BEST_ROUND)
    with pytest.raises(ValueError, match="needs a label"):
        replace(BEST_ROUND, option_labels={})
