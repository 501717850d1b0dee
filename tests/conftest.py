import gc
import os
import shutil
from datetime import datetime
from functools import partial
from itertools import takewhile
from types import SimpleNamespace

import pytest
import time_machine
from django.core.management import call_command
from django.test import Client
from hypothesis import HealthCheck, settings

from clubhouse.data_folder.kept_files import KeptFiles
from clubhouse.live.feeds import forget_frames
from clubhouse.middleware.club import CurrentClub
from clubhouse.middleware.limits import tally
from clubhouse.models import Club
from clubhouse.tables.jobs import Job
from clubhouse.wording.conventions import DEFAULT_CONVENTIONS
from matches.services.competition import boards, final_places
from tests import build, clock, kinds, postgres
from tests.copies import built_or_copied
from tests.language import pseudo
from tests.stack_room import with_stack_room

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--clock",
        type=datetime.fromisoformat,
        default=clock.USUAL_MOMENT,
        help="The moment at which each test begins, unless it needs a browser or a server. Default: %(default)s",
    )


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        for mark in kinds.marks_for(item):
            item.add_marker(mark)
    result = yield
    is_one_of_several_workers = hasattr(config, "workerinput")
    if is_one_of_several_workers:
        kinds.slowest_files_first(items)
    return result


def pytest_collection_finish():
    """Looking for garbage among Django's long-lived objects would otherwise take an eighth of the tests' time."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    item.setup, item.runtest = partial(with_stack_room, item.setup), partial(with_stack_room, item.runtest)
    if item.get_closest_marker("browser") or item.get_closest_marker("server"):
        clock.wait_out_midnight()
        return (yield)
    with time_machine.travel(item.config.getoption("clock").timestamp()):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"No test may skip in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def fresh_process():
    """Each test's club uses the same ids, versions, clock and address again."""
    boards._remembered.cache_clear()
    final_places._remembered_place.cache_clear()
    shutil.rmtree(KeptFiles("timelines").folder, ignore_errors=True)
    forget_frames()
    tally.clear()
    CurrentClub.last_conventions = DEFAULT_CONVENTIONS


@pytest.fixture
def cast(db, request):
    """Neighbouring tests get copies of one club, unless a fixture that comes before this one could make it differ."""
    earlier = tuple(takewhile(lambda name: name != "cast", request.fixturenames))
    parameters = request.node.callspec.indices if hasattr(request.node, "callspec") else {}
    return built_or_copied(build.small_club, (request.node.parent.nodeid, earlier, *map(parameters.get, earlier)))


@pytest.fixture
def signed_in():
    def client_for(member):
        client = Client()
        client.force_login(member, "clubhouse.signin.MemberBackend")
        return client

    return client_for


@pytest.fixture(scope="session")
def postgres_cluster():
    if not postgres.programs():
        pytest.skip(postgres.MISSING)
    with postgres.cluster() as running:
        yield running


@pytest.fixture
def imports_in_this_process(monkeypatch):
    """Another process could not see a test's transaction."""

    def hand_over(job, lock, *, dry_run):
        call_command("import", job.kind.name, job.upload, job=job.folder, dry_run=dry_run)

    monkeypatch.setattr(Job, "hand_over", hand_over)


@pytest.fixture(scope="session")
def pseudo_catalogue(tmp_path_factory):
    if not shutil.which("xgettext"):
        pytest.skip("The pseudo-language needs GNU gettext. On Debian: apt install gettext")
    folder = tmp_path_factory.mktemp("messages")
    pseudo.copy_sources(folder)
    locale_folder, warnings = pseudo.make_catalogue(folder)
    return SimpleNamespace(folder=locale_folder, warnings=warnings)


@pytest.fixture
def pseudo_language(pseudo_catalogue, cast):
    """The test club, with the pseudo-language chosen."""
    with pseudo.offered(pseudo_catalogue.folder):
        Club.objects.update(language=pseudo.LANGUAGE)
        yield
