"""The link in every email that stops emails like it. It needs no sign-in, and can do nothing else.

It is signed for one member, one topic and the address that it was sent to. So it never expires, but whoever got an
email through a mistyped address loses their say once that is corrected.
"""

import re
from dataclasses import dataclass

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from clubhouse.models import Member
from clubhouse.registry.notices import TOPICS, Topic
from clubhouse.services.notices.choices import EVERYTHING, answers_about, choose_emails, take_back_no_to_everything

_KEY = re.compile(r"([0-9]{1,18})-([a-z_]+)-[0-9a-f]{32}")


def unsubscribe_path(member: Member, topic: Topic | None = None) -> str:
    """With no topic, as in an invitation, it stops all email but a password link that the member asks for."""
    return reverse("unsubscribe", args=[_key_for(member, topic.key if topic else EVERYTHING)])


def _key_for(member: Member, topic_key: str) -> str:
    named = f"{member.pk}-{topic_key}"
    signature = salted_hmac("unsubscribe", f"{named} {member.email.casefold()}", algorithm="sha256")
    return f"{named}-{signature.hexdigest()[:32]}"


@dataclass(frozen=True)
class Subscription:
    """What a link is about. With no topic, it is about them all."""

    member: Member
    topic: Topic | None

    @property
    def _topic_key(self) -> str:
        return self.topic.key if self.topic else EVERYTHING

    def is_stopped(self) -> bool:
        return answers_about(self._topic_key, [self.member]).get(self.member.pk) is False

    def stop(self) -> None:
        choose_emails(member=self.member, wanted={self._topic_key: False})

    def resume(self) -> None:
        if self.topic:
            choose_emails(member=self.member, wanted={self.topic.key: True})
        else:
            take_back_no_to_everything(member=self.member)


def subscription_for(key: str) -> Subscription | None:
    """None for a key that this site did not make, or that no longer works."""
    parts = _KEY.fullmatch(key)
    member = Member.objects.exclude(email="").filter(pk=parts[1]).first() if parts else None
    if not (parts and member and constant_time_compare(key, _key_for(member, parts[2]))):
        return None
    return Subscription(member, next((topic for topic in TOPICS if topic.key == parts[2]), None))
