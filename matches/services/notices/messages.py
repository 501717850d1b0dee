"""The committee writes to a competition's entrants."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Member
from clubhouse.registry.notices import MESSAGES, NoticeKind
from clubhouse.services.members import require_committee
from clubhouse.services.notices.choices import emailed_about
from clubhouse.services.notices.telling import tell
from clubhouse.submissions.records import already_stored
from matches.models import Competition, Entry, Message
from matches.models.messages import LONGEST_MESSAGE
from matches.services.competition.roster import told_apart
from matches.working.notices.messages import message_words, too_long_in_words

# The same words again within this time are the same message, as from a second tab or a second organiser.
_SAME_MESSAGE_WITHIN = timedelta(hours=1)

MESSAGE = NoticeKind(
    "matches.message",
    MESSAGES,
    message_words,
    records=lambda: Message.objects.select_related("competition", "by"),
    sport="golf",
)


@dataclass(frozen=True)
class Audience:
    """The entrants, but for the writer, by how a message reaches them."""

    by_email: list[Entry]
    in_the_site: list[Entry]
    with_no_account: list[Entry]
    guests: list[Entry]

    @property
    def size(self) -> int:
        return len(self.by_email) + len(self.in_the_site) + len(self.with_no_account) + len(self.guests)


def audience_of(competition: Competition, writer: Member) -> Audience:
    entries = told_apart(competition)
    emailed = set(emailed_about(MESSAGES, [entry.member for entry in entries if entry.member]))
    audience = Audience([], [], [], [])
    for entry in entries:
        member = entry.member
        if member is None:
            audience.guests.append(entry)
        elif member == writer:
            continue
        elif member in emailed:
            audience.by_email.append(entry)
        elif member.is_active and member.password and member.has_usable_password():
            audience.in_the_site.append(entry)
        else:
            audience.with_no_account.append(entry)
    return audience


@transaction.atomic
def write_to_entrants(*, competition_id: int, text: str, by: Member, submission: UUID | None = None) -> Audience | None:
    """Whom it reached, or None where it had been sent already."""
    require_committee(by)
    if not text.strip():
        raise Refusal(Problem(_("Write the message first."), "text"))
    if len(text) > LONGEST_MESSAGE:
        raise Refusal(Problem(too_long_in_words(len(text)), "text"))
    competition = Competition.objects.select_for_update(no_key=True).filter(pk=competition_id).first()
    if competition is None:
        raise Refusal(_("This competition has been deleted."))
    if _was_sent(competition, text, submission):
        return None
    audience = audience_of(competition, by)
    if not audience.size:
        raise Refusal(_("Nobody else has entered, so there is nobody to write to."))
    message = Message.objects.create(competition=competition, text=text, by=by, submission=submission)
    tell(MESSAGE, competition.entries.values_list("member", flat=True), about=message, by=by)
    return audience


def _was_sent(competition: Competition, text: str, submission: UUID | None) -> bool:
    from_this_form = already_stored(
        Message.objects.all(),
        submission,
        is_the_same=lambda stored: (stored.competition_id, stored.text) == (competition.pk, text),
        otherwise=_("This page has already sent a message. Send it again to send this one as well."),
    )
    latest = competition.messages.filter(sent_at__gte=timezone.now() - _SAME_MESSAGE_WITHIN).last()
    return from_this_form is not None or (latest is not None and latest.text == text)
