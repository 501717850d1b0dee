"""The parts of the replay benchmark that need Django. Each runs in a process of its own and prints JSON."""

import json
import sys
from statistics import median
from time import perf_counter

import django

django.setup()

from django.db import transaction  # noqa: E402
from django.test import Client  # noqa: E402

from clubhouse.models import Member, Tee  # noqa: E402
from clubhouse.services import upkeep  # noqa: E402
from handicaps.models import Round  # noqa: E402
from handicaps.services.rounds import post_round  # noqa: E402
from tests import build  # noqa: E402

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


print(json.dumps({each.__name__: each for each in (recalculating, posting, signing_in)}[sys.argv[1]](*sys.argv[2:])))
