"""Calls at any depth need no more memory from the system."""

import resource

from tests.stack_room import with_stack_room

TURNS = 2_000


def pages_taken_by_a_loop(depth):
    if depth:
        return pages_taken_by_a_loop(depth - 1)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(TURNS):
        do_nothing()
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before


def do_nothing():
    pass


def test_no_loop_takes_a_page_of_memory_on_every_turn():
    assert with_stack_room(lambda: max(map(pages_taken_by_a_loop, range(600)))) < TURNS / 2
