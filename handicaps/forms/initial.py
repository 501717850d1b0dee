"""What the round form starts with."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from clubhouse.models import Member, Tee
from handicaps.forms.entry import AWAY, BY_HOLE, BY_TOTAL, TEN_TO_SEVENTEEN
from handicaps.forms.fields import tees_on_offer
from handicaps.models import Registration, Round


def for_new_round(by: Member, today: date, golfer: Member | None = None) -> dict[str, Any]:
    """Today, with the course and tee that the golfer last used. It is `by`'s own round unless another is named."""
    member = golfer or by
    own = Round.objects.select_related("tee__course").filter(member=member)
    last = own.exclude(posted_by=None).order_by("-id").first() or own.last()

    initial = {"date": today, "member": member}
    if last and not last.tee:
        return initial | _away(last)
    tee = last.tee if last else None
    if tee is None or tee.retired or tee.course.retired or tee.rating is None:
        tee = usual_tee(member, tees_on_offer())
    putts = bool(last and last.posted_by_id and last.hole_putts)
    return initial | {"tee": str(tee.pk) if tee else AWAY, "with_putts": putts}


def for_registration(registered: Registration) -> dict[str, Any]:
    """What differs from `for_new_round`, for the round that is to return it."""
    tee = usual_tee(registered.member, [tee for tee in tees_on_offer() if tee.course_id == registered.course_id])
    return {"date": registered.day, "tee": str(tee.pk) if tee else AWAY}


def usual_tee(member: Member, tees: Sequence[Tee]) -> Tee | None:
    """Of these, the one that they played last, or else the first that is rated for them."""
    last = Round.objects.filter(member=member, tee__in=tees).values_list("tee_id", flat=True).last()
    played_last = [tee for tee in tees if tee.pk == last]
    rated_for_them = [tee for tee in tees if tee.gender in ("", member.gender)]
    return next(iter([*played_last, *rated_for_them, *tees]), None)


def for_correction(stored: Round) -> dict[str, Any]:
    initial = {
        "date": stored.played_on,
        "member": stored.member,
        "score": stored.gross,
        "putts": stored.putts,
        "changes_seen": stored.changes.count(),
    }
    if not stored.tee_id or not stored.pars:
        return initial | _away(stored)
    unfinished = bool(stored.scores) and stored.holes == 18 and stored.holes_played < 18
    return initial | {
        "tee": str(stored.tee_id),
        "extent": TEN_TO_SEVENTEEN if unfinished else stored.part,
        "method": BY_HOLE if stored.scores else BY_TOTAL,
        "with_putts": bool(stored.hole_putts),
        **{f"h{number}": score for number, score in enumerate(stored.scores, stored.first_hole)},
        **{f"p{number}": count for number, count in enumerate(stored.hole_putts, stored.first_hole)},
        **{f"m{number}": score for number, score in enumerate(stored.likely_scores or (), stored.first_hole)},
    }


def _away(played: Round) -> dict[str, Any]:
    rating = played.layout.rating
    return {
        "tee": AWAY,
        "course": played.names[0],
        "rating": rating.rating,
        "slope": rating.slope,
        "par": rating.par,
        "holes": str(rating.holes),
    }
