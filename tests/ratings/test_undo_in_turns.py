"""The undoing of a long import deletes its cached rows first, in turns. Stopping it there changes no fact."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from clubhouse.undo import undoing
from clubhouse.undo.undoing import preview_undo, undo_import
from ratings.models import Change, RatingList
from ratings.services import catching_up, replays
from ratings.undo import caches
from tests.background import run_jobs
from tests.ratings import club as chess
from tests.undoing import everything, latest, undo

GAMES = "date,white,black,result\n" + "".join(
    f"2024-0{month}-01,Ann Lee,Eve Hart,1-0\n2024-0{month}-01,Finn Marsh,Bob Young,0-1\n" for month in range(1, 6)
)


class Killed(BaseException):
    pass


@pytest.fixture(params=["the list goes", "only members go"])
def before_the_import(request, cast, monkeypatch):
    if request.param == "only members go":
        ladder = chess.rating_list(starts={cast.ann: (1500, 30), cast.bob: (1600, 50)})
        chess.play(ladder, cast.ann, cast.bob)
    before = everything()
    chess.load(GAMES, system="uschess")
    catching_up.recalculate(stale_only=False)
    monkeypatch.setattr(caches, "ROWS_A_TURN", 3)
    return before


def after_turn(number, monkeypatch, then):
    turns = []

    def between_turns():
        turns.append(1)
        if len(turns) == number:
            then()

    monkeypatch.setattr(caches, "give_way", between_turns)


def kill():
    raise Killed


def test_no_cached_row_of_what_goes_is_left_for_the_lock(cast, before_the_import, monkeypatch):
    left, moves = [], preview_undo(import_id=latest().pk, by=cast.carol).moves

    @contextmanager
    def counting():
        left.append(Change.objects.filter(member__imported_in=latest()).count())
        yield

    monkeypatch.setattr(undoing, "removing_members", counting)
    assert undo(latest(), cast.carol).moves == moves
    assert left == [0]
    assert everything() == before_the_import


@pytest.mark.parametrize("turn", [1, 4])
def test_after_a_kill_the_list_is_marked_and_a_job_makes_it_as_it_was(cast, before_the_import, monkeypatch, turn):
    imported, settled = everything(), list(Change.objects.order_by("pk"))
    monkeypatch.setattr(replays, "FEW_GAMES", 0)
    after_turn(turn, monkeypatch, kill)
    with pytest.raises(Killed):
        undo_import(import_id=latest().pk, by=cast.carol)

    marked = RatingList.objects.get()
    assert marked.marks
    assert Change.objects.count() < len(settled)
    assert list(marked.settled_changes.order_by("pk")) == [each for each in settled if each.day < marked.stale_from]
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        run_jobs()
    assert everything() == imported


def test_a_replay_that_overlaps_the_turns_does_not_count_on_rows_that_went(cast, before_the_import, monkeypatch):
    imported, overlapping = everything(), []
    monkeypatch.setattr(replays, "FEW_GAMES", 0)

    def between_turns():
        if overlapping:
            catching_up._store_in_batches(*overlapping)
            raise Killed
        seen = RatingList.objects.get()
        overlapping.extend([seen, catching_up.replay_reach(seen, seen.unrated_changes)])

    monkeypatch.setattr(caches, "give_way", between_turns)
    with pytest.raises(Killed):
        undo_import(import_id=latest().pk, by=cast.carol)
    catching_up.recalculate(stale_only=True)
    assert everything() == imported
