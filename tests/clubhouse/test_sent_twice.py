"""How a repeated form is answered. tests/test_twice_and_stale.py tries every form of the site."""

import copy
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.db import connection
from django.test import Client

from clubhouse.admin import members as member_admin
from clubhouse.models import Member
from clubhouse.services.club import setup_key
from clubhouse.serving.leftovers import clear_away
from clubhouse.submissions import receipts
from tests import build
from tests.matches import games
from tests.pages import fields, texts

ADD_MEMBER = "/admin/clubhouse/member/add/"
REPEATED = "That form had been sent before, so nothing was done a second time."


def new_member_form(client):
    return fields(client.get(ADD_MEMBER), "#member_form") | {"name": "Eve O'Hart"}


def eves():
    return Member.objects.filter(name="Eve O'Hart").count()


def with_the_same_cookies(client):
    """The browser as it is when it sends a second tap and drops the answer to the first."""
    twin = Client(enforce_csrf_checks=client.handler.enforce_csrf_checks)
    twin.cookies = copy.deepcopy(client.cookies)
    return twin


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_the_second_tap_is_told_once_what_the_first_did(cast, signed_in, first_answer_arrives):
    client = signed_in(cast.admin)
    form = new_member_form(client)
    second = client if first_answer_arrives else with_the_same_cookies(client)
    client.post(ADD_MEMBER, form)
    added, repeated = texts(second.post(ADD_MEMBER, form, follow=True), ".messagelist li")
    assert "“Eve O'Hart” was added" in added
    assert (repeated, eves()) == (REPEATED, 1)


def test_a_second_tap_waits_for_a_first_that_is_still_saving(transactional_db, cast, signed_in, monkeypatch):
    client = signed_in(cast.admin)
    form = new_member_form(client)
    both_have_come, held, save = threading.Barrier(2), receipts.locked, member_admin.MemberAdmin.save_model
    arrived = threading.Event()

    def count_arrivals(name):
        both_have_come.wait(60)
        arrived.set()
        return held(name)

    def save_once_both_have_come(*args):
        assert arrived.wait(60)
        return save(*args)

    def tap(browser):
        try:
            return browser.post(ADD_MEMBER, form)["Location"]
        finally:
            connection.close()

    monkeypatch.setattr(receipts, "locked", count_arrivals)
    monkeypatch.setattr(member_admin.MemberAdmin, "save_model", save_once_both_have_come)
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(tap, [client, with_the_same_cookies(client)]))
    assert (answers, eves()) == (["/admin/clubhouse/member/"] * 2, 1)


def test_a_form_opened_again_or_changed_or_sent_by_a_script_is_a_new_request(cast, signed_in, monkeypatch):
    # The form would ask about each further Eve, and its answer would make every request differ.
    monkeypatch.setattr("clubhouse.forms.members.MemberRegister.already_here", lambda register, person: [])
    client = signed_in(cast.admin)
    form = new_member_form(client)
    from_a_script = {name: value for name, value in form.items() if name != "submission"}
    for sent in (form, new_member_form(client), form | {"number": "88"}, from_a_script, from_a_script):
        client.post(ADD_MEMBER, sent)
    assert eves() == 5


def test_a_form_that_was_turned_down_can_be_sent_again(cast, signed_in):
    client = signed_in(cast.admin)
    form = new_member_form(client) | {"number": cast.ann.number}
    assert client.post(ADD_MEMBER, form).status_code == 200
    Member.objects.filter(pk=cast.ann.pk).update(number="")
    client.post(ADD_MEMBER, form)
    assert eves() == 1


def test_an_answer_that_a_later_form_may_have_undone_is_not_given_again(cast, signed_in):
    client = signed_in(cast.admin)
    form = new_member_form(client)
    client.post(ADD_MEMBER, form, follow=True)
    delete = f"/admin/clubhouse/member/{Member.objects.latest('pk').pk}/delete/"
    client.post(delete, fields(client.get(delete), "#content form"), follow=True)
    [said] = texts(client.post(ADD_MEMBER, form, follow=True), ".messagelist li")
    assert said == "That form had been sent before, so nothing was done this time. To send it afresh, reload its page."
    assert eves() == 0


def test_a_form_changed_with_back_and_then_changed_back_keeps_its_last_word(cast, signed_in):
    card, client = games.start(cast.white, [cast.ann, cast.bob]), signed_in(cast.ann)
    address = f"{card.get_absolute_url()}?show=hole-0"
    form = fields(client.get(address), "#hole")
    for score in (5, 6, 5):
        client.post(address, form | {"scores_1": score})
        assert games.scores(card)[0] == [score]


def test_clearing_old_receipts_leaves_a_lock_that_is_held():
    with receipts.locked("a-page"):
        pass
    os.utime(receipts.folder() / "a-page", (0, 0))
    with receipts.locked("a-page"):
        receipts.clear_old_receipts()
        assert (receipts.folder() / "a-page").exists()


def test_nobody_else_gets_the_answer(cast, signed_in):
    client = signed_in(cast.admin)
    form = new_member_form(client)
    client.post(ADD_MEMBER, form)
    for other in (Client(), signed_in(cast.bob)):
        assert "Eve" not in other.post(ADD_MEMBER, form, follow=True).content.decode()
    assert eves() == 1


def test_receipts_hold_no_password_and_are_cleared_after_an_hour(cast):
    client = Client()
    client.post("/sign-in/", fields(client.get("/sign-in/")) | {"username": "Ann Lee", "password": build.PASSWORD})
    kept = {path: path.read_text() for path in receipts.folder().iterdir()}
    for secret in (build.PASSWORD, cast.ann.password, client.session.session_key):
        assert not any(secret in content for content in kept.values())
    with time_machine.travel(max(path.stat().st_mtime for path in kept) + timedelta(minutes=61).total_seconds()):
        clear_away.call()
    assert not any(path.exists() for path in kept)


def test_a_full_disk_does_not_hide_that_the_form_was_saved(cast, signed_in, monkeypatch):
    def no_room(*args):
        raise OSError(28, "No space left on device")

    client = signed_in(cast.admin)
    form = new_member_form(client)
    monkeypatch.setattr(Path, "write_text", no_room)
    assert (client.post(ADD_MEMBER, form).status_code, eves()) == (302, 1)


NEW_PASSWORD = "a-long-walk-spoiled"


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_creating_the_club_twice_ends_signed_in_at_home(db, first_answer_arrives):
    client, address = Client(enforce_csrf_checks=True), f"/setup/{setup_key()}/"
    form = fields(client.get(address)) | {"club_name": "Heath", "time_zone": "UTC", "name": "Dave Abbot"}
    form |= {"password": NEW_PASSWORD, "password_again": NEW_PASSWORD}
    second = client if first_answer_arrives else with_the_same_cookies(client)
    client.post(address, form)
    page = second.post(address, form, follow=True)
    assert page.redirect_chain == [("/", 302)]
    assert texts(page, "p.notice[role=status]") == ["Your club is ready. Your sign-in name is dave.abbot.", REPEATED]


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_changing_a_password_twice_keeps_them_signed_in(cast, signed_in, first_answer_arrives):
    client, address = signed_in(cast.ann), "/account/password/"
    form = fields(client.get(address))
    form |= {"old_password": build.PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    second = client if first_answer_arrives else with_the_same_cookies(client)
    client.post(address, form)
    assert texts(second.post(address, form, follow=True), "p.notice[role=status]") == [
        "Your password is changed.",
        REPEATED,
    ]


@pytest.mark.parametrize("since", ["another site sends it", "the password has changed", "they have left"])
def test_a_repeated_sign_in_is_no_other_way_in(cast, since):
    client = Client(enforce_csrf_checks=True)
    form = fields(client.get("/sign-in/")) | {"username": "Ann Lee", "password": build.PASSWORD}
    second = Client(enforce_csrf_checks=True) if since == "another site sends it" else with_the_same_cookies(client)
    assert client.post("/sign-in/", form).status_code == 302
    changes = {"the password has changed": {"password": "!"}, "they have left": {"is_active": False}}
    Member.objects.filter(pk=cast.ann.pk).update(**changes.get(since, {}))
    second.post("/sign-in/", form)
    assert second.get("/").status_code == 302
