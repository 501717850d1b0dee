"""Members are told that they are entered, when they start, and what changes."""

from datetime import time, timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse.mail.models import QueuedMail
from clubhouse.mail.retries import note_failure
from clubhouse.mail.troubles import MailFailure, Trouble
from clubhouse.member_data.changes import anonymise_member, mentions_to_erase, merge_members
from clubhouse.models import Notice
from clubhouse.services.notices.silence import telling_nobody
from clubhouse.wording.dates import day_name
from matches.models import Stage
from matches.rules.game import Status
from matches.services.competition import entries, groups, own_entry, planning, running
from matches.services.notices.messages import write_to_entrants
from tests import build, pages, told
from tests.background import run_jobs
from tests.matches import days, games


def day(ahead):
    return day_name(build.days_ago(-ahead), "short-weekday")


def at(hour, minute=0, **how):
    return groups.Draw(time(hour, minute), groups.Order.ENTRY, **{"group_size": 2, **how})


def change_round(cup, cast, ahead=3, number=1, **fields):
    draft = Stage(number=number, played_on=build.days_ago(-ahead), tee=cast.white, womens_tee=cast.white, **fields)
    planning.save_round(competition_id=cup.pk, draft=draft, by=cast.carol)


@pytest.fixture
def cup(cast):
    """Ann plays with Bob, and the admin with a guest."""
    return days.create(cast.carol, cast.white, [cast.ann, cast.bob, cast.admin, "Gil"], ago=-3)


@pytest.fixture
def drawn(cup, cast):
    days.draw(cup, cast.carol, at(8))
    told.all_read()
    return cup


def test_being_entered_by_somebody_else_is_told(cup, cast):
    assert told.titles(cast.ann) == [f"You are entered in Spring Cup on {day(3)}"]


def test_entering_and_leaving_by_oneself_tell_only_a_partner(cast):
    pairs = days.create(cast.carol, cast.white, pairing="betterball", ago=-3)
    entries.enter(competition_id=pairs.pk, partners=[cast.bob], by=cast.ann)
    assert told.titles(cast.ann) == []
    assert f"You are partnered with {cast.ann}." in told.only(cast.bob).detail
    told.all_read()
    own_entry.take_own_entry_out(competition_id=pairs.pk, by=cast.ann)
    assert told.titles(cast.ann) == []
    assert told.titles(cast.bob) == ["Your entry in Spring Cup has changed"]


def test_entering_and_drawing_again_and_again_make_one_notice_each(cup, cast):
    for hour in (7, 9, 8):
        days.draw(cup, cast.carol, at(hour))
    wording = told.only(cast.admin)
    assert wording.title == f"Your tee time is {day(3)}, 08:10: Spring Cup"
    assert wording.detail == f"{day(3)}, 08:10, from hole 1 at Heath, White tee. Group 2, with Gil."
    assert wording.address == f"/competitions/{cup.pk}/start-sheet/"
    assert told.unread() == 3


def test_ten_minutes_of_shuffling_send_one_email_each(cast, settings, mailoutbox):
    settings.EMAIL_HOST, settings.PUBLIC_URL = "mail.example", "https://club.example"
    dan = build.member("Dan Dale", email="dan@example.org")
    with time_machine.travel(timezone.now(), tick=False) as clock:
        cup = days.create(cast.carol, cast.white, [dan, "Gil"], ago=-3)
        for hour in (7, 9, 8):
            days.draw(cup, cast.carol, at(hour))
            clock.shift(timedelta(minutes=5))
            run_jobs()
        assert mailoutbox == []
        clock.shift(timedelta(minutes=6))
        run_jobs()
    [mail] = mailoutbox
    assert mail.subject.startswith(f"Your tee time is {day(3)}, 08:00")


def test_a_tee_time_for_today_is_emailed_sooner(cast, settings, mailoutbox):
    settings.EMAIL_HOST, settings.PUBLIC_URL = "mail.example", "https://club.example"
    dan = build.member("Dan Dale", email="dan@example.org")
    days.draw(days.create(cast.carol, cast.white, [dan]), cast.carol)
    with time_machine.travel(timezone.now() + timedelta(minutes=3)):
        run_jobs()
    assert len(mailoutbox) == 1


def test_a_new_time_says_what_it_was_and_changing_it_back_tells_nothing(drawn, cast):
    days.draw(drawn, cast.carol, at(9))
    wording = told.only(cast.ann)
    assert wording.title == f"Your tee time is now {day(3)}, 09:00: Spring Cup"
    assert f"It was {day(3)}, 08:00, from hole 1" in wording.detail
    days.draw(drawn, cast.carol, at(8))
    assert told.unread() == 0


def test_a_tee_time_that_has_changed_leaves_the_list_and_comes_back_if_it_is_put_back(drawn, cast, signed_in):
    days.draw(drawn, cast.carol, at(9))
    listed = pages.texts(signed_in(cast.ann).get("/notices/"), ".told a > span")
    assert listed == [f"Your tee time is now {day(3)}, 09:00: Spring Cup"]
    days.draw(drawn, cast.carol, at(8))
    listed = pages.texts(signed_in(cast.bob).get("/notices/"), ".told a > span")
    assert listed == [f"Your tee time is {day(3)}, 08:00: Spring Cup"]


@pytest.mark.parametrize(
    ("change", "title"),
    [
        (lambda cup, by: days.draw(cup, by, at(9)), "Your tee time is now"),
        (lambda cup, by: entries.remove_entry(competition_id=cup.pk, number=1, by=by), "You have been taken out"),
        (lambda cup, by: planning.delete_competition(competition_id=cup.pk, by=by), "is cancelled"),
    ],
    ids=["moved", "taken out", "cancelled"],
)
def test_a_tee_time_that_has_stood_is_taken_as_known_though_its_notice_is_unread(cup, cast, change, title):
    days.draw(cup, cast.carol, at(8))
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        change(cup, cast.carol)
    assert title in told.only(cast.ann).title


def test_a_tee_time_whose_email_was_put_off_is_still_emailed_after_a_change_is_put_back(cast, settings, mailoutbox):
    settings.EMAIL_HOST, settings.PUBLIC_URL = "mail.example", "https://club.example"
    with time_machine.travel(timezone.now()) as clock:
        cup = days.create(cast.carol, cast.white, [cast.ann], ago=-3)
        days.draw(cup, cast.carol, at(8))
        clock.shift(timedelta(minutes=11))
        note_failure(QueuedMail.objects.get(), MailFailure(Trouble.PUT_OFF, "451 Try again later"))
        days.draw(cup, cast.carol, at(9))
        days.draw(cup, cast.carol, at(8))
        clock.shift(timedelta(minutes=11))
        run_jobs()
    assert [f"Your tee time is {day(3)}, 08:00" in mail.subject for mail in mailoutbox] == [True]


@pytest.mark.parametrize(("days_held_up", "emails"), [(3, 1), (4, 0)])
def test_a_tee_time_is_not_emailed_once_its_day_has_gone(cast, settings, mailoutbox, days_held_up, emails):
    settings.EMAIL_HOST, settings.PUBLIC_URL = "mail.example", "https://club.example"
    with time_machine.travel(timezone.now().replace(hour=12)) as clock:
        days.draw(days.create(cast.carol, cast.white, [cast.ann], ago=-3), cast.carol)
        clock.shift(timedelta(days_held_up))
        run_jobs()
    assert len(mailoutbox) == emails


def test_removing_the_only_round_that_is_still_to_come_is_told(cast):
    cup = days.create(cast.carol, cast.white, [cast.ann], ago=1)
    days.add_round(cup, cast.carol, cast.white, ago=-1)
    told.all_read()
    planning.remove_last_round(competition_id=cup.pk, number=2, by=cast.carol)
    assert told.titles(cast.ann) == ["Called off: Spring Cup, round 2"]


def test_only_those_whom_a_change_reaches_are_told(drawn, cast):
    days.move(drawn, cast.carol, {4: 3})
    assert told.titles(cast.admin) == ["Your group has changed: Spring Cup"]
    assert told.unread() == 1


def test_a_new_hole_or_tee_is_told(drawn, cast):
    days.draw(drawn, cast.carol, at(8, starting=groups.Starting.TWO_TEES))
    assert "from hole 10" in told.only(cast.admin).detail
    red = build.tee("Heath", "Rust", "70.0", 120)
    entries.change_entry(competition_id=drawn.pk, number=1, details={"tee": red}, statuses={}, by=cast.carol)
    assert told.only(cast.ann).title == "Where you start has changed: Spring Cup"
    assert told.titles(cast.bob) == []


@pytest.mark.parametrize(
    ("change", "title"),
    [
        (lambda cup, by: days.move(cup, by, {1: None}), "You no longer have a tee time: Spring Cup"),
        (lambda cup, by: days.mark(cup, by, 1, Status.WITHDRAWN), "You are marked as withdrawn in Spring Cup"),
        (
            lambda cup, by: entries.remove_entry(competition_id=cup.pk, number=1, by=by),
            "You have been taken out of Spring Cup",
        ),
    ],
)
def test_being_left_out_is_told_to_them_and_their_group(drawn, cast, change, title):
    change(drawn, cast.carol)
    assert told.titles(cast.ann) == [title]
    assert told.titles(cast.bob) == ["Your group has changed: Spring Cup"]


def test_an_entry_made_and_removed_unseen_tells_nothing(cup, cast):
    entries.remove_entry(competition_id=cup.pk, number=1, by=cast.carol)
    assert told.titles(cast.ann) == []


def test_a_new_date_is_told_whether_or_not_there_is_a_draw(drawn, cast):
    days.move(drawn, cast.carol, {3: None})
    told.all_read()
    change_round(drawn, cast, ahead=10)
    assert told.titles(cast.ann) == [f"Your tee time is now {day(10)}, 08:00: Spring Cup"]
    assert told.titles(cast.admin) == [f"Spring Cup is now on {day(10)}"]


def test_each_round_is_told_as_it_is_added_drawn_and_called_off(drawn, cast):
    days.add_round(drawn, cast.carol, cast.white, ago=-4)
    assert told.titles(cast.ann) == [f"Spring Cup, round 2 is on {day(4)}"]
    days.draw(drawn, cast.carol, at(13), number=2)
    wording = told.only(cast.ann)
    assert wording.title == f"Your tee time is {day(4)}, 13:00: Spring Cup, round 2"
    assert [line[:8] for line in wording.detail.splitlines()] == ["Round 1:", "Round 2:"]
    told.all_read()
    planning.remove_last_round(competition_id=drawn.pk, number=2, by=cast.carol)
    assert told.titles(cast.ann) == ["Called off: Spring Cup, round 2"]
    told.all_read()
    change_round(drawn, cast, abandoned=True)
    assert told.titles(cast.ann) == ["Called off: Spring Cup"]


def test_a_team_day_names_the_team_and_the_opponent(cast):
    match = days.create(cast.carol, cast.white, [cast.ann, cast.bob], format="match", ago=-3)
    days.draw(match, cast.carol)
    assert told.only(cast.ann).detail.splitlines()[0] == "You play for Greens."
    assert told.only(cast.ann).detail.endswith(f"Match 1, against {cast.bob}.")


def test_deleting_it_is_told_to_those_who_knew_that_they_were_in_it(drawn, cast):
    dan = build.member("Dan Dale")
    days.add(drawn, cast.carol, dan)
    planning.delete_competition(competition_id=drawn.pk, by=cast.carol)
    assert told.titles(cast.ann) == [f"Spring Cup on {day(3)} is cancelled"]
    assert told.titles(dan) == []
    assert set(Notice.objects.values_list("kind", flat=True)) == {"matches.cancelled"}


@pytest.mark.parametrize(("hours_before", "is_given"), [(0, True), (25, False)])
def test_a_message_just_before_deleting_it_is_not_lost(cup, cast, hours_before, is_given):
    write_to_entrants(competition_id=cup.pk, text="Bob Young says that it is flooded.", by=cast.carol)
    with time_machine.travel(timezone.now() + timedelta(hours=hours_before)):
        planning.delete_competition(competition_id=cup.pk, by=cast.carol)
    assert told.only(cast.ann).detail.endswith("\nBob Young says that it is flooded.") == is_given
    anonymise_member(member=cast.bob, by=cast.admin, ticked=[each.key for each in mentions_to_erase(cast.bob)])
    assert "Young" not in told.only(cast.ann).detail


def test_a_competition_that_is_typed_in_afterwards_has_no_tee_times_to_tell(cast):
    past = days.create(cast.carol, cast.white, [cast.ann, cast.bob], ago=2)
    days.draw(past, cast.carol)
    planning.delete_competition(competition_id=past.pk, by=cast.carol)
    assert not Notice.objects.exists()


def test_printing_starting_play_and_moving_a_player_who_is_out_tell_nothing(cast):
    with telling_nobody():
        today = days.create(cast.carol, cast.white, [cast.ann, "Gil"])
        [card] = days.draw(today, cast.carol)
    running.prepare_cards(competition_id=today.pk, number=1, by=cast.carol)
    games.score(card, {"1": [4]}, by=cast.ann)
    days.move(today, cast.carol, {1: 2})
    assert not Notice.objects.exists()


def test_a_draw_that_is_rolled_back_tells_nothing(drawn, cast):
    with transaction.atomic():
        days.draw(drawn, cast.carol, at(9))
        transaction.set_rollback(True)
    assert told.unread() == 0


def test_the_names_in_a_notice_follow_a_merge_and_an_anonymising(cup, cast):
    days.draw(cup, cast.carol, at(8))
    robert = build.member("Robert Young")
    merge_members(kept=robert, gone=cast.bob, by=cast.admin)
    assert told.only(cast.ann).detail.endswith("with Robert Young.")
    anonymise_member(member=robert, by=cast.admin)
    assert "Young" not in told.only(cast.ann).detail


def test_telling_a_larger_field_takes_no_more_queries(cast):
    def queries_about_notices(size):
        field = [build.member(f"Player {size} {number}", password=None) for number in range(size)]
        competition = days.create(cast.carol, cast.white, field, ago=-3)
        with CaptureQueriesContext(connection) as queries:
            days.draw(competition, cast.carol)
        assert Notice.objects.filter(member__in=field).count() == size
        return len([query for query in queries if "matches_" not in query["sql"]])

    assert queries_about_notices(4) == queries_about_notices(24)
