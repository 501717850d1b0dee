import pytest

from clubhouse import registry
from tests.notices.kinds import START


@pytest.fixture(autouse=True)
def made_up_kind(monkeypatch):
    monkeypatch.setitem(registry.notice_kinds, START.name, START)
