"""Telling a marker that a round waits for them, and a golfer what was said of theirs."""

from collections.abc import Sequence

from django.db.models import QuerySet

from clubhouse.database.bulk import among
from clubhouse.models import Notice
from clubhouse.registry.notices import HANDICAP, WAITING, NoticeKind
from clubhouse.services.notices.telling import News, tell_each, withdraw_notices
from handicaps.models import Attestation, Registration
from handicaps.working import marker_notices as words


def _attestations() -> QuerySet[Attestation]:
    return Attestation.objects.for_listing()


def _registrations() -> QuerySet[Registration]:
    return Registration.objects.for_listing()


TO_SIGN = NoticeKind("handicaps.to-sign", WAITING, words.to_sign, records=_attestations, sport="golf")
NOT_RIGHT = NoticeKind("handicaps.not-right", WAITING, words.not_right, records=_attestations, sport="golf")
ROUND_DECIDED = NoticeKind("handicaps.round-decided", HANDICAP, words.round_decided, records=_attestations)
REGISTRATION_DECIDED = NoticeKind(
    "handicaps.registration-decided", HANDICAP, words.registration_decided, records=_registrations
)
KINDS = (TO_SIGN, NOT_RIGHT, ROUND_DECIDED, REGISTRATION_DECIDED)


def tell_what_waits(attestations: Sequence[Attestation]) -> None:
    """Bring their notices up to date, once they are saved."""
    if not attestations:
        return
    waiting = [each for each in attestations if each.can_be_signed]
    to_sign = [News(each.marker_id, about=each) for each in waiting if not each.answer]
    not_right = [News(each.round.member_id, about=each) for each in waiting if each.is_objected_to]
    decided = [
        News(each.round.member_id, about=each) for each in attestations if each.verdict and not each.round.deleted_at
    ]
    still_true = {
        (kind.name, each.member, each.about.pk)
        for kind, news in ((TO_SIGN, to_sign), (NOT_RIGHT, not_right), (ROUND_DECIDED, decided))
        for each in news
        if each.about
    }
    told = notices_about(Attestation, [each.pk for each in attestations]).values_list(
        "pk", "kind", "member", "record_id"
    )
    if untrue := [pk for pk, *subject in told if tuple(subject) not in still_true]:
        withdraw_notices(Notice.objects.filter(pk__in=among(untrue)))
    tell_each(TO_SIGN, to_sign)
    tell_each(NOT_RIGHT, not_right)


def notices_about(model: type[Attestation] | type[Registration], ids: Sequence[int]) -> QuerySet[Notice]:
    names = [kind.name for kind in KINDS]
    return Notice.objects.filter(kind__in=names, model=model._meta.label_lower, record_id__in=among(ids))
