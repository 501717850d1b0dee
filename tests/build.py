"""Short ways to put things in the test club, always through the services."""

import csv
import io
from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace

from django.core.management import call_command

from clubhouse import registry
from clubhouse.models import Club, Course, Member, Tee
from clubhouse.rules.golf import HoleFigures
from clubhouse.services.courses import save_tee
from clubhouse.services.members import save_members
from clubhouse.tables.kinds import ImportOptions, import_table
from handicaps.models import Adjustment, OfficialIndex, Round
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, part_of
from handicaps.services.adjustments import decide
from handicaps.services.rounds import post_round

PASSWORD = "tee-time-at-nine"
PARS = (4, 4, 3, 5, 4, 4, 3, 4, 5) * 2


def small_club():
    """The same small club for every test: four people, and courses of 18, 9 and 14 holes."""
    Club.objects.update_or_create(defaults={"name": "Test Club", "time_zone": "Europe/London"})
    people = {
        "ann": _unsaved_member("Ann Lee", gender="F", email="ann@example.org", number="7"),
        "bob": _unsaved_member("Bob Young", gender="M"),
        "carol": _unsaved_member("Carol Diaz", role="committee"),
        "admin": _unsaved_member("Dave Abbot", role="admin"),
    }
    # Together, since saving four takes little longer than saving one, and thousands of tests begin here.
    save_members(list(people.values()))
    return SimpleNamespace(
        **people,
        white=tee("Heath", "White", "72.0", 113),
        nine=tee("Orchard", "Yellow", "35.0", 120, pars=PARS[:9], indexes=range(1, 18, 2)),
        fourteen=tee("Links", "Blue", "55.0", None, pars=PARS[:14], indexes=range(1, 15)),
    )


def days_ago(days):
    return Club.current().today() - timedelta(days)


def member(name, password=PASSWORD, **fields):
    new = _unsaved_member(name, password, **fields)
    save_members([new])
    return new


def _unsaved_member(name, password=PASSWORD, **fields):
    new = Member(name=name, **fields)
    new.set_password(password)
    return new


def tee(course, name, rating, slope, pars=PARS, indexes=range(1, 19), **fields):
    course, _ = Course.objects.get_or_create(name=course)
    holes = [HoleFigures(n, par, index, 100 * par) for n, (par, index) in enumerate(zip(pars, indexes, strict=True), 1)]
    rating = None if rating is None else Decimal(rating)
    return save_tee(tee=Tee(course=course, name=name, rating=rating, slope=slope, **fields), holes=holes)


def draft(who, on, score, ago=1, part=CoursePart.WHOLE, **fields):
    """`score` is a total, or a list of hole scores."""
    new = Round(member=who, played_on=days_ago(ago), **fields)
    new.put_on(on, part, part_of(layout_of(on), part))
    if isinstance(score, int):
        new.total, new.holes_played = score, new.holes
    else:
        new.scores, new.holes_played = list(score), sum(each is not None for each in score)
    return new


def post(who, on, score, ago=1, **fields):
    return post_round(draft=draft(who, on, score, ago, **fields), by=who)


def post_daily(who, on, scores, last=1):
    return [post(who, on, score, ago=last + len(scores) - n) for n, score in enumerate(scores, 1)]


def decision(by, action, amount=None, ago=1, **subject):
    amount = None if amount is None else Decimal(amount)
    return decide(draft=Adjustment(action=action, amount=amount, day=days_ago(ago), reason="Agreed", **subject), by=by)


def official(who, index, ago=1):
    """As if from a national body's list. An index of None says that they have none."""
    return OfficialIndex.objects.create(member=who, day=days_ago(ago), index=index and Decimal(index))


def handicap_of(who):
    value = Member.objects.get(pk=who.pk).standing.handicap
    return None if value is None else str(value)


def load(kind, content, dry_run=False, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return "\n".join(import_table(registry.kinds[kind], data, "file.csv", ImportOptions(**options), dry_run=dry_run))


def export_text(kind, *flags):
    out = io.StringIO()
    call_command("export", kind, *flags, stdout=out, stderr=io.StringIO())
    return out.getvalue()


def export(kind, *flags):
    return list(csv.DictReader(io.StringIO(export_text(kind, *flags))))
