from datetime import time
from types import ModuleType

from django.apps import AppConfig
from django.conf import settings
from django.contrib.admin import apps as admin_apps
from django.db.models.signals import post_delete, post_migrate, pre_migrate
from django.utils.translation import gettext_lazy

from clubhouse.config import later_settings


class ClubhouseConfig(AppConfig):
    name = "clubhouse"
    verbose_name = gettext_lazy("Club")

    def __init__(self, app_name: str, app_module: ModuleType | None) -> None:
        super().__init__(app_name, app_module)
        later_settings.add_those_missing_from(settings)

    def ready(self) -> None:
        from clubhouse import registry, sample
        from clubhouse.background import catching_up, history, stored_requests
        from clubhouse.backups import upgrading
        from clubhouse.files import courses, members
        from clubhouse.former_names.people_modules import register_people_modules
        from clubhouse.help.topics import TOPICS
        from clubhouse.identity import duplicates
        from clubhouse.member_data.held_by_clubhouse import MEMBER_DATA
        from clubhouse.models import HolePicture
        from clubhouse.registry.background import Hourly, Job, Nightly, Weekly
        from clubhouse.registry.home import HomeSource
        from clubhouse.services import links, mail_queue, orphans, pictures
        from clubhouse.services.joining import notices as joining_notices
        from clubhouse.services.notices import clearing as old_notices
        from clubhouse.services.notices import digest, digest_words, emails
        from clubhouse.undo.courses import CoursesUndo
        from clubhouse.undo.members import MembersUndo
        from clubhouse.undo.memory import MemoryUndo
        from clubhouse.views import join_requests, unrated_tees
        from clubhouse.wording import formats

        formats.use_for_every_language()
        pre_migrate.connect(upgrading.back_up_before_migrating, sender=self)
        post_migrate.connect(orphans.delete_orphans, sender=self)
        # A signal, because Django deletes a course's pictures by cascade.
        post_delete.connect(pictures.remove_file_once_gone, sender=HolePicture)
        registry.add_kinds(members.KIND, courses.KIND)
        registry.duplicate_finders.append(duplicates.FINDER)
        registry.more_links.append(
            registry.Link(
                gettext_lazy("Notices"), "notices", about=gettext_lazy("What you have been told, and your emails.")
            )
        )
        registry.more_links.append(
            registry.Link(
                gettext_lazy("Import and export"),
                "files",
                about=gettext_lazy("Bring in spreadsheets and score histories, or take data out."),
            )
        )
        registry.more_links.append(
            registry.Link(
                gettext_lazy("Possible duplicates"),
                "duplicates",
                role="committee",
                about=gettext_lazy("People, rounds and games that may be here twice."),
            )
        )
        registry.home_sources.append(HomeSource(join_requests.home_items))
        registry.home_sources.append(HomeSource(unrated_tees.home_items, sport="golf"))
        registry.jobs += [
            Job(catching_up.catch_up, gettext_lazy("Working out handicaps and ratings"), Hourly()),
            Job(stored_requests.answer_request, gettext_lazy("A long job that somebody asked for")),
            Job(stored_requests.clear_old_answers, gettext_lazy("Clearing away old downloads"), Hourly()),
            Job(history.clear_finished_jobs, gettext_lazy("Clearing away finished jobs"), Hourly()),
        ]
        registry.add_notice_kinds(stored_requests.JOB_ENDED)
        registry.add_notice_kinds(digest_words.WEEKLY_DIGEST)
        registry.add_mail_kinds(*emails.MAIL_KINDS.values())
        registry.jobs += [
            Job(digest.send_digests, gettext_lazy("The weekly digest"), Weekly(weekday=0, at=time(7))),
            Job(old_notices.clear_untrue_notices, gettext_lazy("Clearing away notices that no longer hold"), Hourly()),
            Job(old_notices.clear_old_notices, gettext_lazy("Clearing away old notices"), Nightly(time(4, 30))),
        ]
        registry.add_mail_kinds(links.LINK_FROM_ADMIN, links.LINK_ASKED_FOR, mail_queue.TEST_MAIL)
        registry.more_links.append(
            registry.Link(
                gettext_lazy("Outgoing email"),
                "mail",
                role="admin",
                about=gettext_lazy("What is waiting to be sent, and what could not be."),
            )
        )
        registry.add_notice_kinds(joining_notices.APPROVED, joining_notices.REQUESTS_WAIT)
        registry.jobs.append(
            Job(joining_notices.forget_lapsed_requests, gettext_lazy("Checking for requests to join"), Nightly(time(4)))
        )
        registry.help_topics.update(TOPICS)
        registry.member_data[self.name] = MEMBER_DATA
        register_people_modules()
        registry.undo_parts += [MembersUndo, CoursesUndo, MemoryUndo]
        registry.samples += [sample.add_club, sample.add_pictures]


class AdminConfig(admin_apps.AdminConfig):
    default_site = "clubhouse.pages.admin_site.Site"
