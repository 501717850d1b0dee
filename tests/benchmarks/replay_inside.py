"""The parts of the replay benchmark that need Django. Each runs in the club's own process."""

from statistics import median
from time import perf_counter, process_time

from django.db import transaction
from django.test import Client

from clubhouse.models import Member, Tee
from clubhouse.services import upkeep
from handicaps.models import Round
from handicaps.services.rounds import post_round
from tests import build

POSTS = 31


def seconds(work, *args, **kwargs):
    start = perf_counter()
    work(*args, **kwargs)
    return perf_counter() - start


def load_and_insert():
    """The yardstick. It is rolled back, which spares it the commit."""
    with transaction.atomic():
        rounds = list(Round.objects.all())
        for each in rounds:
            each.pk = None
        Round.objects.bulk_create(rounds, batch_size=1000)
        transaction.set_rollback(True)


def recalculating():
    return {"recalculate": seconds(upkeep.recalculate), "yardstick": seconds(load_and_insert)}


def reviewing(first_day):
    client, times = Client(headers={"Host": "localhost"}), {}
    client.force_login(build.member("Olive Organiser", role="committee"), "clubhouse.signin.MemberBackend")
    for name, choices in {"first": {}, "later": {"sort": "rise", "page": 2}}.items():
        start = process_time()
        assert client.get("/handicaps/review/", {"from": first_day, **choices}).status_code == 200
        times[name] = process_time() - start
    return times


def posting(*names):
    """The members take turns, and each round is taken back, so that every post meets the same record."""
    members, tee = [Member.objects.get(name=name) for name in names], Tee.objects.with_card().get()
    times = {name: [] for name in names}
    for _ in range(POSTS):
        for member in members:
            draft = build.draft(member, tee, [5] * 18, ago=0)
            with transaction.atomic():
                times[member.name].append(seconds(post_round, draft=draft, by=member))
                transaction.set_rollback(True)
    return [median(each) for each in times.values()]


def signing_in(name):
    client, member = Client(), build.member(name)
    client.force_login(member, "clubhouse.signin.MemberBackend")
    return {"session": client.cookies["sessionid"].value, "member": member.pk}
