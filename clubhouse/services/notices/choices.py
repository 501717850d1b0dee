"""Who gets which topics by email."""

from collections.abc import Collection, Mapping

from django.db import transaction

from clubhouse.mail.queue import has_mail_server
from clubhouse.models import Club, EmailChoice, Member
from clubhouse.registry.notices import TOPICS, Topic

# In place of a topic's key. It is stored only as a no, which overrides the other answers and leaves them as they were.
EVERYTHING = "all"


def topics_for(member: Member, club: Club) -> list[Topic]:
    return [topic for topic in TOPICS if member.holds(topic.role) and club.plays(topic.sport)]


def _gets_email_unasked(member: Member) -> bool:
    """Somebody who was only ever a row in the secretary's spreadsheet may not know that the site exists."""
    return member.last_login is not None or (bool(member.password) and member.has_usable_password())


def answers_about(topic_key: str, members: Collection[Member]) -> dict[int, bool]:
    """By member id, for those who have said whether they want it."""
    rows = EmailChoice.objects.filter(topic__in=[topic_key, EVERYTHING], member__in=members)
    answers: dict[int, bool] = {}
    for member_id, by_email in rows.values_list("member", "by_email"):
        answers[member_id] = by_email and answers.get(member_id, True)
    return answers


def emailed_about(topic: Topic, members: Collection[Member]) -> list[Member]:
    """Those of these members whom a notice under this topic would reach by email."""
    if not has_mail_server():
        return []
    reachable = [member for member in members if member.email and member.is_active]
    answers = answers_about(topic.key, reachable)
    return [member for member in reachable if answers.get(member.pk, _gets_email_unasked(member))]


def choices_of(member: Member) -> dict[str, bool]:
    """Whether they get each topic by email, by its key, as long as there is an address and a mail server."""
    answers = dict(EmailChoice.objects.filter(member=member).values_list("topic", "by_email"))
    usual = _gets_email_unasked(member)
    return {topic.key: EVERYTHING not in answers and answers.get(topic.key, usual) for topic in TOPICS}


@transaction.atomic
def choose_emails(*, member: Member, wanted: Mapping[str, bool]) -> None:
    """`wanted` is by topic key. A topic that it leaves out stays as it is."""
    answers = dict(wanted)
    if any(answers.values()) and take_back_no_to_everything(member=member):
        answers = {topic.key: False for topic in TOPICS} | answers
    EmailChoice.objects.bulk_create(
        [EmailChoice(member=member, topic=key, by_email=by_email) for key, by_email in answers.items()],
        update_conflicts=True,
        unique_fields=["member", "topic"],
        update_fields=["by_email"],
    )


def take_back_no_to_everything(*, member: Member) -> bool:
    """Says whether there was one."""
    deleted, _by_model = EmailChoice.objects.filter(member=member, topic=EVERYTHING).delete()
    return bool(deleted)
