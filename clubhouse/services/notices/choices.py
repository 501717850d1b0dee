"""Who gets which topics by email."""

from collections.abc import Collection

from clubhouse.models import EmailChoice, Member
from clubhouse.registry.notices import Topic
from clubhouse.services.links import can_email


def gets_email_unasked(member: Member) -> bool:
    """Somebody who was only ever a row in the secretary's spreadsheet may not know that the site exists."""
    return member.last_login is not None or (bool(member.password) and member.has_usable_password())


def emailed_about(topic: Topic, members: Collection[Member]) -> list[Member]:
    """Those of these members whom a notice under this topic would reach by email."""
    if not can_email():
        return []
    reachable = [member for member in members if member.email and member.is_active]
    choices = EmailChoice.objects.filter(topic=topic.key, member__in=reachable)
    chosen = dict(choices.values_list("member", "by_email"))
    return [member for member in reachable if chosen.get(member.pk, gets_email_unasked(member))]
