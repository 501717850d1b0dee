import pytest

from clubhouse import registry
from tests.notices.kinds import START


@pytest.fixture(autouse=True)
def made_up_kind(monkeypatch):
    monkeypatch.setitem(registry.notice_kinds, START.name, START)


@pytest.fixture
def club_with_mail(settings):
    settings.EMAIL_HOST = "localhost"
    settings.PUBLIC_URL = "http://testserver"
