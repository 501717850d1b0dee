"""How an app tells members something. Each notice is in the site, and goes by email to those who want that.

Describe a kind of notice, and register it in `ready()` with `registry.add_notice_kinds(LOCKER_DUE)`:

    def _words(notice: Notice) -> Wording | None:
        locker, due = notice.record, date.fromisoformat(notice.facts["due"])
        title = _("Locker %(number)s is due on %(day)s") % {"number": locker.number, "day": day_name(due)}
        return Wording(title, reverse("locker", args=[locker.pk]))

    LOCKER_DUE = NoticeKind("lockers.due", WAITING, _words, records=lambda: Locker.objects.select_related("room"))

Then call `clubhouse/services/notices/telling.py`, inside the transaction that makes the news true:

    tell(LOCKER_DUE, [locker.member_id], about=locker, facts={"due": locker.due_on}, by=secretary)
    tell_each(LOCKER_DUE, [News(each.member_id, {"due": each.due_on}, about=each) for each in lockers])
    withdraw(LOCKER_DUE, about=locker)     # It has been renewed.
    withdraw_all_about([locker])           # It is about to be deleted.

- Home counts notices without wording them, so withdraw one in the transaction that makes it untrue.
- Facts are values and ids, never sentences or names, so that merging, anonymising and translation stay right. They are
  stored as JSON, so a date or a `Decimal` comes back as text.
- A notice's subject is its kind, the record that it is `about` and, if one record needs several, a `part`. For news
  about the member themselves, or about the site, give no record. The same facts about one subject are told once, so it
  is safe to tell everyone after each change. New facts replace a notice that is unread, and an email that has not
  left. `notice.earlier` has the facts that the member last read or was sent, or None, so the words can say "changed".
- Whoever did the thing (`by`) gets no email, and has the notice as already read. Guests (None), former members, members
  without the topic's role and sports that are switched off get nothing.
- Inside `telling_nobody()` nothing is told. Every import, undo, restore and whole `recalculate` runs in it, as does
  the building of the sample club. Catching up (`stale_only`) does not, so work that is left for later must note, with
  its mark, whether `is_telling()`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy, pgettext_lazy

if TYPE_CHECKING:
    from django.db.models import QuerySet
    from django.utils.functional import Promise

    from clubhouse.models import Club, Member, Notice

Facts = Mapping[str, Any]


@dataclass(frozen=True)
class Topic:
    """What a member chooses about. `key` is stored, so it never changes.

    An email is held for `email_waits`, so that a correction which follows at once replaces it.
    """

    key: str
    label: str | Promise
    about: str | Promise
    role: str = "member"
    sport: str = ""
    email_waits: timedelta = timedelta(0)
    label_without_golf: str | Promise = ""

    def label_at(self, club: Club) -> str:
        return str(self.label if club.plays_golf else self.label_without_golf or self.label)


PAIRINGS = Topic(
    "pairings",
    gettext_lazy("Tee times and pairings"),
    gettext_lazy("When yours is out, and if it changes."),
    email_waits=timedelta(minutes=1),
    label_without_golf=pgettext_lazy("in chess, who plays whom", "Pairings"),
)
WAITING = Topic(
    "waiting",
    gettext_lazy("Something waits for you"),
    gettext_lazy("Such as a result to confirm."),
    email_waits=timedelta(seconds=30),
)
RESULTS = Topic(
    "results",
    gettext_lazy("Results"),
    gettext_lazy("When yours is in."),
    email_waits=timedelta(seconds=30),
)
HANDICAP = Topic(
    "handicap",
    gettext_lazy("Your handicap"),
    gettext_lazy("When it moves, and why."),
    sport="golf",
    email_waits=timedelta(seconds=30),
)
MESSAGES = Topic("messages", gettext_lazy("Messages from the committee"), gettext_lazy("About what you have entered."))
DIGEST = Topic("digest", gettext_lazy("The weekly digest"), gettext_lazy("Your week, on Monday morning."))
HEALTH = Topic(
    "health", gettext_lazy("The site's health"), gettext_lazy("When something needs an admin."), role="admin"
)
TOPICS = (PAIRINGS, WAITING, RESULTS, HANDICAP, MESSAGES, DIGEST, HEALTH)


@dataclass(frozen=True)
class Wording:
    """A notice in plain text. `title` is one line, and is an email's subject. `address` is the path of its page.

    `detail` may have several lines. A notice that suits a group chat gives `chat`: the same news as it would be put to
    everybody, with names in place of "you". The page's address is added to it.
    """

    title: str
    address: str
    detail: str = ""
    chat: str = ""


@dataclass(frozen=True)
class NoticeKind:
    """`name` is stored, so it never changes. `words` makes no query, and gives None if the notice no longer holds.

    It finds its subject in `notice.record`. Those of many notices are read at once, from `records()` if that is given,
    so select or prefetch there whatever the words need. A notice whose record is gone is not shown.

    `people` names the facts that hold a member's id, or a list of them. They follow a merge, and those members are in
    `notice.people`, by id, unless they have been deleted.

    `combine` gets the facts of a notice that the member never saw, and those that replace it. It gives the facts to
    tell, or None if the two cancel out. Without it, the newer facts are told.

    News that other pages show too, such as a tee time, is `known_after` it has stood for a while, even if its notice is
    unread. A change after that is told as a change, and cancels nothing out.

    An email is the title, the detail and the address. A kind that has more to say there gives `email_text`, which gets
    the notice and the site's address. It may make queries, and if it gives nothing, no email is sent.
    """

    name: str
    topic: Topic
    words: Callable[[Notice], Wording | None]
    records: Callable[[], QuerySet[Any]] | None = None
    people: Sequence[str] = ()
    combine: Callable[[Facts, Facts], Facts | None] | None = None
    sport: str = ""
    email_text: Callable[[Notice, str], str] | None = None
    known_after: timedelta | None = None

    def is_for(self, member: Member, club: Club) -> bool:
        return member.holds(self.topic.role) and club.plays(self.sport) and club.plays(self.topic.sport)
