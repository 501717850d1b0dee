"""Whether phones can reach the site. Only a phone can prove that, so this gives the evidence that there is."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.config.servers import is_this_computer
from clubhouse.health import public_address, visits
from clubhouse.health.public_address import Answer, Attempt
from clubhouse.registry.health import Finding, HealthCheck, Trouble
from clubhouse.wording.dates import day_and_time, day_name

# For this long, a visit shows that the club uses the site from other devices.
_VISIT_COUNTS_FOR = timedelta(days=30)

_SHUT_OUT = Trouble(
    "phones.shut-out",
    gettext_lazy("Phones can no longer reach the site"),
    gettext_lazy(
        "It was started for this computer only. Start it again with the CLUBHOUSE_URL and --host that it had."
    ),
)
_NO_ANSWER = Trouble(
    "phones.no-answer",
    gettext_lazy("The site does not answer at its own address"),
    gettext_lazy(
        "Try it from a phone. If that fails, ask whoever runs the server to check that CLUBHOUSE_URL is right, "
        "that the domain name is paid for and points at the server, and that the proxy is running."
    ),
    may_pass=True,
)
_CERTIFICATE = Trouble(
    "phones.certificate",
    gettext_lazy("The site's HTTPS certificate needs renewing"),
    gettext_lazy(
        "Phones refuse a site that has no good one. Ask whoever runs the server to look in the proxy's log for why it "
        "was not renewed, and to check that ports 80 and 443 are open."
    ),
    may_pass=True,
)
_FAILURES = {
    Answer.UNKNOWN_NAME: gettext_lazy("On %(time)s the site could not find the name in %(address)s."),
    Answer.SILENCE: gettext_lazy("On %(time)s the site tried %(address)s, and had no answer."),
    Answer.NOT_THE_SITE: gettext_lazy("On %(time)s the site tried %(address)s, and got an error or another site."),
    Answer.EXPIRED_CERTIFICATE: gettext_lazy("On %(time)s the certificate of %(address)s had expired."),
    Answer.BAD_CERTIFICATE: gettext_lazy("On %(time)s the site tried %(address)s, and found no certificate to trust."),
}


def _look() -> Finding:
    visit = visits.last_visit()
    host = urlsplit(settings.PUBLIC_URL).hostname
    finding = _with_an_address(visit) if host and not is_this_computer(host) else _with_no_address(visit)
    if visit:
        seen = _("Another device last reached it on %(time)s.") % {"time": day_and_time(visit)}
    else:
        seen = _("No other device has reached it yet.")
    return replace(finding, lines=[*finding.lines, seen], template="clubhouse/health/phones.html")


def _with_no_address(visit: datetime | None) -> Finding:
    has_a_proxy = visit is not None and visit > visits.listening_since()
    if has_a_proxy or not is_this_computer(visits.listening_on()):
        return Finding([_("No address for phones is set in CLUBHOUSE_URL, so the site cannot try it.")])
    lines = [_("Only this computer can open the site.")]
    if _is_recent(visit):
        return Finding(lines, [_SHUT_OUT])
    # A club may well be run from one laptop.
    return Finding(lines, caution=_("But the site is not open to phones yet."))


def _with_an_address(visit: datetime | None) -> Finding:
    address = {"address": settings.PUBLIC_URL}
    if public_address.is_an_example():
        words = _("CLUBHOUSE_URL is %(address)s, which is only an example. Set it to the club's own address.")
        return Finding([words % address], caution=_("But the site is not open to phones yet."))
    attempt = public_address.last_attempt()
    if attempt is None:
        finding = Finding([_("The site will try its address, %(address)s, within the hour.") % address])
    else:
        finding = _after_success(attempt) if attempt.answer == Answer.OK else _after_failure(attempt, visit)
    if settings.PUBLIC_URL.startswith("http:"):
        plain = _("It has no HTTPS, so passwords are not encrypted. That is only for the club's own network.")
        return replace(finding, lines=[*finding.lines, plain])
    return finding


def _after_success(attempt: Attempt) -> Finding:
    lines = [_("The site reached itself at %(address)s on %(time)s.") % _figures_of(attempt)]
    if attempt.certificate_ends:
        ends = day_name(datetime.fromtimestamp(attempt.certificate_ends, UTC))
        lines.append(_("Its certificate is good until %(day)s.") % {"day": ends})
    return Finding(lines, [_CERTIFICATE] if attempt.certificate_is_overdue else [])


def _after_failure(attempt: Attempt, visit: datetime | None) -> Finding:
    lines = [_FAILURES[Answer(attempt.answer)] % _figures_of(attempt)]
    if attempt.answer != Answer.EXPIRED_CERTIFICATE and _others_get_through(attempt, visit):
        lines.append(_("Some networks do not let a server reach its own address, though others can."))
        return Finding(lines)
    if is_this_computer(visits.listening_on()):
        lines.append(_("It listens only on this computer, so it needs a proxy in front, or --host 0.0.0.0."))
    is_certificate = attempt.answer in (Answer.EXPIRED_CERTIFICATE, Answer.BAD_CERTIFICATE)
    return Finding(lines, [_CERTIFICATE if is_certificate else _NO_ANSWER])


def _others_get_through(attempt: Attempt, visit: datetime | None) -> bool:
    """A visit proves nothing if it may have come before the address stopped working."""
    return visit is not None and _is_recent(visit) and visit.timestamp() > (attempt.failing_since or attempt.at)


def _figures_of(attempt: Attempt) -> dict[str, str]:
    return {"address": attempt.address, "time": day_and_time(datetime.fromtimestamp(attempt.at, UTC))}


def _is_recent(visit: datetime | None) -> bool:
    return visit is not None and timezone.now() - visit < _VISIT_COUNTS_FOR


CHECK = HealthCheck("phones", gettext_lazy("Phones"), _look, [_SHUT_OUT, _NO_ANSWER, _CERTIFICATE])
