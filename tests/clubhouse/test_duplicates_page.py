"""The Possible duplicates page, and the answers that it remembers."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.models import DistinctPair, Import, ImportChange, Member
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.services.members import save_members
from handicaps.models import Round
from handicaps.services.rounds import add_rounds, correct_round, delete_round
from tests import build, pages
from tests.ratings import club as chess

PAGE = "/duplicates/"


def stored_twice(cast, days=1):
    """As an earlier version could leave them: each round as a total, and again hole by hole."""
    add_rounds(
        [build.draft(cast.ann, cast.white, score, ago) for ago in range(1, days + 1) for score in (90, [5] * 18)]
    )


def opened(client, address=PAGE):
    """A way to answer the page's first pair, as it is drawn now."""
    form = pages.soup(client.get(address)).select_one("form.duplicate")
    return lambda answer, **more: client.post(
        form["action"], pages.values_of(form) | {"answer": answer} | more, follow=True
    )


def test_an_empty_page_says_so_and_more_leads_the_committee_there(cast, signed_in):
    assert "Nothing seems to be here twice" in pages.text(signed_in(cast.carol).get(PAGE), ".empty")
    linked = [PAGE.encode() in signed_in(who).get("/account/").content for who in (cast.carol, cast.ann)]
    assert linked == [True, False]


@pytest.mark.parametrize("keep_the_other", [False, True])
def test_two_rounds_are_made_one(cast, signed_in, keep_the_other):
    stored_twice(cast)
    total, by_hole = Round.objects.all()
    done = opened(signed_in(cast.carol))("one", **{"keep": total.pk} if keep_the_other else {})
    assert Round.objects.get() == (total if keep_the_other else by_hole)
    assert pages.text(done, ".notice.success").startswith("The round counts once for Ann Lee")
    assert pages.texts(done, "form.duplicate") == []


def test_these_are_two_is_remembered_and_can_be_taken_back(cast, signed_in):
    stored_twice(cast)
    client = signed_in(cast.carol)
    done = opened(client)("two")
    assert (pages.texts(done, "form.duplicate"), Round.objects.count()) == ([], 2)
    assert "1 pair was said to be two" in pages.text(done)
    opened(client, f"{PAGE}?answered=1")("ask-again")
    assert len(pages.texts(client.get(PAGE), "form.duplicate")) == 1


@pytest.mark.parametrize(
    ("meanwhile", "answer", "told"),
    [
        (lambda cast, both: delete_round(round_id=both[1].pk, by=cast.ann), "one", "no longer look alike"),
        (lambda cast, both: delete_round(round_id=both[0].pk, by=cast.ann), "two", "no longer look alike"),
        (lambda cast, both: remember_as_distinct(Round, [(both[0].pk, both[1].pk)]), "one", "these are two"),
        (
            lambda cast, both: [
                correct_round(round_id=each.pk, draft=build.draft(cast.ann, cast.white, 91), by=cast.ann)
                for each in both
            ],
            "one",
            "has been changed since you looked",
        ),
        (lambda cast, both: None, "three", "Say whether they are one or two"),
    ],
)
def test_a_late_answer_changes_nothing(cast, signed_in, meanwhile, answer, told):
    stored_twice(cast)
    send = opened(signed_in(cast.carol))
    meanwhile(cast, list(Round.objects.all()))
    before = list(Round.objects.all()), DistinctPair.objects.count()
    assert told in pages.text(send(answer), ".notice.error")
    assert (list(Round.objects.all()), DistinctPair.objects.count()) == before


def test_a_record_outside_the_pair_cannot_be_the_one_kept(cast, signed_in):
    stored_twice(cast)
    other = build.post(cast.bob, cast.white, 90)
    assert "Choose which" in pages.text(opened(signed_in(cast.carol))("one", keep=other.pk), ".notice.error")


def test_only_an_admin_is_led_to_a_merge(cast, signed_in):
    namesake, client = build.member("Bob Young", password=None), signed_in(cast.carol)
    page = client.get(PAGE)
    assert "Only an admin can merge" in pages.text(page, ".notice.info")
    assert pages.texts(page, "form.duplicate button") == ["These are two"]
    assert opened(client)("one", keep=cast.bob.pk).status_code == 403
    review = opened(signed_in(cast.admin))("one")
    assert review.redirect_chain == [(f"/members/{cast.bob.pk}/merge/?other={namesake.pk}", 302)]


def test_an_answer_leads_back_to_its_sort_and_page(cast, signed_in):
    stored_twice(cast, days=23)
    build.member("Bob Young", password=None)
    done = opened(signed_in(cast.carol), f"{PAGE}?of=round&page=2")("two")
    assert pages.texts(done, ".tabs a") == ["Members (1)", "Rounds (22)"]
    assert len(pages.texts(done, "form.duplicate")) == 2


def test_more_pairs_and_more_imports_take_no_more_queries(cast, signed_in):
    client, ladder, counts = signed_in(cast.admin), chess.rating_list(), []
    for size in (2, 8):
        stored_twice(cast, days=size)
        save_members([Member(name="Eve Hart") for _ in range(size)])
        for day in range(size):
            chess.load(f"date,white,black,result\n{build.days_ago(10 * size + day)},Ann Lee,Bob Young,1-0")
            chess.play(ladder, cast.ann, cast.bob, when=10 * size + day)
        DistinctPair.objects.all().delete()
        Import.objects.update(by=cast.carol)
        with CaptureQueriesContext(connection) as queries:
            assert [client.get(address).status_code for address in (PAGE, "/files/imports/")] == [200, 200]
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_answers_and_changes_about_a_deleted_record_do_not_outlast_a_migration(cast):
    """A restore ends with one, and may then give that record's id to another."""
    build.load("courses", "course,tee,rating,hole,par\n" + "".join(f"Orchard,Yellow,36,{n},4\n" for n in range(1, 10)))
    remember_as_distinct(Member, [(cast.ann.pk, cast.bob.pk), (cast.ann.pk, cast.carol.pk)])
    call_command("migrate", verbosity=0)
    assert (DistinctPair.objects.count(), ImportChange.objects.count()) == (2, 1)
    cast.bob.delete()
    cast.nine.delete()
    call_command("migrate", verbosity=0)
    assert (DistinctPair.objects.get().second_id, ImportChange.objects.count()) == (cast.carol.pk, 0)
