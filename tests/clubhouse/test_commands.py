import re
import socket
import sys
import zipfile
from pathlib import Path
from subprocess import run
from urllib.error import HTTPError

import pytest

from clubhouse.database.checks import has_wal_race
from tests.process import Installation, fetch

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def club(tmp_path):
    return Installation(tmp_path)


def one_line(result):
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    return line


def test_a_new_club_gets_a_setup_link_and_keeps_its_secret(club):
    club.env["CLUBHOUSE_DEBUG"] = "1"
    with club.serving() as (site, banner):
        link = re.search(r"http\S+/setup/\S{32}/", banner)[0]
        page = fetch(link).read().decode()
        assert "Set up your club" in page
        assert fetch(f"{site}/healthz").status == 200
        style = fetch(site + re.search(r"/static/theme\.\w{12}\.css", page)[0])
        assert "immutable" in style.headers["Cache-Control"]
        with pytest.raises(HTTPError) as missing:
            fetch(f"{site}/nowhere/")
        assert b"There is no such page" in missing.value.read()
    secret = club.folder / "data" / "secret-key"
    first = secret.read_text()
    assert secret.stat().st_mode & 0o077 == 0
    with club.serving() as (_, again):
        assert link.removeprefix(site) in again
    assert secret.read_text() == first


def test_the_sample_runs_from_a_wheel_and_stays_apart_from_the_real_club(club):
    run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", club.folder], cwd=CHECKOUT, check=True)
    zipfile.ZipFile(next(club.folder.glob("*.whl"))).extractall(club.folder / "installed")
    club.env["PYTHONPATH"] = str(club.folder / "installed")
    assert str(club.folder / "installed/clubhouse/_assets/templates") in club.run("diffsettings").stdout

    club.env["DATABASE_URL"] = "postgres:///never-opened"
    with club.serving("--demo") as (site, banner):
        assert re.search(r"a member: +ann\.ashdown +password: \S+", banner)
        assert re.search(r"an admin: +maggie\.thorne +password: \S+", banner)
        assert b"A sample club" in fetch(site).read()
    del club.env["DATABASE_URL"]
    assert len(club.run("export", "members").stdout.splitlines()) == 1


def test_a_busy_port_is_one_line(club):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert one_line(club.run("serve", "--port", port)).startswith(f"Port {port} is already in use")


def test_an_unwritable_folder_is_one_line(club):
    (club.folder / "file").touch()
    club.env["CLUBHOUSE_DATA"] = str(club.folder / "file" / "data")
    assert one_line(club.run("serve")).startswith("Cannot write to the data folder")


@pytest.mark.parametrize("variable", ["CLUBHOUSE_URL", "DATABASE_URL", "CLUBHOUSE_SMTP_URL"])
def test_a_bad_setting_is_one_line_that_does_not_repeat_it(club, variable):
    club.env[variable] = "user:hunter2@example.org"
    line = one_line(club.run("recalculate"))
    assert line.startswith(f"{variable} is not an address like")
    assert "hunter2" not in line


def test_import_and_export_from_nothing(club):
    rounds = club.folder / "rounds.csv"
    rounds.write_text("date,rating,score\n2025-05-01,72,92\n2025-05-02,72,94\n2025-05-03,72,96\n")
    refused = club.run("import", "rounds", rounds)
    assert refused.returncode == 1
    assert f"{rounds}, row 1, column member: This column is missing" in refused.stderr

    done = club.run("import", "rounds", rounds, "--member", "Zoë Ray", "--create")
    assert (done.returncode, done.stdout) == (0, "")
    assert "3 added" in done.stderr
    assert club.run("recalculate").returncode == 0
    club.env["PYTHONIOENCODING"] = "ascii"
    assert club.run("export", "handicaps").stdout.splitlines()[1] == "Zoë Ray,18.0,24.0,,3,,18.0"
    assert "The kinds are" in one_line(club.run("import", "handicaps", rounds))
    assert "Cannot read" in one_line(club.run("import", "rounds", "absent.csv"))


def test_manage_py_works_as_django_people_expect(club):
    club.command = [sys.executable, str(CHECKOUT / "manage.py")]
    club.env["DJANGO_SUPERUSER_PASSWORD"] = "tee-time-at-nine"
    assert club.run("migrate").returncode == 0
    assert club.run("createsuperuser", "--noinput", "--username", "pat", "--email", "pat@example.org").returncode == 0
    with club.serving() as (_, banner):
        assert "/setup/" not in banner


@pytest.mark.parametrize(
    ("version", "affected"),
    [((3, 40, 1), True), ((3, 44, 6), False), ((3, 45, 9), True), ((3, 50, 6), True), ((3, 51, 3), False)],
)
def test_sqlite_releases_with_the_wal_race(version, affected):
    assert has_wal_race(version) is affected
