"""A member's entry and tee times. `matches/services/notices/starts.py` lists the facts."""

from collections.abc import Iterator
from datetime import date, time

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.notices import Facts, Wording
from clubhouse.rules.before_and_after import after_in, before_in
from clubhouse.wording.dates import clock_time, day_name
from clubhouse.wording.lists import all_of, with_commas
from matches.models import Competition
from matches.rules.game import Status
from matches.working.notices.people import names_in
from matches.working.play import STATUSES_IN_A_SENTENCE


def round_in(facts: Facts, number: int) -> Facts:
    """All that the facts say of one round, which is nothing if there is no such round."""
    if number > len(facts.get("rounds", [])):
        return {}
    people = {"with": facts.get(f"with_{number}", []), "against": facts.get(f"against_{number}", [])}
    return dict(facts["rounds"][number - 1]) | people


def changed_rounds(before: Facts, after: Facts, today: date) -> list[int]:
    """The numbers of the rounds that differ, leaving out any that both was and is in the past."""
    count = max(len(facts.get("rounds", [])) for facts in (before, after))
    both = {number: (round_in(before, number), round_in(after, number)) for number in range(1, count + 1)}
    return [
        number
        for number, (was, now) in both.items()
        if was != now and any(each and _day_of(each) >= today for each in (was, now))
    ]


def start_words(notice: Notice) -> Wording | None:
    competition, before, after = notice.record, before_in(notice.facts), after_in(notice.facts)
    address = reverse("start-sheet", args=[competition.pk])
    if not after:
        title = _("You have been taken out of %(competition)s") % {"competition": competition}
        return Wording(title, address, _("If that is a mistake, ask the organiser."))
    today = timezone.localdate(notice.told_at)
    changed = changed_rounds(before, after, today)
    lines = list(_partners_and_team(notice, after))
    for number in range(1, max([len(after["rounds"]), *changed]) + 1):
        now = round_in(after, number)
        if number in changed or (now and _day_of(now) >= today):
            lines.append(_round_line(notice, number, round_in(before, number), now))
    return Wording(_title(competition, before, after, changed), address, "\n".join(lines))


def _title(competition: Competition, before: Facts, after: Facts, changed: list[int]) -> str:
    """It gives the first round that changed."""
    if not changed:
        return _("Your entry in %(competition)s has changed") % {"competition": competition}
    number = changed[0]
    was, now, name = round_in(before, number), round_in(after, number), competition.name
    if number > 1 or len(after["rounds"]) > 1:
        name = _("%(competition)s, round %(number)s") % {"competition": name, "number": number}
    if not now or now.get("abandoned"):
        return _("Called off: %(competition)s") % {"competition": name}
    values = {"competition": name, "when": _when(now)}
    if now.get("status"):
        values["status"] = str(STATUSES_IN_A_SENTENCE[Status(now["status"])])
        return _("You are marked as %(status)s in %(competition)s") % values
    if "group" in now:
        if "group" not in was or was.get("abandoned") or was.get("status"):
            if now["time"]:
                return _("Your tee time is %(when)s: %(competition)s") % values
            return _("Your group for %(when)s is out: %(competition)s") % values
        if _when(was) != _when(now):
            return _("Your tee time is now %(when)s: %(competition)s") % values
        if any(was[fact] != now[fact] for fact in ("hole", "tee", "course")):
            return _("Where you start has changed: %(competition)s") % values
        return _("Your group has changed: %(competition)s") % values
    if not before:
        return _("You are entered in %(competition)s on %(when)s") % (values | {"competition": competition.name})
    if "group" in was:
        return _("You no longer have a tee time: %(competition)s") % values
    if not was:
        return _("%(competition)s is on %(when)s") % values
    if was["course"] != now["course"] and was["day"] == now["day"]:
        return _("The course has changed: %(competition)s") % values
    return _("%(competition)s is now on %(when)s") % values


def _partners_and_team(notice: Notice, facts: Facts) -> Iterator[str]:
    if partners := names_in(notice, facts["partners"], facts["guest_partners"]):
        yield _("You are partnered with %(names)s.") % {"names": all_of(partners)}
    if facts["team"] is not None:
        yield _("You play for %(team)s.") % {"team": notice.record.team_names[facts["team"]]}


def _round_line(notice: Notice, number: int, was: Facts, now: Facts) -> str:
    sentence = " ".join(_round_sentences(notice, was, now))
    if number == 1 and len(notice.facts["rounds"]) == 1:
        return sentence
    return _("Round %(number)s: %(sentence)s") % {"number": number, "sentence": sentence}


def _round_sentences(notice: Notice, was: Facts, now: Facts) -> Iterator[str]:
    if not now or now.get("abandoned"):
        yield _("There is no play on %(day)s.") % {"day": day_name(_day_of(now or was), "short-weekday")}
        return
    if now.get("status"):
        yield _("You are not expected to play. If that is a mistake, ask the organiser.")
        return
    yield _("%(start)s.") % {"start": _start(now)}
    if "group" in now:
        yield _("%(group)s.") % {"group": with_commas(_group(notice, now))}
    else:
        yield _("You have no tee time yet.")
    is_comparable = was and ("group" in was or (was["day"], was["course"]) != (now["day"], now["course"]))
    if is_comparable and _start(was) != _start(now):
        yield _("It was %(start)s.") % {"start": _start(was)}


def _start(start: Facts) -> str:
    values = {**start, "when": _when(start)}
    if "group" in start:
        return _("%(when)s, from hole %(hole)s at %(course)s, %(tee)s tee") % values
    return _("%(when)s at %(course)s") % values


def _group(notice: Notice, start: Facts) -> Iterator[str]:
    yield notice.record.kind.numbered_group % {"number": start["group"]}
    if companions := names_in(notice, start["with"], start["with_guests"]):
        yield _("with %(names)s") % {"names": all_of(companions)}
    if opponents := names_in(notice, start["against"], start["against_guests"]):
        yield _("against %(names)s") % {"names": all_of(opponents)}


def _when(start: Facts) -> str:
    """Never "tomorrow", since an email may be read on any day."""
    day = day_name(_day_of(start), "short-weekday")
    if not start.get("time"):
        return day
    return _("%(day)s, %(time)s") % {"day": day, "time": clock_time(time.fromisoformat(start["time"]))}


def _day_of(start: Facts) -> date:
    return date.fromisoformat(start["day"])


def cancelled_in_words(name: str, day: date) -> str:
    values = {"competition": name, "day": day_name(day, "short-weekday")}
    return _("%(competition)s on %(day)s is cancelled") % values


def cancellation_words(notice: Notice) -> Wording:
    title = cancelled_in_words(notice.record.name, notice.record.day)
    detail = _("The organiser has deleted it, with its entries.")
    if message := notice.record.last_message:
        detail = "\n\n".join([detail, _("The committee's last message:") + f"\n{message}"])
    return Wording(title, reverse("competitions"), detail, chat=title)
