"""A made-up kind of notice, so that the mechanism is tested apart from what the apps say."""

from clubhouse.models import Notice, Tee
from clubhouse.registry.notices import PAIRINGS, NoticeKind, Wording
from clubhouse.services.notices.words import in_words


def _words(notice):
    title = f"{notice.record.course.name} at {notice.facts['time']}"
    if notice.earlier:
        title += f", not {notice.earlier['time']}"
    partners = ", ".join(notice.people[each].name for each in notice.facts.get("with", ()))
    return Wording(title, f"/courses/{notice.record.course_id}/", detail=partners, chat=f"Everyone: {title}")


START = NoticeKind(
    "tests.start", PAIRINGS, _words, records=lambda: Tee.objects.select_related("course"), people=["with"], sport="golf"
)


def titles(member):
    return [each.wording.title for each in in_words(Notice.objects.filter(member=member))]
