import pytest

from clubhouse import registry
from tests.mail.letters import NEWS


@pytest.fixture(autouse=True)
def club_with_mail(settings, monkeypatch):
    settings.EMAIL_HOST = "localhost"
    monkeypatch.setitem(registry.mail_kinds, NEWS.name, NEWS)
