from calendar import MONDAY
from datetime import time

from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class HealthConfig(AppConfig):
    name = "clubhouse.health"

    def ready(self) -> None:
        from clubhouse import registry
        from clubhouse.backups import checking, nightly
        from clubhouse.health import public_address, watch
        from clubhouse.health.checks import backups, disk, jobs, mail, phones, version
        from clubhouse.registry.background import Hourly, Job, Nightly, Weekly
        from clubhouse.registry.home import HomeSource
        from clubhouse.serving import leftovers
        from clubhouse.views import site_health

        registry.jobs += [
            Job(nightly.back_up, gettext_lazy("The nightly backup"), Nightly(time(3))),
            Job(checking.check_newest, gettext_lazy("Checking the newest backup"), Weekly(MONDAY, time(4))),
            Job(leftovers.clear_away, gettext_lazy("Clearing away old sign-ins and uploads"), Hourly()),
            Job(public_address.try_public_address, gettext_lazy("Trying the site's own address"), Hourly()),
            Job(watch.look_over_site, gettext_lazy("Looking over the site's health"), Hourly()),
        ]
        registry.job_failure_watchers.append(watch.look_after_failure)
        registry.health_checks += [backups.CHECK, disk.CHECK, mail.CHECK, jobs.CHECK, phones.CHECK, version.CHECK]
        registry.add_notice_kinds(watch.SOMETHING_IS_WRONG)
        registry.home_sources.append(HomeSource(site_health.home_items))
        registry.more_links.append(
            registry.Link(
                gettext_lazy("The site's health"),
                "site-health",
                role="admin",
                about=gettext_lazy("Backups, disk, email and whether phones can connect."),
            )
        )
