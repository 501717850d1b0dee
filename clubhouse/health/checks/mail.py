"""Whether email is leaving."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.mail.queue import has_mail_server
from clubhouse.mail.state import QueueState, queue_state
from clubhouse.registry.health import Finding, HealthCheck, Trouble
from clubhouse.wording.dates import day_and_time

# A mail server often puts a mail off for some minutes, and then takes it.
_IS_LATE_AFTER = timedelta(hours=2)

_STOPPED = Trouble(
    "mail.held-up",
    gettext_lazy("Email is not being sent"),
    gettext_lazy("Mend the cause that the health page gives. What is waiting then goes by itself."),
    may_pass=True,
)
_SOME_HELD_UP = Trouble(
    "mail.some-held-up",
    gettext_lazy("Some email is held up"),
    gettext_lazy("The site keeps trying for four days. Open “Outgoing email”, under More, to see whose it is and why."),
    may_pass=True,
)
_GIVEN_UP = Trouble(
    "mail.given-up",
    gettext_lazy("Some email could not be sent"),
    gettext_lazy("Open “Outgoing email”, under More, to see whose it was and why. Send it again, or discard it."),
)


def _look() -> Finding:
    state = queue_state()
    lines, troubles = [_waiting_in_words(state)], []
    if state.is_stopped:
        troubles.append(_STOPPED)
    elif state.oldest and timezone.now() - state.oldest > _IS_LATE_AFTER:
        troubles.append(_SOME_HELD_UP)
    if state.is_held_up:
        lines.append(f"{state.last_failure} {state.advice}")
    if state.failed:
        troubles.append(_GIVEN_UP)
        lines.append(_given_up_in_words(state))
    if state.last_sent_at:
        lines.append(_("Email last went out on %(time)s.") % {"time": day_and_time(state.last_sent_at)})
    return Finding(lines, troubles, template="clubhouse/health/mail.html")


def _given_up_in_words(state: QueueState) -> str:
    """It gives no advice, since the cause may have been mended in the month for which these are listed."""
    figures = {"count": f"{state.failed:,}", "cause": state.last_failure}
    if state.is_held_up:
        words = ngettext("%(count)s email could not be sent.", "%(count)s emails could not be sent.", state.failed)
    else:
        words = ngettext(
            "%(count)s email could not be sent. %(cause)s",
            "%(count)s emails could not be sent. The latest cause: %(cause)s",
            state.failed,
        )
    return words % figures


def _waiting_in_words(state: QueueState) -> str:
    if state.oldest:
        words = ngettext(
            "%(count)s email has been waiting since %(time)s.",
            "%(count)s emails are waiting, the first since %(time)s.",
            state.waiting,
        )
        return words % {"count": f"{state.waiting:,}", "time": day_and_time(state.oldest)}
    if has_mail_server():
        return _("No email is waiting.")
    return _("The club has no mail server, so notices are only in the site. Look at your home page now and then.")


CHECK = HealthCheck("email", gettext_lazy("Email"), _look, [_STOPPED, _SOME_HELD_UP, _GIVEN_UP])
