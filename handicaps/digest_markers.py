"""Rounds to sign, to get signed or to return, for the weekly digest."""

from collections.abc import Iterator

from clubhouse.models import Notice
from clubhouse.registry.digest import DigestPart, Section, Week
from clubhouse.registry.notices import Wording
from clubhouse.services.notices.telling import News
from handicaps.models import Attestation, Registration
from handicaps.working.marker_notices import next_step, request_to_return


def _unsigned(week: Week) -> Iterator[News]:
    waiting = Attestation.objects.outstanding().unsigned().filter(round__played_on__gte=week.waiting_since)
    for each in waiting.select_related("round").order_by("round__played_on", "pk"):
        yield News(each.waits_for, about=each)


def _unsigned_in_words(line: Notice) -> Wording | None:
    attestation: Attestation = line.record
    return next_step(attestation) if attestation.can_be_signed and attestation.waits_for == line.member_id else None


def _unreturned(week: Week) -> Iterator[News]:
    for each in Registration.objects.unreturned(week.today).filter(day__gte=week.waiting_since):
        yield News(each.member_id, about=each)


def _unreturned_in_words(line: Notice) -> Wording | None:
    return request_to_return(line.record) if line.record.is_open else None


PARTS = (
    DigestPart(
        "handicaps.unsigned", Section.WAITING, _unsigned, _unsigned_in_words, Attestation.objects.for_listing, "golf"
    ),
    DigestPart(
        "handicaps.unreturned",
        Section.WAITING,
        _unreturned,
        _unreturned_in_words,
        Registration.objects.for_listing,
        "golf",
    ),
)
