"""What the `clubhouse` app itself holds about a member. It is the counterpart of each app's `member_data.py`."""

from collections.abc import Iterator
from contextlib import contextmanager

from axes.models import AccessAttempt
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.identity.earlier_names import other_names_of
from clubhouse.member_data.declarations import (
    DownloadSheet,
    Erasure,
    MemberData,
    MemberMerge,
    RowsAboutMember,
    RowsByMember,
)
from clubhouse.member_data.download import sheet_of
from clubhouse.member_data.mentions import admin_log_of
from clubhouse.models import JoinRequest, Member, Notice
from clubhouse.rules.written_names import untitled_key
from clubhouse.services.notices.merging import repoint_notices
from clubhouse.services.notices.telling import withdraw_untrue
from clubhouse.services.notices.words import in_words
from clubhouse.signin import throttled_names_of


def _failed_sign_ins(member: Member) -> QuerySet[AccessAttempt]:
    attempts: QuerySet[AccessAttempt] = AccessAttempt.objects.filter(username__in=throttled_names_of(member))
    return attempts


def more_sheets(member: Member) -> Iterator[DownloadSheet]:
    yield sheet_of("details", Member.objects.filter(pk=member.pk), without=["links_made"])
    yield sheet_of("changes-to-details", admin_log_of(member), without=["content_type", "object_id", "action_flag"])
    yield DownloadSheet("notices-in-words", ["told_at", "title", "detail"], _notices_in_words(member))


def _notices_in_words(member: Member) -> Iterator[dict[str, object]]:
    for notice, _kind, wording in in_words(Notice.objects.filter(member=member)):
        yield {"told_at": notice.told_at, "title": wording.title, "detail": wording.detail}


@contextmanager
def _merging(merge: MemberMerge) -> Iterator[None]:
    repoint_notices(gone_id=merge.gone.pk, kept_id=merge.kept.pk)
    yield
    withdraw_untrue(Notice.objects.filter(member=merge.kept, read_at=None))


def _delete_requests_to_join(erasure: Erasure) -> None:
    """One that was not approved points at no member, and is known only by its name."""
    names = {untitled_key(name) for name in (erasure.member.name, *other_names_of(erasure.member))}
    theirs = [each for each in JoinRequest.objects.filter(member=None) if untitled_key(each.name) in names]
    JoinRequest.objects.filter(pk__in=[each.pk for each in theirs]).delete()
    if count := sum(each.is_waiting for each in theirs):
        words = ngettext(
            "%(count)s request to join in their name was deleted.",
            "%(count)s requests to join in their name were deleted.",
            count,
        )
        erasure.notes.append(words % {"count": count})


@contextmanager
def anonymising(erasure: Erasure) -> Iterator[None]:
    _failed_sign_ins(erasure.member).delete()
    _delete_requests_to_join(erasure)
    yield


MEMBER_DATA = MemberData(
    relations={
        "admin.LogEntry.user": RowsByMember("Changed something in admin"),
        "clubhouse.Import.by": RowsByMember("Imported a file"),
        "clubhouse.ImportChange.member": RowsAboutMember(
            "changes-by-imports", without=["model", "record_id"], private=True
        ),
        "clubhouse.JoinRequest.member": RowsAboutMember(
            "requests-to-join", without=["gave_email"], private=True, label=gettext_lazy("Requests to join")
        ),
        "clubhouse.JoinRequest.answered_by": RowsByMember("Answered a request to join"),
        "clubhouse.OtherMemberName.member": RowsAboutMember(
            "other-names", private=True, label=gettext_lazy("Other names")
        ),
        "clubhouse.StatedDetails.member": RowsAboutMember("details-in-files", private=True),
        "clubhouse.ForgottenName.member": RowsAboutMember("forgotten-names", without=["digest"]),
        "mail.QueuedMail.member": RowsAboutMember("emails", without=["about", "site", "is_urgent"], private=True),
        "clubhouse.Notice.member": RowsAboutMember("notices", private=True),
        "clubhouse.EmailChoice.member": RowsAboutMember("email-choices", once_per=["topic"], private=True),
    },
    more_sheets=more_sheets,
    merging=_merging,
    anonymising=anonymising,
)
