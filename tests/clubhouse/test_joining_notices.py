"""Admins are told that requests to join wait, and a person that theirs was approved."""

from datetime import timedelta

import time_machine
from django.utils import timezone

from clubhouse.models import Member, Notice
from clubhouse.services.joining import answering
from clubhouse.services.joining.notices import forget_lapsed_requests
from tests import told
from tests.clubhouse.joining import asked


def approve_all(admin):
    seen = {each.request.pk: answering.digest_of(each) for each in answering.waiting_applicants()}
    answering.approve_plain(seen=seen, by=admin)


def test_however_many_ask_admins_are_told_once_a_day_and_none_of_what_was_typed(cast):
    asked("Buy pills", note="at pills.example")
    wording = told.only(cast.admin)
    assert "pills" not in wording.title + wording.detail
    assert told.titles(cast.carol) == []
    told.all_read()
    asked("Dan Dale")
    assert told.unread() == 0
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        asked("Eve Oakes")
    assert told.titles(cast.admin) == ["Somebody is waiting to join"]


def test_it_is_withdrawn_once_the_last_is_answered_or_lapses(cast):
    for request in (asked("Dan Dale"), asked("Eve Oakes")):
        assert told.unread() == 1
        answering.decline(request_ids=[request.pk], by=cast.admin)
    assert not Notice.objects.exists()
    asked("Fay Frost")
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        forget_lapsed_requests.call()
    assert not Notice.objects.exists()


def test_an_approval_is_told_unless_it_is_taken_back(cast):
    request = asked("Dan Dale", email="dan@example.org")
    approve_all(cast.admin)
    assert told.titles(Member.objects.get(name="Dan Dale")) == ["Your request to join is approved"]
    assert told.titles(cast.admin) == []
    answering.take_back(request_id=request.pk, by=cast.admin)
    assert not Notice.objects.exists()
