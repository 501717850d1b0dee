"""Anonymising and merging change only the words that mean that member."""

import pytest
from django.contrib.admin.models import LogEntry

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import anonymise_member, mentions_to_erase, merge_members
from clubhouse.models import Member
from clubhouse.rules.mentions import NameFinder
from matches.models import Card, Competition, Entry, Event, Player
from tests import build
from tests.matches import days, games
from tests.pages import fields, soup, submit, text, texts
from tests.ratings import club


@pytest.mark.parametrize(
    ("name", "written", "typed", "found"),
    [
        ("Ann Lee", "Ann Lee v Bob", True, [("Ann Lee", True)]),
        ("Ann Lee", "for ANN  LEE's birthday", True, [("ANN  LEE", True)]),
        ("Ann Lee", "Ann & Tom", True, [("Ann", False)]),
        ("Ann Lee", "ann v lee at Leeds", True, [("ann", False), ("lee", False)]),
        ("Ann Lee", "Lee, Ann", True, [("Lee, Ann", False)]),
        ("Ann Lee", "Ann, Lee & Tom", True, [("Ann, Lee", False)]),
        ("Ann Lee", "Tom Lee and Mary Ann Lee", True, []),
        ("Ann Lee", "Jo Ann Lee", True, [("Ann Lee", False)]),
        ("Ann Lee", "Ann Lee-Smith", True, [("Ann Lee", False)]),
        ("Ann Lee", "The Ann Lee Cup", True, [("Ann Lee", False)]),
        ("Ann Lee", "Moved Ann Lee to group 2", False, [("Ann Lee", True)]),
        ("Ann Lee", "Renamed Jo Ann Lee to Jo", False, [("Ann Lee", False)]),
        ("Ann Lee", "Renamed Ann to Anna", False, []),
        ("May Green", "May Fourball: Green Team", True, [("May", False), ("Green", False)]),
        ("Zoë O’Dowd", "Zoe O'Dowd v Bob", True, [("Zoe O'Dowd", True)]),
        ("Zoe Ray", "Zoë Ray v Bob", True, [("Zoë Ray", True)]),
        ("Piet van der Berg Jr.", "a van for Jr", True, []),
        ("Pelé", "Pele v Bob", True, [("Pele", False)]),
        ("???", "??? v Bob", True, []),
    ],
)
def test_what_is_a_mention_and_which_are_plain(name, written, typed, found):
    finder = NameFinder([name], ["Tom Lee", "Mary Ann Lee", "Ann", "Lee"])
    spans = finder.find(written, typed=typed, single_words=typed)
    assert [(written[span.start : span.end], span.plain) for span in spans] == found


def card_named(name, tee, players, pairing="singles"):
    card = games.start(tee, players, pairing=pairing)
    Card.objects.filter(pk=card.pk).update(name=name)
    return card


def names():
    return [card.name for card in Card.objects.casual()]


def boxes(page):
    """Each mention as its text with the words in brackets, and its tick box."""
    for label in soup(page).select("label:has([name=mention])"):
        label.mark.string = f"[{label.mark.string}]"
        yield label.select_one(".mention").get_text().strip(), label.input


@pytest.fixture
def address(cast):
    return f"/members/{cast.ann.pk}/anonymise/"


def test_another_players_side_is_shown_unticked_and_left(cast, signed_in, address):
    other_ann, admin = build.member("Ann Smith"), signed_in(cast.admin)
    card = card_named("Ann Lee v the rest", cast.white, [cast.ann, cast.bob, other_ann, "Tom"], "foursomes")
    card.players.filter(side=1).update(side_name="Ann & Tom")
    page = admin.get(address)
    assert [(words, box.has_attr("checked")) for words, box in boxes(page)] == [
        ("[Ann] & Tom", False),
        ("[Ann Lee] v the rest", True),
    ]
    assert "with Ann Lee, Bob Young, Ann Smith and Tom" in text(page, "#doubtful legend")
    assert "1 mention was replaced. 1 mention was left as it is." in text(submit(admin, address, name="Ann Lee"))
    assert names() == [f"Former member {cast.ann.pk} v the rest"]
    assert [player.side_name for player in card.players.filter(side=1)] == ["Ann & Tom"] * 2


def test_exactly_the_ticked_words_change_and_a_slip_keeps_the_ticks(cast, signed_in, address):
    admin = signed_in(cast.admin)
    card_named("Ann v Ann, for Ann Lee", cast.white, [cast.ann, "Ann"])
    card_named("Ann v Ann, for Ann Lee", cast.white, [cast.ann, "Ann"])
    second = next(box["value"] for words, box in boxes(admin.get(address)) if words.startswith("Ann v [Ann]"))
    slip = submit(admin, address, name="Ann", mention=second)
    assert [box["value"] for _, box in boxes(slip) if box.has_attr("checked")] == [second]
    admin.post(address, fields(slip) | {"name": "Ann Lee"})
    assert names() == [f"Ann v Former member {cast.ann.pk}, for Ann Lee", "Ann v Ann, for Ann Lee"]


def test_unticking_everything_changes_no_text(cast, signed_in, address):
    card_named("Ann Lee v Bob", cast.white, [cast.ann, cast.bob])
    assert "1 mention was left" in text(submit(signed_in(cast.admin), address, name="Ann Lee", mention=None))
    assert names() == ["Ann Lee v Bob"]


def test_words_that_are_also_names_stay_when_nobody_is_asked(cast):
    may = build.member("May Green")
    card_named("May Fourball", cast.white, [may, cast.bob])
    days.create(cast.carol, cast.white, [may, cast.bob], "match", team_names=["Green Team", "Golds"])
    anonymise_member(member=may, by=cast.admin)
    assert (names(), Competition.objects.get().team_names) == (["May Fourball"], ["Green Team", "Golds"])


def test_a_whole_name_is_not_sure_beside_a_namesake_or_where_they_took_no_part(cast):
    card_named("Ann Lee wins", cast.white, [cast.ann, build.member("Ann Lee")])
    with_a_guest = games.start(cast.white, [cast.ann, "Ann Lee"])
    Event.objects.create(card=with_a_guest, old_words="Set Ann Lee's handicap to 9")
    card_named("for Ann Lee", cast.white, [cast.bob])
    assert [(mention.written, mention.sure) for mention in mentions_to_erase(cast.ann)] == [
        ("Ann Lee wins", False),
        ("for Ann Lee", False),
        ("Ann Lee", False),
        ("Set Ann Lee's handicap to 9", False),
    ]


def test_one_tick_renames_a_guests_entry_and_card_and_redraws_them(cast):
    LogEntry.objects.log_actions(cast.admin.pk, [Member(pk=cast.ann.pk, name="Ann Maiden")], 2)
    cup = days.create(cast.carol, cast.white, ["Ann Maiden", cast.bob])
    days.draw(cup, cast.carol)
    version, [mention] = Competition.objects.get().version, mentions_to_erase(cast.ann)
    anonymise_member(member=cast.ann, by=cast.admin, ticked=[mention.key])
    guests = {model.objects.get(member=None).guest_name for model in (Entry, Player)}
    assert guests == {f"Former member {cast.ann.pk}"}
    assert Competition.objects.get().version > version


def test_a_text_that_changed_after_it_was_shown_is_shown_again(cast, signed_in, address):
    admin = signed_in(cast.admin)
    card_named("Ann Lee v Bob", cast.white, [cast.ann, cast.bob])
    form = fields(admin.get(address)) | {"name": "Ann Lee"}
    Card.objects.update(name="Bob v Ann Lee")
    page = admin.post(address, form)
    assert "mentions of their name have changed" in text(page, "#problems")
    assert texts(page, ".mention") == ["Bob v Ann Lee"]
    assert Member.objects.get(pk=cast.ann.pk).name == "Ann Lee"


def test_a_full_field_loses_none_of_its_other_words(cast):
    rest = " v " + "x" * 90
    card_named(f"Ann Lee{rest}", cast.white, [cast.ann])
    anonymise_member(member=cast.ann, by=cast.admin)
    assert names() == [f"…{rest}"]


def test_two_events_cannot_end_with_one_name(cast):
    standard = club.rating_list()
    for name in ("Ann Open", "Lee Open"):
        club.event(standard, [cast.ann, cast.bob], name)
    with pytest.raises(Refusal, match="“Lee Open” would then have the same name as another"):
        anonymise_member(member=cast.ann, by=cast.admin, ticked=[each.key for each in mentions_to_erase(cast.ann)])
    assert sorted(standard.events.values_list("name", flat=True)) == ["Ann Open", "Lee Open"]


def test_a_merge_respells_only_what_is_surely_theirs(cast):
    anne = build.member("Anne Lee")
    card_named("Anne Lee v Bob", cast.white, [anne, cast.bob])
    card_named("Anne Lee v Bob", cast.white, [cast.bob, "Anne Lee"])
    merge_members(kept=cast.ann, gone=anne, by=cast.admin)
    assert names() == ["Ann Lee v Bob", "Anne Lee v Bob"]
    assert Player.objects.get(member=None).guest_name == "Anne Lee"


def test_more_than_a_thousand_mentions_can_be_ticked(cast, signed_in, address):
    card, admin = card_named("Friday", cast.white, [cast.ann, cast.bob]), signed_in(cast.admin)
    Event.objects.bulk_create(Event(card=card, old_words=f"Moved Ann Lee to group {number}") for number in range(1100))
    page = admin.get(address)
    ticks = [box["value"] for _words, box in boxes(page)]
    answer = admin.post(address, fields(page, "main form") | {"name": "Ann Lee", "mention": ticks}, follow=True)
    assert "1100 mentions were replaced." in text(answer)


def test_a_second_search_finds_what_was_written_since_and_reads_no_old_history(cast, monkeypatch):
    card, searched = card_named("Friday", cast.white, [cast.ann, cast.bob]), {}
    monkeypatch.setattr("clubhouse.member_data.mentions._IDS_IN_DOUBT", 0)
    for words in ("Moved Ann Lee", "Old news"):
        Event.objects.create(card=card, old_words=words)
    mentions_to_erase(cast.ann, searched)
    Event.objects.filter(old_words="Old news").update(old_words="Never read Ann Lee")
    Event.objects.create(card=card, old_words="Added Ann Lee")
    Card.objects.update(name="Ann Lee v Bob")
    found = {mention.written for mention in mentions_to_erase(cast.ann, searched)}
    assert found - {"Ann Lee"} == {"Moved Ann Lee", "Added Ann Lee", "Ann Lee v Bob"}
