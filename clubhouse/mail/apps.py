from datetime import time

from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class MailConfig(AppConfig):
    name = "clubhouse.mail"
    verbose_name = gettext_lazy("Mail")

    def ready(self) -> None:
        from clubhouse import registry
        from clubhouse.mail import clearing, sender
        from clubhouse.registry.background import Job, Nightly

        registry.jobs += [
            Job(sender.send_waiting_mail, gettext_lazy("Sending email")),
            Job(clearing.clear_old_mail, gettext_lazy("Clearing away old email"), Nightly(time(4))),
        ]
