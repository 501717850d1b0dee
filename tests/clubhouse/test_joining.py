"""The join link: asking through it, and what an admin's answer does and does not hand over."""

import io
import logging
from datetime import timedelta
from decimal import Decimal
from zipfile import ZipFile

import pytest
from django.contrib.auth import authenticate
from django.db import connection
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.member_data.download import write_download
from clubhouse.models import Club, Import, JoinLink, JoinRequest, Member
from clubhouse.services.clearing import clear_expired_rows
from clubhouse.services.distinct_pairs import distinct_pairs
from clubhouse.services.joining import asking
from clubhouse.services.links import path_for
from clubhouse.serving.logs import WithoutKeys
from tests import build
from tests.clubhouse.joining import CHOSEN, asked, link_key
from tests.pages import fields, soup, submit, text, texts

LINK, LIST, OTHER = "/members/join-link/", "/members/requests/", "somebody-else-entirely"


@pytest.fixture
def admin(cast, signed_in):
    return signed_in(cast.admin)


@pytest.fixture
def eve(cast):
    """On the club's list, with no sign-in."""
    return build.member("Eve Hart", password=None, starting_handicap=Decimal("18.4"))


def ask(name, password=CHOSEN, **more):
    return submit(Client(), f"/join/{link_key()}/", name=name, password=password, password_again=password, **more)


def who_signs_in(name, password=CHOSEN):
    return authenticate(RequestFactory().get("/"), username=name, password=password)


def try_signing_in(name, password=CHOSEN):
    return submit(Client(), "/sign-in/", username=name, password=password)


def ticks(admin):
    return [box["value"] for box in soup(admin.get(LIST)).select("#plain [name=ticked]")]


def approve_ticked(admin, ticked):
    return said(admin.post(LIST, {"ticked": ticked}, follow=True))


def buttons(admin, request, query=""):
    return [each["value"] for each in soup(admin.get(f"{LIST}{request.pk}/{query}")).select("[name=approve]")]


def press(admin, request, button, **more):
    return said(admin.post(f"{LIST}{request.pk}/", {"approve": button, **more}, follow=True))


def said(page):
    return " ".join(texts(page, "main > [role=status]")).strip()


class TestTheLink:
    def test_it_is_made_replaced_and_switched_off(self, admin):
        page = submit(admin, LINK)
        first = soup(page).select_one("#link")["value"]
        assert (said(page), bool(soup(page).select(".qr svg"))) == ("The link is ready.", True)
        assert Client().get(first).status_code == 200
        waiting = asked("Fay Moss")

        page = submit(admin, LINK)
        second = soup(page).select_one("#link")["value"]
        assert "The old one has stopped working" in said(page)
        assert [Client().get(each).status_code for each in (first, second)] == [404, 200]

        assert said(submit(admin, LINK, revoke="")) == "The link is switched off."
        answers = {"name": "Gil Ray", "password": CHOSEN, "password_again": CHOSEN}
        assert Client().post(second, answers).status_code == 404
        assert list(JoinRequest.objects.waiting()) == [waiting]

    def test_an_admin_does_not_end_a_link_that_they_have_not_seen(self, admin):
        opened, key = fields(admin.get(LINK)), link_key()
        assert "nothing was changed" in said(admin.post(LINK, opened, follow=True))
        assert JoinLink.current_key() == key

    def test_a_members_name_gets_the_answer_that_a_strangers_does(self, eve):
        def answer(name):
            page = text(ask(name))
            return page.replace(name, "").replace(JoinRequest.objects.last().code, "")

        assert answer("Ann Lee") == answer("Eve Hart") == answer("Zed Nobody")
        assert "Eve Hart" not in Client().get(f"/join/{link_key()}/").text

    def test_neither_key_is_logged(self, cast):
        words = f"/join/{link_key()}/ {asked('Fay Moss').get_absolute_url()}"
        assert WithoutKeys().format(logging.makeLogRecord({"msg": words})) == "/join/(key)/ /joining/(key)/"

    def test_guessing_is_slowed_down(self, cast, settings, client):
        assert settings.REQUESTS_A_MINUTE["join"] == 120
        settings.REQUESTS_A_MINUTE = settings.REQUESTS_A_MINUTE | {"join": 2}
        assert [client.get(f"/join/guess-{n}/").status_code for n in range(3)] == [404, 404, 429]


class TestAsking:
    def test_nothing_is_theirs_until_it_is_approved(self, admin, eve):
        page = ask("eve hart", email="eve@example.org", starting_handicap="5")
        request = JoinRequest.objects.get()
        assert request.code in text(page)
        assert CHOSEN not in request.password
        assert who_signs_in("Eve Hart") is None
        assert "1 request to join" in text(admin.get("/"))
        invitation = path_for(eve)

        assert approve_ticked(admin, ticks(admin)) == "Eve Hart can now sign in."
        member = who_signs_in("Eve Hart")
        assert (member, member.email, member.starting_handicap) == (eve, "eve@example.org", Decimal("18.4"))
        assert "Sign in as Eve Hart or eve.hart" in text(Client().get(request.get_absolute_url()))
        assert "no longer works" in text(Client().get(invitation, follow=True))
        assert "request to join" not in text(admin.get("/"))

    def test_only_admins_hear_of_it(self, cast, signed_in):
        asked("Fay Moss")
        assert "request to join" not in text(signed_in(cast.carol).get("/"))

    def test_the_same_name_and_password_again_is_one_request(self, admin):
        ask("Fay Moss")
        assert "already asked" in said(ask("FAY  MOSS"))
        approve_ticked(admin, ticks(admin))
        assert "You can sign in" in text(ask("Fay Moss"))
        assert JoinRequest.objects.count() == 1

    @pytest.mark.parametrize(
        ("answers", "problem"),
        [
            ({"name": "12345"}, "Type your name"),
            ({"name": "Fay Moss", "password": "password"}, "too common"),
            ({"name": "Fay Moss", "starting_handicap": "99"}, "54"),
        ],
    )
    def test_bad_answers_are_kept_and_nothing_is_stored(self, cast, answers, problem):
        page = ask(**answers)
        assert problem in text(page, ".invalid-feedback")
        assert fields(page)["name"] == answers["name"]
        assert not JoinRequest.objects.exists()

    def test_a_chess_club_asks_for_no_handicap(self, cast, client):
        Club.objects.update(plays_golf=False)
        assert "handicap" not in text(client.get(f"/join/{link_key()}/"))

    def test_only_so_many_can_wait(self, admin, monkeypatch):
        monkeypatch.setattr(asking, "MOST_WAITING", 4)
        for number in range(3):
            asked("Fay Moss", f"{CHOSEN}{number}")
        assert "Several requests in this name" in text(ask("Fay Moss"))
        asked("Gil Ray")
        assert "Too many requests are waiting" in text(ask("Hal Webb"))
        everyone = [each["value"] for each in soup(admin.get(LIST)).select("#decline-all [name=ticked]")]
        assert said(admin.post(LIST, {"ticked": everyone, "decline": ""}, follow=True)) == "4 requests were declined."
        assert "Waiting for an admin" in text(ask("Hal Webb"))

    def test_the_form_is_no_way_to_go_on_guessing_a_password(self, admin):
        asked("Fay Moss")
        approve_ticked(admin, ticks(admin))
        for number in range(3):
            ask("Fay Moss", f"{OTHER}{number}")
        assert text(ask("Fay Moss", CHOSEN)) == text(ask("Fay Moss", OTHER))

    def test_only_so_many_can_wait_with_one_email(self, cast):
        """Each would be a try at the password of the member with that email, which signing in does not count."""
        for name in ["Al", "Bea", "Cy", "Di", "Ed", "Flo"]:
            asked(f"{name} Moss", email="moss@example.org")
        assert "Several requests with this email" in text(ask("Gil Ray", email="MOSS@example.org"))
        assert "Waiting for an admin" in text(ask("Gil Ray"))


class TestSigningInTooSoon:
    def test_they_are_told_where_it_stands_and_are_never_locked_out(self, admin):
        request = asked("Fay Moss", email="fay@example.org")
        for typed in ["Fay Moss"] * 6 + ["fay@example.org"]:
            assert f"still waiting for an admin to approve it. Its code is {request.code}" in text(
                try_signing_in(typed)
            )
        assert "do not match" in text(try_signing_in("Fay Moss", OTHER))
        submit(admin, f"{LIST}{request.pk}/", "#decline", decline="")
        assert "was not approved" in text(try_signing_in("Fay Moss"))
        assert "Not approved" in text(Client().get(request.get_absolute_url()))

    def test_approval_lets_in_one_who_had_locked_their_name(self, admin):
        asked("Fay Moss")
        for _guess in range(5):
            try_signing_in("Fay Moss", OTHER)
        approve_ticked(admin, ticks(admin))
        assert try_signing_in("Fay Moss").context["user"].name == "Fay Moss"

    def test_a_request_in_a_members_name_neither_keeps_them_out_nor_buys_more_guesses(self, cast):
        asked("Bob Young", build.PASSWORD)
        assert try_signing_in("Bob Young", build.PASSWORD).context["user"] == cast.bob
        asked("Ann Lee")
        for _guess in range(5):
            try_signing_in("Ann Lee")
            last = try_signing_in("Ann Lee", OTHER)
        assert "Too many tries" in text(last)
        assert "Too many tries" in text(try_signing_in("Ann Lee"))

    def test_giving_a_members_email_as_ones_own_buys_no_guesses_at_their_password(self, cast, admin):
        Member.objects.filter(pk=cast.bob.pk).update(email="bob@example.org")
        asked("Fay Moss", email="bob@example.org")
        approve_ticked(admin, ticks(admin))
        for _guess in range(5):
            assert try_signing_in("Fay Moss").context["user"].name == "Fay Moss"
            last = try_signing_in("bob@example.org", OTHER)
        assert "Too many tries" in text(last)


class TestAnswering:
    def test_a_members_name_with_another_email_is_not_taken_for_somebody_new(self, cast, admin):
        Member.objects.filter(pk=cast.bob.pk).update(email="bob@example.org")
        asked("Bob Young", email="other@example.org")
        assert ticks(admin) == []

    def test_many_at_once_and_only_once(self, admin, eve):
        asked("Eve Hart"), asked("Fay Moss", starting_handicap=Decimal("-1.2"))
        assert "New member, handicap +1.2" in text(admin.get(LIST))
        ticked = ticks(admin)
        assert approve_ticked(admin, []) == "Nobody was ticked, so nothing changed."
        assert approve_ticked(admin, ticked) == "Eve Hart and Fay Moss can now sign in."
        assert (who_signs_in("Fay Moss").starting_handicap, who_signs_in("Fay Moss").role) == (
            Decimal("-1.2"),
            "member",
        )
        assert approve_ticked(admin, ticked).count("had already been approved") == 2
        assert "already been approved" in said(admin.post(LIST, {"ticked": ticked, "decline": ""}, follow=True))
        assert Member.objects.count() == 6

    @pytest.mark.parametrize(
        ("name", "doubt"),
        [
            ("Ann Lee", "Ann Lee already has a sign-in"),
            ("Bob Stone", "May be Robert Stone"),
            ("Tom Fox", "Could be more than one member"),
            ("Ida Vane", "Ida Vane has left the club"),
            ("Joy Park", "Would get the role Admin"),
        ],
    )
    def test_one_in_doubt_is_never_approved_among_many(self, admin, name, doubt):
        for each in ("Robert Stone", "Tom Fox", "Tom Fox"):
            build.member(each, password=None)
        build.member("Ida Vane", password=None, is_active=False)
        build.member("Joy Park", password=None, role="admin")
        request = asked(name)
        assert (ticks(admin), text(admin.get(LIST), ".doubt")) == ([], doubt)
        digest = buttons(admin, request)[-1].partition(":")[2]
        assert "still waiting" in approve_ticked(admin, [f"{request.pk}:{digest}"])
        assert who_signs_in(name) is None

    def test_a_sign_in_is_never_replaced(self, cast, admin):
        request = asked("Ann Lee")
        [as_new] = buttons(admin, request)
        assert "already has a sign-in" in press(admin, request, as_new.replace("0:", f"{cast.ann.pk}:", 1))
        assert press(admin, request, as_new) == "Ann Lee is a new member, and can now sign in."
        namesake = who_signs_in("Ann Lee")
        assert who_signs_in("Ann Lee", build.PASSWORD) == cast.ann != namesake
        assert distinct_pairs(Member) == {frozenset({cast.ann.pk, namesake.pk})}

    def test_a_role_is_handed_over_only_with_a_tick_for_that_role(self, admin):
        joy = build.member("Joy Park", password=None, role="admin")
        request = asked("Joy Park")
        button = buttons(admin, request)[0]
        assert "tick the box" in press(admin, request, button)
        assert "tick the box" in press(admin, request, button, role="committee")
        assert press(admin, request, button, role="admin") == "Joy Park can now sign in, with the role Admin."
        assert who_signs_in("Joy Park") == joy

    def test_of_two_requests_for_one_member_only_one_gets_in(self, admin, eve):
        true, false = asked("Eve Hart"), asked("E Hart", OTHER)
        assert ticks(admin) == []
        assert false.code in text(admin.get(f"{LIST}{true.pk}/"), "#rivals")
        late = buttons(admin, false)[0]
        press(admin, true, buttons(admin, true)[0])
        assert "Eve Hart already has a sign-in" in press(admin, false, late)
        assert (who_signs_in("Eve Hart"), who_signs_in("Eve Hart", OTHER)) == (eve, None)

    def test_two_requests_from_one_newcomer_are_not_made_two_members(self, admin):
        asked("Robert Stone"), asked("Bob Stone", OTHER)
        assert texts(admin.get(LIST), ".doubt") == ["Another request may be for the same person"] * 2

    def test_somebody_known_by_another_name_is_told_it(self, admin):
        build.member("Margaret Oakes", password=None, email="m@example.org")
        request = asked("Bunny", email="bunny@example.org")
        press(admin, request, buttons(admin, request, "?other=&other_name=margaret+oakes")[0])
        assert "Sign in as margaret.oakes" in text(try_signing_in("Bunny"))
        assert who_signs_in("margaret.oakes").email == "m@example.org"

    @pytest.mark.parametrize("email", ["", "eve@example.org"])
    def test_an_approval_can_be_taken_back(self, admin, signed_in, email):
        build.member("Eve Hart", password=None, email=email)
        request = asked("Eve Hart", email="eve@example.org")
        approve_ticked(admin, ticks(admin))
        impostor = signed_in(who_signs_in("Eve Hart"))
        take_back = {"path": f"{LIST}{request.pk}/", "data": {"take_back": ""}, "follow": True}
        assert "Eve Hart is signed out everywhere" in said(admin.post(**take_back))
        assert (impostor.get("/").status_code, who_signs_in("Eve Hart"), eve_hart().email) == (302, None, email)
        assert "nothing changed" in said(admin.post(**take_back))

    def test_taking_back_spares_a_password_that_came_another_way(self, cast, admin, eve):
        request = asked("Eve Hart")
        approve_ticked(admin, ticks(admin))
        merge_members(kept=cast.bob, gone=eve, by=cast.admin)
        assert "another password now" in said(admin.post(f"{LIST}{request.pk}/", {"take_back": ""}, follow=True))
        assert who_signs_in("Bob Young", build.PASSWORD) == cast.bob

    def test_the_list_takes_as_many_queries_for_many_as_for_few(self, admin, eve):
        def queries():
            with CaptureQueriesContext(connection) as captured:
                admin.get(LIST)
            return len(captured)

        asked("Eve Hart"), asked("Fay Moss")
        few = queries()
        for name in ("Ann Lee", "Bob Young", "Gil Ray", "Hal Webb"):
            asked(name)
        assert queries() == few


def undo_the_import(cast, admin):
    submit(admin, f"/files/imports/{Import.objects.get().pk}/undo/", "main form[method=post]")


def eve_hart():
    return Member.objects.get(name="Eve Hart")


MEANWHILE = {
    "given a role": lambda cast, admin: Member.objects.filter(name="Eve Hart").update(role="admin"),
    "deactivated": lambda cast, admin: Member.objects.filter(name="Eve Hart").update(is_active=False),
    "invited": lambda cast, admin: Member.objects.filter(name="Eve Hart").update(password=cast.ann.password),
    "merged": lambda cast, admin: merge_members(kept=cast.carol, gone=eve_hart(), by=cast.admin),
    "undone": undo_the_import,
    "claimed again": lambda cast, admin: asked("Eve Hart", OTHER),
}


class TestLateAnswers:
    @pytest.mark.parametrize("change", MEANWHILE)
    def test_a_change_to_the_member_leaves_the_request_waiting(self, cast, admin, change):
        build.load("members", "name\nEve Hart\n", by=cast.admin)
        request = asked("Eve Hart")
        ticked, button = ticks(admin), buttons(admin, request)[0]
        MEANWHILE[change](cast, admin)
        assert "Eve Hart is still waiting, because" in approve_ticked(admin, ticked)
        assert "Eve Hart is still waiting, because" in press(admin, request, button)
        assert not Member.objects.filter(password=request.password).exists()

    def test_a_newcomer_who_has_since_been_added_is_not_added_again(self, admin):
        asked("Fay Moss")
        ticked = ticks(admin)
        fay = build.member("Fay Moss", password=None)
        assert "still waiting" in approve_ticked(admin, ticked)
        approve_ticked(admin, ticks(admin))
        assert who_signs_in("Fay Moss") == fay

    def test_a_request_follows_a_merge(self, cast, admin, eve):
        asked("Eve Hart")
        kept = build.member("Eve Nash", password=None)
        merge_members(kept=kept, gone=eve, by=cast.admin)
        assert "On the club's list as Eve Nash" in text(admin.get(LIST))

    def test_a_request_lapses(self, admin):
        request = asked("Fay Moss")
        ticked = ticks(admin)
        JoinRequest.objects.update(asked_at=timezone.now() - timedelta(days=31))
        assert "no longer here" in text(Client().get(request.get_absolute_url()))
        assert "it lapsed" in approve_ticked(admin, ticked)
        clear_expired_rows()
        assert not JoinRequest.objects.exists()

    def test_one_who_has_since_left_is_not_told_that_they_can_sign_in(self, admin):
        request = asked("Fay Moss")
        approve_ticked(admin, ticks(admin))
        Member.objects.filter(name="Fay Moss").update(is_active=False)
        assert "has changed" in text(Client().get(request.get_absolute_url()), "h1")


def test_a_request_is_in_their_download_without_its_secrets_and_goes_when_they_are_anonymised(cast, admin, eve):
    request = asked("Eve Hart", note="Tom's sister")
    approve_ticked(admin, ticks(admin))
    write_download(eve, out := io.BytesIO())
    sheet = ZipFile(out).read("requests-to-join.csv").decode()
    assert "Tom's sister" in sheet
    assert request.password not in sheet
    assert request.key not in sheet

    asked("Mrs Eve Hart", OTHER)
    other = asked("Fay Moss")
    assert "1 request to join in their name was deleted." in anonymise_member(member=eve, by=cast.admin)
    assert list(JoinRequest.objects.all()) == [other]
    asked("Eve Hart")
    assert text(admin.get(LIST), ".doubt") == "Somebody of this name was anonymised"
