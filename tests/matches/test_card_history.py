"""A card's history stores what happened, and is put into words when it is shown."""

import pytest

from clubhouse.member_data.changes import anonymise_member, merge_members
from matches.models import CardEventKind, Event
from matches.services.access import mark_changed
from matches.working.history import event_in_words
from tests import build, pages
from tests.matches import games


@pytest.fixture
def card(cast):
    return games.start(cast.white, [cast.ann, cast.bob, "Gil"])


@pytest.fixture
def history(card, cast, signed_in):
    def read():
        page = pages.soup(signed_in(cast.carol).get(f"/cards/{card.pk}/history/"))
        return [line.find(string=True).strip() for line in page.select(".history li")]

    return read


def test_a_change_to_the_game_is_stored_as_figures_and_shown_as_sentences(card, cast, signed_in, history):
    red = build.tee("Heath", "Red", "74.0", 113, gender="F")
    changes = {"tee_1": red.pk, "handicap_2": "+1.5", "guest_3": "Gillian", "starting_hole": "10"}
    pages.submit(signed_in(cast.ann), f"/cards/{card.pk}/change/", format="stableford", **changes)
    assert history() == [
        "Changed the starting hole from 1 to 10.",
        "Changed the game from “Stroke play · Singles · 95% handicap” to “Stableford · Singles · 95% handicap”.",
        "Renamed Gil to Gillian.",
        "Set Bob Young's handicap to +1.5.",
        f"Moved Ann Lee from the {cast.white.label} tee to the {red.label}.",
        "Started the card.",
    ]
    assert not card.events.exclude(old_words="").exists()
    assert card.events.get(kind=CardEventKind.HANDICAP_SET).figures == {"handicap": "-1.5"}


def test_a_sentence_that_an_earlier_version_stored_still_shows(card, history):
    Event.objects.create(card=card, old_words="Set Bob Young's handicap to 9.0")
    assert history()[0] == "Set Bob Young's handicap to 9.0."


@pytest.fixture
def about_bob(card):
    Event.objects.create(card=card, old_words="Declined the handicap round for Bob Young")
    Event.objects.create(card=card, kind=CardEventKind.CONCEDED, names=["Ann Lee", "Bob Young"])


def test_anonymising_takes_a_name_out_of_new_lines_and_old(about_bob, cast, history):
    anonymise_member(member=cast.bob, by=cast.admin)
    cast.bob.refresh_from_db()
    assert cast.bob.name != "Bob Young"
    assert history()[:2] == [
        f"Recorded that Ann Lee & {cast.bob.name} conceded the match.",
        f"Declined the handicap round for {cast.bob.name}.",
    ]


def test_merging_gives_new_lines_and_old_the_name_that_is_kept(about_bob, cast, history):
    merge_members(kept=build.member("Robert Young"), gone=cast.bob, by=cast.admin)
    assert history()[:2] == [
        "Recorded that Ann Lee & Robert Young conceded the match.",
        "Declined the handicap round for Robert Young.",
    ]


TERMS = {"format": "match", "pairing": "singles"}
TEE = {"name": "Red", "gender": ""}
FIGURES = {
    CardEventKind.SYSTEM_CHANGED: {"policy": "league h9"},
    CardEventKind.PARTNERS_SWAPPED: {"first_side": 1},
    CardEventKind.TERMS_CHANGED: {"before": TERMS, "after": TERMS},
    CardEventKind.STARTING_HOLE_CHANGED: {"before": 1, "after": 10},
    CardEventKind.TEE_CHANGED: {"before": TEE, "after": TEE},
    CardEventKind.HANDICAP_SET: {"handicap": None},
    CardEventKind.TEE_CORRECTED: {"tee": "Red"},
    CardEventKind.TEE_CORRECTED_FOR_RECORDS: {"tee": "Red"},
    CardEventKind.PLAYER_MOVED_AWAY: {"group": 2},
    CardEventKind.PLAYER_MOVED_HERE: {"group": 2},
    CardEventKind.STATUS_MARKED: {"status": ""},
}


@pytest.mark.parametrize("kind", CardEventKind, ids=str)
def test_every_kind_of_event_has_its_sentence(kind):
    assert event_in_words(Event(kind=kind, names=["Ann", "Bob"], figures=FIGURES.get(kind, {}))).endswith(".")


def test_an_event_prints_as_its_sentence():
    assert str(Event(kind=CardEventKind.FINISHED)) == "Finished the card"
    assert str(Event(old_words="Raked the bunker")) == "Raked the bunker"


def test_code_that_reads_and_writes_sentences_still_works(card, history):
    with pytest.warns(DeprecationWarning, match="has moved to"):
        assert Event(kind=CardEventKind.FINISHED).words == "Finished the card"
    with pytest.warns(DeprecationWarning, match="has moved to"):
        Event.objects.create(card=card, words="Raked the bunker")
    with pytest.warns(DeprecationWarning, match="has moved to"):
        mark_changed(card, None, "Found the ball")
    assert history()[:2] == ["Found the ball.", "Raked the bunker."]
