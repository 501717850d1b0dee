"""What members have been told, as they would read it."""

from django.utils import timezone

from clubhouse.models import Notice
from clubhouse.services.notices.words import in_words


def wordings(member):
    """Of their unread notices, the oldest first."""
    return [each.wording for each in in_words(Notice.objects.filter(member=member, read_at=None))]


def titles(member):
    return [wording.title for wording in wordings(member)]


def only(member):
    [wording] = wordings(member)
    return wording


def all_read():
    Notice.objects.filter(read_at=None).update(read_at=timezone.now())


def unread():
    """How many are stored, whether or not they still hold."""
    return Notice.objects.filter(read_at=None).count()
