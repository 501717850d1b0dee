from contextlib import ExitStack

import pytest
import trustme

from clubhouse import registry
from clubhouse import settings as real_settings
from clubhouse.config import servers, variables
from tests.mail.letters import NEWS
from tests.mail.smtp import MailServer


@pytest.fixture(autouse=True)
def club_with_mail(settings, monkeypatch):
    settings.EMAIL_HOST = "localhost"
    monkeypatch.setitem(registry.mail_kinds, NEWS.name, NEWS)


@pytest.fixture
def start(monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with ExitStack() as servers:

        def start_server(authority=authority, **options):
            server = MailServer(authority, **options)
            servers.callback(server.close)
            return server

        yield start_server


@pytest.fixture
def configure(settings, monkeypatch):
    """As the variables would at start-up."""

    def set_variables(url, sender="golf@example.org"):
        monkeypatch.setenv("CLUBHOUSE_SMTP_URL", url)
        monkeypatch.setenv("CLUBHOUSE_MAIL_FROM", sender)
        for name, value in servers.mail_server().items():
            setattr(settings, name, value)
        settings.DEFAULT_FROM_EMAIL = variables.sender("CLUBHOUSE_MAIL_FROM", "")
        settings.EMAIL_BACKEND = real_settings.EMAIL_BACKEND

    return set_variables


@pytest.fixture
def smtp(configure):
    """The club's mail server, with no encryption."""
    server = MailServer(encryption=None)
    configure(server.url())
    yield server
    server.close()
