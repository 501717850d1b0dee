"""A request that would take long is answered by a job, while its browser watches a progress page."""

from datetime import timedelta

import pytest
import time_machine
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.test import Client
from django.urls import path
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from clubhouse import urls
from clubhouse.background import history, stored_requests
from clubhouse.background.long_work import expect_long_work
from clubhouse.background.worker import run_next_job
from clubhouse.data_folder.background import is_held
from clubhouse.member_data.changes import anonymise_member
from clubhouse.models import Course, Member, Notice
from clubhouse.pages.long_requests import MOST_UNFINISHED_EACH, may_take_long
from clubhouse.services import progress
from clubhouse.signin import BACKEND
from clubhouse.submissions import receipts
from tests.background import AS_A_BROWSER, finished, run_jobs

pytestmark = pytest.mark.urls(__name__)
seen_while_working, while_listing = [], []
KEY = {"submission": "0b0e5a3c-6c2f-4e0e-9d5a-1f2e3d4c5b6a"}


@may_take_long("Adding a course")
def add_course(request):
    with transaction.atomic():
        Course.objects.create(name=request.POST["name"])
        expect_long_work()
    messages.success(request, f"{request.user} added {request.POST['name']}.")
    return redirect("home")


@may_take_long("Adding two courses")
def add_two_courses(request):
    Course.objects.create(name="First")
    expect_long_work()
    Course.objects.create(name="Second")
    return redirect("home")


@may_take_long("Counting")
def count(request):
    expect_long_work()
    for _hole in progress.track([1], "Counting holes", 18):
        seen_while_working.extend(map(stored_requests.progress_of, DBTaskResult.objects.running()))
    return render(request, "refused.html", {"title": "Counted", "reason": request.GET["what"]})


@may_take_long("Making the file")
def download(request):
    expect_long_work()
    return HttpResponse(b"\xff,1\r\n", headers={"Content-Disposition": 'attachment; filename="a.csv"'})


@may_take_long("Adding a course")
def add_if_free(request):
    expect_long_work()
    name = request.POST["name"]
    if is_held(receipts.folder() / receipts.keyed_digest(request.path)):
        seen_while_working.append("The page is locked")
    if "step" in request.POST:
        return HttpResponse(f"Would add {name}")
    if not Course.objects.get_or_create(name=name)[1]:
        messages.error(request, f"{name} is taken.")
    return redirect("home")


@may_take_long("Listing names", one_at_a_time=True)
def list_names(request):
    expect_long_work()
    names = ", ".join(Member.objects.values_list("name", flat=True))
    if while_listing:
        while_listing.pop()()
    return HttpResponse(names, headers={"Content-Disposition": "attachment"})


urlpatterns = [
    path("add-if-free/", add_if_free),
    path("names/", list_names),
    path("add/", add_course),
    path("add-two/", add_two_courses),
    path("count/", count),
    path("download/", download),
    *urls.urlpatterns,
]


@pytest.fixture
def browser_of():
    def browser(member):
        client = Client(headers=AS_A_BROWSER)
        client.force_login(member, BACKEND)
        return client

    return browser


@pytest.fixture
def ann(cast, browser_of):
    return browser_of(cast.ann)


def _courses_named(name):
    return Course.objects.filter(name=name).count()


def test_a_change_is_made_once_by_the_job_and_its_message_reaches_the_browser(cast, ann):
    sent = ann.post("/add/", {"name": "Bräu & <Dunes>"})
    assert "Waiting for its turn" in ann.get(sent["Location"]).text
    assert _courses_named("Bräu & <Dunes>") == 0

    answer = finished(ann, sent)

    assert answer["Location"] == "/"
    assert f"{cast.ann} added Bräu &amp; &lt;Dunes&gt;." in ann.get("/").text
    assert _courses_named("Bräu & <Dunes>") == 1
    assert "That job is over" in ann.get(sent["Location"]).text
    assert not stored_requests.stored_requests_of(cast.ann.pk).exists()
    assert not Notice.objects.exists()


def test_somebody_who_left_the_page_is_told_where_to_see_how_it_went(cast, ann):
    sent = ann.post("/add/", {"name": "Dunes"})
    run_jobs()
    assert "Dunes" not in str(stored_requests.stored_requests_of(cast.ann.pk).get().args_kwargs)
    wording = stored_requests.JOB_ENDED.words(Notice.objects.get(member=cast.ann))
    assert (wording.title, wording.address) == ("“Adding a course” has ended. See how it went", sent["Location"])
    for days, notices in ((6, 1), (8, 0)):
        with time_machine.travel(timezone.now() + timedelta(days)):
            stored_requests.clear_old_answers.call()
        assert Notice.objects.count() == stored_requests.stored_requests_of(cast.ann.pk).count() == notices


def test_only_a_form_that_passes_the_csrf_check_reaches_a_job(cast):
    client = Client(headers=AS_A_BROWSER, enforce_csrf_checks=True)
    client.force_login(cast.ann, BACKEND)
    assert client.post("/add/", {"name": "Dunes"}).status_code == 403
    token = str(client.get("/account/").context["csrf_token"])
    sent = client.post(
        "/add/", {"name": "Dunes", "csrfmiddlewaretoken": token}, headers={"Origin": "http://testserver"}
    )
    assert finished(client, sent)["Location"] == "/"
    assert _courses_named("Dunes") == 1


@pytest.mark.parametrize("key", [{}, KEY])
def test_a_form_that_is_sent_twice_makes_one_job(ann, key):
    first, second = (ann.post("/add/", {"name": "Dunes"} | key) for _ in range(2))
    assert first["Location"] == second["Location"]
    assert run_jobs() == 1
    assert _courses_named("Dunes") == 1


def test_a_script_gets_the_answer_itself(cast, signed_in):
    assert signed_in(cast.ann).post("/add/", {"name": "Dunes"})["Location"] == "/"
    assert _courses_named("Dunes") == 1


@pytest.mark.django_db(transaction=True)
def test_a_request_that_has_saved_something_is_not_begun_again(ann):
    assert ann.post("/add-two/")["Location"] == "/"
    assert run_jobs() == 0
    assert (_courses_named("First"), _courses_named("Second")) == (1, 1)


def test_a_page_is_given_once_at_its_own_address_with_progress_on_the_way(ann):
    seen_while_working.clear()
    sent = ann.get("/count/?what=Eighteen")
    run_jobs()
    address = ann.get(sent["Location"])["Location"]

    assert seen_while_working == [{"step": "Counting holes", "done": 0, "total": 18}]
    assert address.startswith("/count/?what=Eighteen&job=")
    assert "Eighteen" in ann.get(address).text
    assert ann.get(address)["Location"] == "/count/?what=Eighteen"


def test_the_progress_bar_reloads_its_page_when_the_job_ends(ann):
    address = ann.get("/count/?what=1")["Location"]
    assert "HX-Refresh" not in ann.get(address, headers={"HX-Request": "true"})
    run_jobs()
    assert ann.get(address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_download_can_be_fetched_again_for_an_hour(ann):
    sent = ann.get("/download/")
    assert [finished(ann, sent).content for _ in range(2)] == [b"\xff,1\r\n"] * 2
    stored_requests.clear_old_answers.call()
    assert "Your file is ready" in ann.get(sent["Location"]).text
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        stored_requests.clear_old_answers.call()
    assert "That job is over" in ann.get(sent["Location"]).text


def test_nobody_else_sees_a_job_or_its_answer(cast, ann, browser_of):
    sent = ann.get("/download/")
    run_jobs()
    address, admin = ann.get(sent["Location"]).context["address"], browser_of(cast.admin)
    assert "That job is over" in admin.get(sent["Location"]).text
    assert admin.get(address)["Location"] == "/download/"
    assert admin.get("/download/?job=nonsense")["Location"] == "/download/"


def test_access_is_checked_again_when_the_job_runs(cast, ann):
    ann.post("/add/", {"name": "Dunes"})
    Member.objects.filter(pk=cast.ann.pk).update(is_active=False)
    run_jobs()
    assert _courses_named("Dunes") == 0


def test_a_change_that_was_cut_short_is_not_made_again_but_a_page_is(ann):
    change, page = ann.post("/add/", {"name": "Dunes"}), ann.get("/count/?what=Eighteen")
    for job in DBTaskResult.objects.all():
        job.claim("a process that was then killed")

    assert "Eighteen" in finished(ann, page).text
    assert "The site stopped part of the way through" in ann.get(change["Location"]).text
    assert _courses_named("Dunes") == 0


def test_one_member_cannot_fill_the_queue(ann):
    for number in range(MOST_UNFINISHED_EACH):
        ann.get(f"/count/?what={number}")
    assert "That was not begun" in ann.get("/count/?what=more", follow=True).text
    assert run_jobs() == MOST_UNFINISHED_EACH


def test_a_form_that_a_job_accepted_is_not_acted_on_again_and_says_what_it_did(ann):
    form = {"name": "Dunes"} | KEY
    finished(ann, ann.post("/add/", form))
    ann.get("/")
    again = ann.post("/add/", form, follow=True)
    assert again.redirect_chain == [("/", 302)]
    assert "added Dunes" in again.text
    assert "nothing was done a second time" in again.text
    assert (run_jobs(), _courses_named("Dunes")) == (0, 1)


def test_a_form_that_a_job_refused_or_only_previewed_can_be_sent_again(cast, ann):
    form = {"name": "Dunes"} | KEY
    for _time in range(2):
        assert "Would add Dunes" in finished(ann, ann.post("/add-if-free/", form | {"step": "preview"})).text
    taken = Course.objects.create(name="Dunes")
    assert "Dunes is taken" in ann.get(finished(ann, ann.post("/add-if-free/", form))["Location"]).text
    taken.delete()
    finished(ann, ann.post("/add-if-free/", form))
    assert _courses_named("Dunes") == 1


def test_nobody_else_saves_a_page_while_a_job_is_saving_it(ann):
    seen_while_working.clear()
    finished(ann, ann.post("/add-if-free/", {"name": "Dunes", "seen": "a"} | KEY))
    assert seen_while_working == ["The page is locked"]


def test_somebody_who_signed_out_before_their_turn_is_told_that_nothing_was_done(cast, ann, browser_of):
    sent = ann.post("/add/", {"name": "Dunes"})
    ann.logout()
    run_jobs()
    assert "because you were signed out" in browser_of(cast.ann).get(sent["Location"]).text
    assert _courses_named("Dunes") == 0
    assert not history.failed_jobs()


def test_a_file_is_made_again_for_somebody_whose_role_has_changed(cast, browser_of):
    carol = browser_of(cast.carol)
    sent = carol.get("/download/")
    run_jobs()
    address = carol.get(sent["Location"]).context["address"]
    Member.objects.filter(pk=cast.carol.pk).update(role="member")
    assert carol.get(address)["Location"] == "/download/"


def test_anonymising_discards_every_answer_and_remakes_one_that_is_under_way(cast, ann, browser_of):
    bob = browser_of(cast.bob)
    earlier = bob.get("/names/")
    assert "Ann Lee" in finished(bob, earlier).text
    while_listing.append(lambda: anonymise_member(member=cast.ann, by=cast.admin))
    carol = browser_of(cast.carol)

    names = finished(carol, carol.get("/names/")).text

    assert "Bob Young" in names
    assert "Ann Lee" not in names
    assert "That job is over" in bob.get(earlier["Location"]).text


def test_a_change_waits_for_no_download(ann, cast, browser_of):
    browser_of(cast.bob).get("/names/")
    ann.post("/add/", {"name": "Dunes"})
    assert ann.get("/names/", follow=True).context["title"] == "Listing names"
    assert run_next_job("default")
    assert _courses_named("Dunes") == 1
    assert run_jobs() == 2
