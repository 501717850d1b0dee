"""A closed competition's standings are worked out once, and never given when anything that they rest on has changed."""

from decimal import Decimal

import pytest

from clubhouse.member_data.details import save_details
from matches.files import competitions, results
from matches.models import Competition, Entry, Player, Stage
from matches.services.competition import closing, kept_standings
from tests import build
from tests.background import AS_A_BROWSER, finished
from tests.matches import days


@pytest.fixture
def worked_out(monkeypatch, settings, tmp_path):
    """An entry for each time that a competition's result is worked out."""
    settings.DATA_FOLDER = tmp_path
    seen, field_of = [], kept_standings.field_of
    monkeypatch.setattr(kept_standings, "field_of", lambda roster: seen.append(roster) or field_of(roster))
    return seen


@pytest.fixture
def closed(day, cast, worked_out):
    days.score(day, cast.carol, {1: [4] * 18, 2: [5] * 18, 3: [5] * 9 + [6] * 9, 4: [6] * 9 + [5] * 9})
    days.close(day, cast.carol)
    return day


def afresh(folder):
    for path in folder.glob("standings/*"):
        path.unlink()
    return build.export_text("standings")


def test_after_the_night_nothing_is_worked_out_and_only_a_very_large_file_needs_a_job(
    closed, cast, worked_out, signed_in, monkeypatch
):
    monkeypatch.setattr(results, "MOST_ROUNDS_WHILE_WAITING", 1)
    competitions.keep_standings.call()
    answer = signed_in(cast.ann).get("/export/standings/", headers=AS_A_BROWSER)
    assert b",1,Ann Lee,,,18,0,," in answer.getvalue()
    monkeypatch.setattr(competitions, "_MOST_KEPT_ROUNDS_WHILE_WAITING", 1)
    bob = signed_in(cast.bob)
    assert b"Ann Lee" in finished(bob, bob.get("/export/standings/", headers=AS_A_BROWSER)).getvalue()
    assert len(worked_out) == 1


def test_names_are_never_kept_so_a_new_one_shows_with_no_more_work(closed, cast, worked_out, tmp_path):
    first = build.export_text("standings")
    assert "Countback" in first
    cast.ann.name = "Ann Young"
    save_details(member=cast.ann, fields=["name"])
    assert build.export_text("standings") == first.replace("Ann Lee", "Ann Young")
    assert len(worked_out) == 1
    kept = (tmp_path / "standings" / f"{closed.pk}.json").read_text()
    assert [name for name in ("Ann", "Bob", "Gil", "Hal") if name in kept] == []


@pytest.mark.parametrize(
    "change",
    [
        lambda: Player.objects.filter(position=2).update(scores=[3] * 18),
        lambda: Stage.objects.update(abandoned=True),
        lambda: Entry.objects.filter(number=2).update(handicap=Decimal(30)),
        lambda: Competition.objects.update(division_tops=[]),
    ],
    ids=["a score", "a round", "an entry", "the terms"],
)
def test_a_change_shows_even_if_no_version_does_as_after_a_restore(closed, tmp_path, change):
    Competition.objects.update(division_tops=["20"])
    before = build.export_text("standings")
    change()
    assert before != build.export_text("standings") == afresh(tmp_path)


def test_the_night_clears_away_the_file_of_one_that_is_no_longer_closed_or_there(closed, cast, tmp_path):
    folder = tmp_path / "standings"
    build.export_text("standings")
    (folder / f"{closed.pk + 1}.json").write_text("{}")
    competitions.keep_standings.call()
    assert [path.name for path in folder.iterdir()] == [f"{closed.pk}.json"]
    closing.reopen_competition(competition_id=closed.pk, by=cast.carol)
    competitions.keep_standings.call()
    assert list(folder.iterdir()) == []


def test_new_code_works_them_out_again(closed, worked_out, monkeypatch):
    build.export_text("standings")
    monkeypatch.setattr(kept_standings, "digest_of_code", lambda *apps: b"a later release")
    build.export_text("standings")
    assert len(worked_out) == 2


def test_nothing_is_kept_of_one_that_changed_while_it_was_read(closed, cast, monkeypatch, tmp_path):
    read_rosters = competitions.read_rosters

    def reopened_first(chosen):
        closing.reopen_competition(competition_id=closed.pk, by=cast.carol)
        return read_rosters(chosen)

    monkeypatch.setattr(competitions, "read_rosters", reopened_first)
    build.export_text("standings")
    assert not (tmp_path / "standings").exists()
