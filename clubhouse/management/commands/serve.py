import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubhouse import sample
from clubhouse.backups.upgrading import prepare_database
from clubhouse.config import servers
from clubhouse.data_folder import opening
from clubhouse.errors import Refusal
from clubhouse.health import visits
from clubhouse.mail.queue import resume_sending
from clubhouse.management.base import ClubhouseCommand
from clubhouse.services.club import setup_key
from clubhouse.serving import server
from clubhouse.serving.leftovers import clear_leftovers

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(ClubhouseCommand):
    help = gettext_noop("Create or upgrade the database, collect the static files, and serve the site.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        # An abbreviated --demo would slip past `clubhouse.cli`, and put the sample in the real club.
        parser.allow_abbrev = False
        parser.add_argument("--demo", action="store_true", help=_("Serve a sample club, kept apart from your own."))
        parser.add_argument("--host", default="127.0.0.1", help=_("0.0.0.0 lets other devices connect."))
        parser.add_argument("--port", type=int, default=8000, help=_("0 takes any free port."))
        parser.add_argument("--workers", type=int, default=2)

    def handle(self, *args: Any, demo: bool, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise Refusal(_("--workers must be at least 1, not %(workers)s.") % {"workers": workers})
        listener = server.listen(host, port)
        visits.note_listening_on(listener.getsockname()[0])
        local = self.allow_host(host)
        address = settings.PUBLIC_URL or f"http://{local}:{listener.getsockname()[1]}"
        settings.SERVED_AT = os.environ["CLUBHOUSE_SERVED_AT"] = address

        clear_leftovers()
        prepare_database()
        resume_sending()
        if not settings.STATIC_BUILT:
            with opening.locked(settings.DATA_FOLDER, "static"):
                call_command("collectstatic", interactive=False, verbosity=0)
        advice = self.sample_advice() if demo else self.setup_advice(address)
        if host in EVERY_ADDRESS and not settings.PUBLIC_URL:
            advice.append(_("For other devices, set CLUBHOUSE_URL to the address that they will type."))

        lines = [
            _("Clubhouse is at %(address)s") % {"address": f"{address}/"},
            *advice,
            _("Data is in %(folder)s. Ctrl-C stops the site.") % {"folder": settings.DATA_FOLDER},
        ]
        self.stderr.write("\n".join(lines), style_func=str)
        server.Server(listener, workers).run()

    def allow_host(self, host: str) -> str:
        """Accept requests for the address being served, and return a name that reaches it from here."""
        if host in EVERY_ADDRESS:
            name = socket.gethostname()
            settings.ALLOWED_HOSTS += [name, f"{name}.local", servers.as_host(host)]
            return "localhost"
        settings.ALLOWED_HOSTS += [servers.as_host(host)]
        return servers.as_host(host)

    def sample_advice(self) -> list[str]:
        # Translators: one of the lines under "Sign in". role is such as "an admin:". The numbers line the columns up.
        line = _("as %(role)-18s %(name)-13s password: %(password)s")
        logins = [
            "  " + line % {"role": f"{login.role}:", "name": login.username, "password": login.password}
            for login in sample.build()
        ]
        return [_("This is a sample club of invented people. Sign in"), *logins]

    def setup_advice(self, address: str) -> list[str]:
        key = setup_key()
        if key is None:
            return []
        return [
            _("Open this link to set up your club. It works once:"),
            f"  {address}{reverse('setup', args=[key])}",
        ]
