"""The rows of the table in tests/test_access.py for moving data in and out."""

from datetime import timedelta

from clubhouse import registry
from clubhouse.models import Club, Import, Notice
from clubhouse.registry.digest import Week
from clubhouse.registry.notices import RESULTS
from clubhouse.services.notices.digest import gather_digests, tell_digests
from clubhouse.services.notices.digest_words import WEEKLY_DIGEST
from clubhouse.services.notices.silence import telling_in_the_site_only
from clubhouse.services.notices.unsubscribing import unsubscribe_path
from clubhouse.tables.jobs import Answers, Job
from tests import build
from tests.clubhouse import joining
from tests.mail.letters import some_mail

ROUTES = [
    ("/join/{join_key}/", "stranger"),
    ("/joining/{join_request_key}/", "stranger"),
    ("/notices/", "other"),
    ("/notices/digest/{digest}/", ("owner",)),
    ("/account/emails/", "other"),
    ("/unsubscribe/{unsubscribe_key}/", "stranger"),
    ("/members/add/", "committee"),
    ("/members/join-link/", "admin"),
    ("/members/requests/", "admin"),
    ("/members/requests/{join_request}/", "admin"),
    ("/members/{member}/contact/", "other"),
    ("/members/{member}/details/", "owner"),
    ("/members/{member}/data/", ("owner", "admin")),
    ("/members/{member}/invite/", "admin"),
    ("/members/{member}/merge/", "admin"),
    ("/members/{member}/anonymise/", "admin"),
    *((f"/mail/{query}", "admin") for query in ("", "?show=waiting", "?show=sent")),
    *((f"/mail/{action}/", "admin", "post") for action in ("retry", "discard", "test")),
    ("/duplicates/", "committee"),
    ("/duplicates/answer/", "committee", "post"),
    ("/files/", "other"),
    ("/files/imports/", "other"),
    ("/files/imports/{past_import}/undo/", "owner"),
    ("/files/backup/", "admin"),
    ("/health/", "admin"),
    ("/health/back-up/", "admin", "post"),
    ("/health/newest-backup/", "admin"),
    ("/export/adjustments/", "committee"),
    ("/export/members/", "other"),
    ("/import/rounds/", "other"),
    ("/import/members/", "committee"),
    ("/import/members/template/", "committee"),
    ("/imports/{job}/", ("owner",)),
    ("/imports/{job}/problems/", ("owner",)),
]


def things(cast):
    """What the rows' addresses name."""
    job = Job.create(kind=registry.kinds["rounds"], source="mine.csv", chunks=[b"date,score\n"], by=cast.ann)
    job.start(Answers())
    build.load("rounds", "member,date,course,tee,score\nAnn Lee,2020-05-01,Heath,White,95", by=cast.ann)
    joining.asked("Fay Moss", email="fay@example.org")
    asked = joining.asked("Bob Young")
    named = {"join_key": joining.link_key(), "join_request": asked.pk, "join_request_key": asked.key}
    some_mail(cast.bob)
    named["unsubscribe_key"] = unsubscribe_path(cast.ann, RESULTS).split("/")[2]
    named["digest"] = _a_digest(cast.ann)
    return named | {"job": job.token, "past_import": Import.objects.latest("id").pk}


def _a_digest(member):
    """That of next Monday, which has whatever she played this week, or failing that an empty one."""
    club = Club.current()
    week = Week(club.today() + timedelta(7))
    with telling_in_the_site_only():
        tell_digests(week, {member.pk: gather_digests(week, club).get(member.pk, {"lines": [], "left_out": {}})})
    return Notice.objects.get(member=member, kind=WEEKLY_DIGEST.name).pk
