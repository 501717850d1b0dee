"""Telling members that they are entered, when they start, and that either has changed.

A member has one notice for a whole competition, made by comparing their *plan* before and after a change. Changes that
they have yet to see become one, so an organiser can draw again and again. A plan has:

- `partners`, `guest_partners` and `team`;
- `rounds`, each with its `day` and `course`, and once they are drawn its `time`, `hole`, `tee`, `group` and guests;
- `with_1`, `against_1` and so on: the members in each round's group, who are apart so that they follow a merge.
"""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from clubhouse.models import Club, Member
from clubhouse.registry.notices import PAIRINGS, Facts, NoticeKind
from clubhouse.rules.before_and_after import as_one_change, before_and_after, change_from
from clubhouse.services.notices.telling import News, Somebody, tell_each, withdraw, withdraw_all_about
from matches.models import Cancellation, Entry, Stage
from matches.models.competitions import MOST_ROUNDS
from matches.models.sides import sides_of
from matches.rules.game import Status
from matches.working.notices.people import competitions_with_guests, guests_among, members_among
from matches.working.notices.starts import cancellation_words, changed_rounds, start_words

if TYPE_CHECKING:
    from matches.services.competition.roster import Roster

_IN_GROUPS = [f"{how}_{number}" for how in ("with", "against") for number in range(1, MOST_ROUNDS + 1)]
_NOT_PLAYING = (Status.WITHDRAWN, Status.DISQUALIFIED, Status.NO_SHOW)
# Long enough for an organiser to look at a draw and change it, unless the players may be about to leave home.
_EMAIL_WAITS = timedelta(minutes=10)
_EMAIL_WAITS_ON_THE_DAY = timedelta(minutes=2)
_MESSAGE_EXPLAINS_FOR = timedelta(days=1)

START = NoticeKind(
    "matches.start",
    PAIRINGS,
    start_words,
    records=competitions_with_guests,
    people=before_and_after("partners", *_IN_GROUPS),
    combine=as_one_change,
    sport="golf",
    # By then they may have seen it on Home, on the start sheet or in a group chat.
    known_after=_EMAIL_WAITS,
)
CANCELLED = NoticeKind("matches.cancelled", PAIRINGS, cancellation_words, sport="golf")


def plans_in(roster: Roster) -> dict[int, Facts]:
    """By member. It makes no query."""
    sides = sides_of(roster.entries.values())
    plans: dict[int, Facts] = {}
    for entry in roster.entries.values():
        if entry.member_id:
            partners = [each for each in sides[entry.side] if each is not entry]
            plan = {"partners": members_among(partners), "guest_partners": guests_among(partners), "team": entry.team}
            plans[entry.member_id] = plan | _rounds_of(roster, entry)
    return plans


def _rounds_of(roster: Roster, entry: Entry) -> dict[str, Any]:
    facts: dict[str, Any] = {"rounds": []}
    for stage in roster.competition.rounds:
        start: dict[str, Any] = {"day": stage.played_on.isoformat(), "course": stage.tee.course.name}
        facts["rounds"].append(start)
        if stage.abandoned:
            start["abandoned"] = True
        elif entry.number in roster.seats[stage.number]:
            _add_group(roster, stage, entry, start, facts)
    return facts


def _add_group(roster: Roster, stage: Stage, entry: Entry, start: dict[str, Any], facts: dict[str, Any]) -> None:
    card, player = roster.card_of(entry, stage), roster.players[stage.number][entry.number]
    if player.status in _NOT_PLAYING:
        start["status"] = str(player.status)
        return
    others = [each for each in card.group if each is not player and each.status not in _NOT_PLAYING]
    is_match = roster.competition.kind.shows_opponents
    opponents = [roster.entries[each.position] for each in others if is_match and each.side != player.side]
    companions = [roster.entries[each.position] for each in others if not is_match or each.side == player.side]
    start.update(
        time=card.tee_time.isoformat() if card.tee_time else None,
        hole=card.starting_hole,
        tee=player.tee.name,
        group=card.number,
        with_guests=guests_among(companions),
        against_guests=guests_among(opponents),
    )
    facts[f"with_{stage.number}"] = members_among(companions)
    facts[f"against_{stage.number}"] = members_among(opponents)


def tell_starts(roster: Roster, by: Member | None) -> None:
    """For a roster that has just been saved. Where no member's plan has changed, it makes no query."""
    before, after = roster.plans_as_saved, plans_in(roster)
    roster.plans_as_saved = after
    if before is None:
        return
    changed = [member for member in before.keys() | after.keys() if before.get(member) != after.get(member)]
    if not changed:
        return
    today, competition = Club.current().today(), roster.competition
    entries = {entry.member_id: entry for entry in roster.entries.values()}
    last_day = max(_last_day(before.get(member, {}), after.get(member, {})) for member in changed)
    news, know_already = [], []
    for member in changed:
        was, now = before.get(member, {}), after.get(member, {})
        rounds = changed_rounds(was, now, today)
        is_on_the_course = _concerns_only_rounds_begun(roster, entries.get(member), rounds)
        if (by and member == by.pk) or is_on_the_course or last_day < today:
            know_already.append(member)
        elif rounds or _sides_differ(was, now):
            news.append(News(member, change_from(was, now), about=competition))
    if know_already:
        withdraw(START, about=competition, members=know_already)
    is_today = any(stage.played_on == today for stage in competition.rounds)
    waits = _EMAIL_WAITS_ON_THE_DAY if is_today else _EMAIL_WAITS
    tell_each(START, news, email_waits=waits, last_day_to_email=last_day)


def _concerns_only_rounds_begun(roster: Roster, entry: Entry | None, rounds: list[int]) -> bool:
    """A player with scores knows where they started. They are still told that they, or the round, are out."""
    if entry is None or not rounds:
        return False
    players = [roster.players[number].get(entry.number) for number in rounds]
    if not all(player and player.has_scores and player.status not in _NOT_PLAYING for player in players):
        return False
    return not any(stage.abandoned for stage in roster.competition.rounds if stage.number in rounds)


def _last_day(was: Facts, now: Facts) -> date:
    """Of the rounds that they have now, and those that the change has taken away."""
    rounds = now.get("rounds", [])
    taken_away = was.get("rounds", [])[len(rounds) :]
    return max(date.fromisoformat(start["day"]) for start in [*rounds, *taken_away])


def _sides_differ(was: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
    return any(was.get(fact) != now.get(fact) for fact in ("partners", "guest_partners", "team"))


def tell_cancelled(roster: Roster, by: Member) -> None:
    """For a competition that is about to be deleted.

    Whoever had yet to learn that they were in it hears nothing, unless the committee has just written to them.
    """
    competition, today = roster.competition, Club.current().today()
    days_to_come = [stage.played_on for stage in competition.rounds if stage.played_on >= today]
    plans = plans_in(roster) if days_to_come else {}
    taken_out = [
        News(member, change_from(plan, {}), about=competition) for member, plan in plans.items() if member != by.pk
    ]
    # An entry that was never seen cancels out against its removal, which leaves those who knew of theirs.
    knew: list[Somebody] = [notice.member_id for notice in tell_each(START, taken_out)]
    messages = list(competition.messages.all())
    withdraw_all_about([competition, *roster.every_card, *messages])
    # A message that has just been sent probably gives the reason, and may not have reached everybody yet.
    has_recent_message = messages and messages[-1].sent_at >= timezone.now() - _MESSAGE_EXPLAINS_FOR
    reason = messages[-1].text if has_recent_message else ""
    to_tell = [each.member for each in taken_out] if reason else knew
    if to_tell:
        cancellation = Cancellation.objects.create(name=competition.name, day=days_to_come[0], last_message=reason)
        tell_each(
            CANCELLED, [News(member, about=cancellation) for member in to_tell], last_day_to_email=days_to_come[-1]
        )
