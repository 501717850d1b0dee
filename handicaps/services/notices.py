"""The notice "your handicap moved, and why". It is written in the transaction that stores the new figure."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Club, Member, Notice
from clubhouse.registry.notices import HANDICAP, Facts, NoticeKind, Wording
from clubhouse.rules.golf import show_handicap
from clubhouse.rules.names import fold
from clubhouse.services.notices.silence import telling_what_is_owed
from clubhouse.services.notices.telling import News, tell_each
from clubhouse.wording.dates import day_name
from handicaps.models import Standing
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.arithmetic import without_spare_zero
from handicaps.rules.official import DatedIndex
from handicaps.services.playing_off import officials_to_play_off
from handicaps.working.causes import cause_in_words

# A notice gives this many causes, the latest, and counts the rest.
_MOST_CAUSES = 5
# What a member read on their own screen is a subject apart, so that it takes the place of no notice that is unread.
_SEEN_ON_SCREEN = "seen"


@dataclass(frozen=True)
class HandicapMove:
    """`counts_from` is the first day that is played off the new figure, where the record's last day made it."""

    member_id: int
    before: Decimal | None
    after: Decimal | None
    causes: tuple[Cause, ...]
    counts_from: date | None

    @classmethod
    def of(cls, old: Standing, new: Standing, causes: tuple[Cause, ...]) -> "HandicapMove":
        counts_from = new.last_day + timedelta(days=1) if new.last_day and new.changed_that_day else None
        return cls(new.pk, old.handicap, new.handicap, causes, counts_from)

    @property
    def is_news(self) -> bool:
        return self.before != self.after and any(cause.kind is not CauseKind.UNTOLD for cause in self.causes)

    @property
    def was_seen_on_screen(self) -> bool:
        return all(cause.seen_by == self.member_id for cause in self.causes)

    def as_news(self, official: DatedIndex | None = None) -> News:
        """`official` is the index that they play off instead, if any."""
        facts = {
            "before": None if self.before is None else str(without_spare_zero(self.before)),
            "after": None if self.after is None else str(without_spare_zero(self.after)),
            "causes": [cause.as_stored() for cause in self.causes],
            "counts_from": self.counts_from,
            # The same move is news again if something that was not told here has undone it in between.
            "at": timezone.now(),
        }
        if official:
            facts["official"] = f"{official.value:.1f}"
        return News(self.member_id, facts, part=_SEEN_ON_SCREEN if self.was_seen_on_screen else "")


_gathered: ContextVar[dict[int, HandicapMove] | None] = ContextVar("gathered", default=None)


@contextmanager
def told_as_one_move() -> Iterator[None]:
    """Goes inside a transaction that may replay a member more than once. The figures in between are no news."""
    if _gathered.get() is not None:
        yield
        return
    gathered: dict[int, HandicapMove] = {}
    before = _gathered.set(gathered)
    try:
        yield
    finally:
        _gathered.reset(before)
    tell_of_moves(list(gathered.values()))


def tell_of_moves(moves: Sequence[HandicapMove]) -> None:
    gathered = _gathered.get()
    if gathered is not None:
        for move in moves:
            first = gathered.get(move.member_id, move)
            causes = tuple(dict.fromkeys([*first.causes, *move.causes]))
            gathered[move.member_id] = replace(move, before=first.before, causes=causes)
        return
    news = [move for move in moves if move.is_news]
    official = officials_to_play_off(Club.current().today(), [move.member_id for move in news]) if news else {}
    # An import that happens to finish somebody else's work still has that to tell. It has no causes of its own.
    with telling_what_is_owed():
        tell_each(
            HANDICAP_MOVED, [move.as_news(official.get(move.member_id)) for move in news if not move.was_seen_on_screen]
        )
        for move in news:
            if move.was_seen_on_screen:
                tell_each(HANDICAP_MOVED, [move.as_news(official.get(move.member_id))], by=move.member_id)


def forget_name(member: Member) -> None:
    """A competition may be named after somebody who is being anonymised. Their causes then name no competition."""
    words = set(fold(member.name).split())
    notices = Notice.objects.filter(kind=HANDICAP_MOVED.name)
    naming = notices.filter(facts__icontains=CauseKind.COMPETITION) | notices.filter(
        earlier__icontains=CauseKind.COMPETITION
    )
    for notice in naming.only("facts", "earlier"):
        causes = [cause for facts in (notice.facts, notice.earlier) if facts for cause in facts["causes"]]
        if theirs := [cause for cause in causes if any(word in fold(cause["name"]) for word in words)]:
            for cause in theirs:
                cause["name"] = ""
            notice.save(update_fields=["facts", "earlier"])


def _combine(unseen: Facts, latest: Facts) -> Facts | None:
    if unseen["after"] != latest["before"]:
        # Something else moved it in between, which these causes would not explain.
        return latest
    if unseen["before"] == latest["after"]:
        return None
    causes = [*unseen["causes"], *(cause for cause in latest["causes"] if cause not in unseen["causes"])]
    return {**latest, "before": unseen["before"], "causes": causes}


def _words(notice: Notice) -> Wording:
    causes = [Cause.from_stored(each) for each in notice.facts["causes"]]
    lines = [cause_in_words(cause) for cause in causes[-_MOST_CAUSES:]]
    if more := len(causes) - len(lines):
        words = ngettext("There was %(count)s earlier change.", "There were %(count)s earlier changes.", more)
        lines.append(words % {"count": more})
    counts_from = notice.facts["counts_from"] and date.fromisoformat(notice.facts["counts_from"])
    if official := notice.facts.get("official"):
        words = _("You play off your official index, %(index)s, which this does not change.")
        lines.append(words % {"index": show_handicap(Decimal(official))})
    elif counts_from and notice.facts["after"] and counts_from > timezone.localdate(notice.told_at):
        # Translators: to "play off" a figure is to have it as one's handicap.
        lines.append(_("You play off it from %(day)s.") % {"day": day_name(counts_from)})
    return Wording(_title(notice.facts), reverse("record", args=[notice.member_id]), "\n".join(lines))


def _title(facts: Facts) -> str:
    figures = {name: show_handicap(Decimal(facts[name])) for name in ("before", "after") if facts[name] is not None}
    if facts.get("official"):
        return _title_of_own_figure(figures)
    if "before" not in figures:
        return _("You now have a handicap of %(after)s") % figures
    if "after" not in figures:
        return _("Your handicap was %(before)s, and you now have none") % figures
    return _("Your handicap moved from %(before)s to %(after)s") % figures


def _title_of_own_figure(figures: dict[str, str]) -> str:
    if "before" not in figures:
        return _("The club's own figure for you is now %(after)s") % figures
    if "after" not in figures:
        return _("The club's own figure for you was %(before)s, and it now has none") % figures
    return _("The club's own figure for you moved from %(before)s to %(after)s") % figures


HANDICAP_MOVED = NoticeKind("handicaps.moved", HANDICAP, _words, combine=_combine)
