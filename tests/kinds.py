"""Marks each test by what it needs, so that `pytest -m` can choose and a new test needs no mark of its own."""

import inspect
from pathlib import Path

import pytest
from hypothesis import is_hypothesis_test

BROWSER_FIXTURES = {"browser", "engine"}
SERVER_FIXTURES = {"live_server", "postgres_cluster"}
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
# The helpers that start other programs.
SERVER_MODULES = {"tests.process", "tests.postgres", "tests.ports"}
SLOWEST_FIRST = ("browser", "server", "sweep", "database")


def marks_for(item):
    fixtures = set(item.fixturenames)
    uses_database = bool(fixtures & DATABASE_FIXTURES or item.get_closest_marker("django_db"))
    marks = []
    if uses_database:
        marks.append(pytest.mark.database)
    if fixtures & BROWSER_FIXTURES:
        marks.append(pytest.mark.browser)
    # Those programs have databases of their own, so a test beside them that uses the tests' database starts none.
    if fixtures & SERVER_FIXTURES or (_imports_from(SERVER_MODULES, item.module) and not uses_database):
        marks.append(pytest.mark.server)
    is_generated = is_hypothesis_test(item.obj) or _imports_from({"hypothesis.stateful"}, item.module)
    if uses_database and (is_generated or _walks_the_site(item)):
        marks.append(pytest.mark.sweep)
    return marks


def slowest_files_first(items):
    """So that no worker is left with a long file at the end, and tests that wait leave their core to other work."""
    rank_of_file = {}
    for item in items:
        rank = next((n for n, kind in enumerate(SLOWEST_FIRST) if item.get_closest_marker(kind)), len(SLOWEST_FIRST))
        rank_of_file[item.path] = min(rank, rank_of_file.get(item.path, rank))
    items.sort(key=lambda item: rank_of_file[item.path])


def _walks_the_site(item):
    """The tests of one app are in its folder. Those at the top go through every route or page."""
    return item.path.parent == Path(__file__).parent


def _imports_from(sources, module):
    for imported in vars(module).values():
        origin = imported.__name__ if inspect.ismodule(imported) else getattr(imported, "__module__", None)
        if origin in sources:
            return True
    return False
