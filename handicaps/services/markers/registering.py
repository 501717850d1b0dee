"""Registering a casual round before play, and cancelling that."""

from collections.abc import Collection
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Course, Member
from clubhouse.services.members import require_present
from clubhouse.wording.dates import day_name
from handicaps.models import Registration
from handicaps.services.competition_cards import card_keepers
from handicaps.services.rounds import check_rights
from handicaps.services.standings import lock

FURTHEST_AHEAD = timedelta(days=7)


@transaction.atomic
def register_round(*, member: Member, day: date, course: Course | None, by: Member) -> tuple[Registration, bool]:
    """Also returns whether it is new. One that is open for that day and course stands."""
    check_rights(by, member)
    lock([member.pk])
    require_present([member.pk])
    club = Club.current()
    if not club.registration_rule:
        raise Refusal(_("This club does not ask for rounds to be registered."))
    if day < club.today():
        raise Refusal(Problem(_("A round is registered before it is played, so the date cannot be past."), "date"))
    if day > (last := club.today() + FURTHEST_AHEAD):
        raise Refusal(Problem(_("You can register up to %(day)s.") % {"day": day_name(last)}, "date"))
    if earlier := Registration.objects.open().filter(member=member, day=day, course=course).first():
        return earlier, False
    draft = Registration(member=member, day=day, course=course)
    if _has_begun(draft):
        raise Refusal(_("It is too late to register, because your card for that course has scores on it."))
    draft.save()
    return draft, True


@transaction.atomic
def cancel_registration(*, registration_id: int, by: Member) -> bool:
    """Returns False if it was cancelled already."""
    lock(Registration.objects.filter(pk=registration_id).values_list("member", flat=True))
    registration = Registration.objects.get(pk=registration_id)
    check_rights(by, registration.member)
    if registration.cancelled_at:
        return False
    if why_not := why_it_cannot_be_cancelled(registration, Club.current().today()):
        raise Refusal(why_not)
    registration.cancelled_at = timezone.now()
    registration.save(update_fields=["cancelled_at"])
    return True


def why_it_cannot_be_cancelled(registration: Registration, today: date) -> str:
    """Blank if it can."""
    if registration.round_id:
        return _("It cannot be cancelled, because its round is on the record.")
    if registration.day < today or registration.verdict:
        return _(
            "The day has passed, so it cannot be cancelled. Log the round, or tell the committee why there is none."
        )
    if _has_begun(registration):
        return _("It cannot be cancelled, because the card has scores on it.")
    return ""


def _has_begun(registration: Registration) -> bool:
    course_id = registration.course_id
    return course_id is not None and any(
        keeper.has_begun(member_id=registration.member_id, day=registration.day, course_id=course_id)
        for keeper in card_keepers
    )


def register_for_card(member_ids: Collection[int], day: date, course_id: int) -> None:
    """For a casual card of today's. The caller holds the members' locks."""
    already = Registration.objects.open().filter(member__in=member_ids, day=day, course=course_id)
    new = set(member_ids) - set(already.values_list("member", flat=True))
    Registration.objects.bulk_create(
        Registration(member_id=member_id, day=day, course_id=course_id, is_from_card=True) for member_id in sorted(new)
    )


def cancel_for_card(member_ids: Collection[int], day: date, course_id: int) -> None:
    """For a card that had no score, and will now post no round. What a golfer registered for themselves stands."""
    made = Registration.objects.open().filter(member__in=member_ids, day=day, course=course_id, is_from_card=True)
    made.update(cancelled_at=timezone.now())
