import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.tokens import default_token_generator
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from clubhouse.models import Club, Member
from clubhouse.services.club import setup_key
from tests import build
from tests.background import run_jobs
from tests.build import PASSWORD
from tests.pages import fields, soup, submit, text

NEW = "a-fresh-password"


def sign_in(name, password=PASSWORD, **request):
    client = Client(**request)
    response = client.post("/sign-in/", {"username": name, "password": password})
    who = client.session.get("_auth_user_id")
    return Member.objects.get(pk=who) if who else response.status_code


def link_for(admin, member):
    page = submit(admin, f"/admin/clubhouse/member/{member.pk}/change/", "#member_form", _link="1")
    return soup(page).select_one(".password-link input")["value"], page


def choose_password(link):
    client = Client()
    form = client.get(link, follow=True)
    return client.post(form.request["PATH_INFO"], {"new_password1": NEW, "new_password2": NEW}, follow=True)


class TestSetup:
    ANSWERS = {"club_name": "Kea Valley", "time_zone": "Pacific/Auckland", "name": "Pat Kerr"}

    def set_up(self, client, link, **changes):
        return submit(client, link, **{**self.ANSWERS, "password": NEW, "password_again": NEW, **changes})

    def test_the_link_creates_the_first_admin_once(self, db, client):
        link = f"/setup/{setup_key()}/"
        assert "no admin yet" in text(client.get("/sign-in/"))
        assert client.get("/setup/a-guess/").status_code == 404
        assert "Add your course" in text(self.set_up(client, link))
        assert (Club.current().name, Club.current().time_zone) == ("Kea Valley", "Pacific/Auckland")
        assert sign_in("pat.kerr", NEW).is_admin
        assert Client().post(link, self.ANSWERS).status_code == 404
        assert setup_key() is None

    @pytest.mark.parametrize(
        ("sports", "played"), [("golf", (True, False)), ("both", (True, True)), (None, (True, True))]
    )
    def test_it_asks_what_the_club_plays(self, db, client, sports, played):
        self.set_up(client, f"/setup/{setup_key()}/", sports=sports)
        assert (Club.current().plays_golf, Club.current().plays_chess) == played

    def test_a_chess_club_is_asked_nothing_about_golf(self, db, client):
        home = self.set_up(client, f"/setup/{setup_key()}/", sports="chess", system=None)
        assert (Club.current().plays_golf, Club.current().plays_chess) == (False, True)
        admin = [client.get(f"/admin/{page}") for page in ("", "clubhouse/member/add/", "clubhouse/club/1/change/")]
        assert not re.search("course|handicap", " ".join(text(page, "main") for page in [home, *admin]), re.IGNORECASE)

    @pytest.mark.parametrize(
        ("sports", "typed", "stored"), [("golf", "+1,2", "-1.2"), ("both", "", "None"), ("chess", "none of it", "None")]
    )
    def test_it_asks_a_golfers_handicap(self, db, client, sports, typed, stored):
        self.set_up(client, f"/setup/{setup_key()}/", sports=sports, starting_handicap=typed)
        assert str(Member.objects.get().starting_handicap) == stored

    def test_a_weak_password_changes_nothing_and_keeps_the_answers(self, db, client):
        page = self.set_up(client, f"/setup/{setup_key()}/", password="golf", password_again="golf")
        assert "too short" in text(page)
        assert fields(page)["club_name"] == "Kea Valley"
        assert not Member.objects.exists()

    def test_a_secretary_already_imported_is_not_added_twice(self, db, client):
        build.load("members", "name,number\nPat Kerr,12\n")
        self.set_up(client, f"/setup/{setup_key()}/")
        assert list(Member.objects.values_list("number", "role")) == [("12", "admin")]


class TestSignIn:
    @pytest.mark.parametrize("typed", ["ann.lee", "ANN.LEE", " Ann  Lee ", "Ann@Example.org"])
    def test_by_sign_in_name_full_name_or_email(self, cast, typed):
        assert sign_in(typed) == cast.ann

    def test_a_couple_who_share_an_email(self, cast):
        tom = build.member("Tom Lee", NEW, email="ann@example.org")
        assert (sign_in("ann@example.org"), sign_in("ann@example.org", NEW)) == (cast.ann, tom)

    def test_two_of_one_name_and_one_password_need_their_sign_in_names(self, cast):
        other = build.member("Ann Lee")
        assert (sign_in("Ann Lee"), sign_in("ann.lee"), sign_in("ann.lee2")) == (200, cast.ann, other)

    def test_not_without_a_password_or_after_leaving(self, cast):
        build.member("Eve Quiet", None)
        Member.objects.filter(pk=cast.ann.pk).update(is_active=False)
        assert (sign_in("eve.quiet", "!"), sign_in("ann.lee")) == (200, 200)

    def test_the_throttle_holds_one_name_at_one_address_for_a_while(self, cast):
        for spelling in ("ann.lee", "Ann.Lee", "ANN.LEE", "ánn.lee", "ann.lee "):
            sign_in(spelling, "wrong")
        assert sign_in("ann.lee") == 429
        assert sign_in("bob.young") == cast.bob
        assert sign_in("ann.lee", REMOTE_ADDR="127.0.0.2") == cast.ann
        AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
        assert sign_in("ann.lee") == cast.ann

    @pytest.mark.parametrize("signs_in_as", ["ann.lee", "Ann Lee", "Ann@Example.org"])
    @pytest.mark.parametrize("slips_as", ["ann.lee", "ANN LEE", "ann@example.org"])
    def test_signing_in_by_any_name_resets_the_throttle(self, cast, slips_as, signs_in_as):
        for _ in range(2):
            assert [sign_in(slips_as, "wrong") for _ in range(4)] == [200] * 4
            assert sign_in(signs_in_as) == cast.ann

    def test_it_resets_nothing_for_another_address_or_for_a_namesake(self, cast):
        namesake = build.member("Ann Lee", NEW)
        for _ in range(4):
            sign_in("ann@example.org", "a guess", REMOTE_ADDR="127.0.0.2")
            sign_in("Ann Lee", "a guess")
        assert (sign_in("ann@example.org"), sign_in("Ann Lee", NEW)) == (cast.ann, namesake)
        assert sign_in("ann@example.org", "a guess", REMOTE_ADDR="127.0.0.2") == 429
        assert sign_in("Ann Lee", "a guess") == 429

    def test_htmx_is_sent_to_sign_in_as_a_whole_page(self, cast, client):
        headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/rounds/new/"}
        assert client.post("/rounds/new/totals/", headers=headers)["HX-Redirect"] == "/sign-in/?next=/rounds/new/"

    def test_changing_a_password_keeps_you_signed_in(self, cast, signed_in):
        page = submit(
            signed_in(cast.ann), "/account/password/", old_password=PASSWORD, new_password1=NEW, new_password2=NEW
        )
        assert "Your account" in text(page)
        assert sign_in("ann.lee", NEW) == cast.ann


class TestLinks:
    def test_an_invitation_is_copied_and_works_once(self, cast, signed_in, mailoutbox):
        eve = build.member("Eve Quiet", None, email="eve@example.org")
        link, _ = link_for(signed_in(cast.admin), eve)
        assert mailoutbox == []
        assert "Your sign-in name is eve.quiet" in text(choose_password(link))
        assert "no longer works" in text(Client().get(link, follow=True))

    def test_reloading_an_invitation_adds_and_emails_nobody_again(self, cast, signed_in, settings, mailoutbox):
        settings.EMAIL_HOST, admin = "localhost", signed_in(cast.admin)
        page = submit(
            admin, "/admin/clubhouse/member/add/", "#member_form", name="Eve", email="e@example.org", _link="1"
        )
        run_jobs()
        assert "Emailed to e@example.org" in text(admin.get(page.redirect_chain[-1][0]))
        assert (Member.objects.filter(name="Eve").count(), len(mailoutbox)) == (1, 1)

    def test_a_new_link_cancels_the_old_one_even_once_it_is_open(self, cast, signed_in):
        admin, phone = signed_in(cast.admin), Client()
        old, _ = link_for(admin, cast.ann)
        opened = phone.get(old, follow=True).request["PATH_INFO"]
        new, page = link_for(admin, cast.ann)
        assert "given before has stopped working" in text(page)
        assert "no longer works" in text(Client().get(old, follow=True))
        assert "no longer works" in text(phone.post(opened, {"new_password1": NEW, "new_password2": NEW}))
        assert "password is saved" in text(choose_password(new))

    def test_a_link_made_by_djangos_own_tokens_works_until_a_new_one_is_made(self, cast, signed_in):
        link = f"/password/{urlsafe_base64_encode(b'%d' % cast.ann.pk)}/{default_token_generator.make_token(cast.ann)}/"
        assert "This is for Ann Lee" in text(Client().get(link, follow=True))
        link_for(signed_in(cast.admin), cast.ann)
        assert "no longer works" in text(Client().get(link, follow=True))

    def test_a_stranger_who_asks_for_a_reset_cancels_nothing(self, cast, client, signed_in, settings, mailoutbox):
        settings.EMAIL_HOST = "localhost"
        link_for(signed_in(cast.admin), cast.ann)
        run_jobs()
        for _ in range(2):
            Member.objects.update(reset_asked_at=None)
            submit(client, "/password/forgotten/", name="Ann Lee")
            run_jobs()
        emailed = [re.search(r"http\S+", mail.body)[0] for mail in mailoutbox]
        assert ["This is for Ann Lee" in text(Client().get(link, follow=True)) for link in emailed] == [True] * 3

    def test_reloading_the_page_of_links_makes_no_new_one(self, cast, signed_in):
        admin = signed_in(cast.admin)
        link, page = link_for(admin, cast.ann)
        address = page.redirect_chain[-1][0]
        assert soup(admin.get(address)).select_one(".password-link input")["value"] == link
        choose_password(link)
        assert "The link for Ann Lee has stopped working" in text(admin.get(address), ".password-link")

    def test_a_new_password_lifts_the_throttle(self, cast, signed_in):
        for _ in range(5):
            sign_in("Ann Lee", "wrong")
        choose_password(link_for(signed_in(cast.admin), cast.ann)[0])
        assert sign_in("Ann Lee", NEW) == cast.ann

    def test_a_link_dies_when_the_member_leaves(self, cast, signed_in):
        link, _ = link_for(signed_in(cast.admin), cast.ann)
        Member.objects.filter(pk=cast.ann.pk).update(is_active=False)
        assert "no longer works" in text(Client().get(link, follow=True))

    def test_it_is_emailed_at_the_public_address_where_smtp_is_set(self, cast, signed_in, settings, mailoutbox):
        settings.EMAIL_HOST, settings.PUBLIC_URL = "localhost", "https://golf.example.org"
        link, page = link_for(signed_in(cast.admin), cast.ann)
        assert link.startswith("https://golf.example.org/password/")
        assert "Queued for ann@example.org, and not sent yet" in text(page)
        assert mailoutbox == []
        run_jobs()
        assert [(mail.to, link in mail.body) for mail in mailoutbox] == [(["ann@example.org"], True)]

    def test_a_forgotten_password_mails_each_of_a_couple_once(self, cast, client, settings, mailoutbox):
        assert "Ask one of the club's admins" in text(client.get("/password/forgotten/"))
        settings.EMAIL_HOST = "localhost"
        build.member("Tom Lee", email="ann@example.org")
        answers = {
            text(submit(client, "/password/forgotten/", name=name))
            for name in ("ann@example.org", "ann@example.org", "nobody")
        }
        assert len(answers) == 1
        run_jobs()
        assert [re.match("Hello (.*),", mail.body)[1] for mail in mailoutbox] == ["Ann Lee", "Tom Lee"]


def test_health_follows_the_database(db, client):
    assert client.get("/healthz").status_code == 200
    with patch("django.db.backends.utils.CursorWrapper.execute", side_effect=OperationalError):
        assert client.get("/healthz").status_code == 503


def test_a_wrong_host_name_is_told_the_fix(db, client):
    response = client.get("/", headers={"Host": "golf.example.org"})
    assert (response.status_code, "CLUBHOUSE_URL" in text(response)) == (400, True)
