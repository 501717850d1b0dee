"""The apps' hooks are called in one stated order, and an app written for the first release still plugs in."""

import json
import os
import subprocess
import sys
import warnings
from dataclasses import replace
from importlib import import_module

import pytest

from clubhouse import registry
from clubhouse.registry.order import LOCK_ORDER, club_first, in_lock_order

PRINT_THE_ORDERS = """
import json, sys, warnings
import django
from clubhouse import settings

settings.INSTALLED_APPS[:4] = sys.argv[1:]
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always", DeprecationWarning)
    django.setup()

from clubhouse import registry
from clubhouse.member_data.registered import member_data_in_lock_order
from clubhouse.registry.order import club_first, in_lock_order

def names(hooks):
    return [f"{hook.__module__}.{hook.__name__}" for hook in hooks]

print(json.dumps({
    "member data": [data.merging.__module__ for data in member_data_in_lock_order()],
    "replays ahead": names(data.replay_ahead for data in member_data_in_lock_order()),
    "undo": names(in_lock_order(registry.undo_parts)),
    "watchers": names(club_first(registry.member_watchers)),
    "recalculators": names(club_first(registry.recalculators)),
    "samples": names(club_first(registry.samples)),
    "warnings": [str(each.message) for each in caught if "has moved" in str(each.message)],
}))
"""
RELEASED_STYLE_APP = """
from contextlib import nullcontext
from clubhouse.persons.parts import Part

def merging(merge):
    return nullcontext()

def foresee(members):
    pass

PART = Part({}, merging=merging, foresee=foresee)
"""
USUAL_APPS = ["clubhouse.apps.ClubhouseConfig", "handicaps", "matches", "ratings"]


def orders_with(apps, folder):
    variables = {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "clubhouse.settings",
        "CLUBHOUSE_DATA": str(folder / "data"),
        "PYTHONPATH": os.pathsep.join([str(folder), *sys.path]),
    }
    command = [sys.executable, "-c", PRINT_THE_ORDERS, *apps]
    return json.loads(subprocess.run(command, env=variables, check=True, stdout=subprocess.PIPE).stdout)


def test_every_app_of_the_project_has_a_place_in_the_lock_order():
    assert set(registry.member_data) == set(LOCK_ORDER)


def test_the_order_of_the_installed_apps_changes_no_order_of_locks(tmp_path):
    usual = orders_with(USUAL_APPS, tmp_path)
    assert usual["member data"][:3] == ["ratings.member_data", "matches.member_data", "handicaps.member_data"]
    assert [name.rpartition(".")[2] for name in usual["undo"]] == [
        "RatingsUndo",
        "CardsUndo",
        "OfficialIndexesUndo",
        "HandicapsUndo",
        "MemoryUndo",
        "CoursesUndo",
        "MembersUndo",
    ]
    assert usual["warnings"] == []
    assert orders_with(reversed(USUAL_APPS), tmp_path) == usual


def test_another_apps_hooks_lock_first_and_build_last():
    def hook():
        pass

    assert in_lock_order([hook, *registry.samples])[0] is hook
    assert club_first([hook, *registry.samples])[-1] is hook


def test_an_app_with_a_people_module_is_still_found_and_is_warned(tmp_path):
    (tmp_path / "lockers").mkdir()
    (tmp_path / "lockers" / "__init__.py").touch()
    (tmp_path / "lockers" / "people.py").write_text(RELEASED_STYLE_APP)
    orders = orders_with([*USUAL_APPS, "lockers"], tmp_path)
    assert orders["member data"][:2] == ["lockers.people", "ratings.member_data"]
    assert orders["replays ahead"][0] == "lockers.people.foresee"
    assert "lockers.people.PART has moved to clubhouse.registry:member_data." in orders["warnings"]


def test_a_released_part_can_still_be_read_and_copied():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        part = import_module("clubhouse.persons.parts").Part({}, foresee=print)
    with pytest.warns(DeprecationWarning, match="has moved to"):
        assert replace(part, texts=[]).foresee is print
