"""Short ways to put chess in the test club, always through the services."""

from clubhouse import registry
from clubhouse.models import Member
from clubhouse.services.upkeep import recalculate
from clubhouse.tables.kinds import ImportOptions, import_table
from ratings.models import Change, Event, Game, Player, RatingList
from ratings.rules.system import StartingFigures
from ratings.services import events, games, lists, rounds
from tests import build


def organiser():
    return Member.objects.admins().earliest("id")


def rating_list(system="uschess", name="Standard", starts=None, **settings):
    """Each start is a rating, or the fields of `StartingFigures` in order."""
    new = lists.save_list(draft=RatingList(name=name, system=system, **settings), by=organiser())
    for member, start in (starts or {}).items():
        start = StartingFigures(*start) if isinstance(start, tuple) else StartingFigures(start)
        lists.set_start(list_id=new.pk, member=member, start=start, by=organiser())
    return new


def day(when):
    return build.days_ago(when) if isinstance(when, int) else when


def play(on, white, black, result="1-0", when=1, by=None):
    draft = Game(rating_list=on, played_on=day(when), white=white, black=black, result=result)
    return games.record_game(draft=draft, by=by or organiser(), another=True)


def event(on, players, name="Cup", **fields):
    draft = Event(rating_list=on, name=name, starts_on=day(30), **fields)
    return events.save_event(draft=draft, players=[each.pk for each in players], by=organiser())


def enter(event, number, *boards, when=1):
    pairings = [Game(white=white, black=black, result=result) for white, black, result in boards]
    rounds.save_round(event_id=event.pk, number=number, day=day(when), results=[], pairings=pairings, by=organiser())


def rating(member):
    return Player.objects.get(member=member).state.rating


def stored():
    changes = Change.objects.order_by("rating_list", "day", "place", "member")
    return (
        list(Player.objects.order_by("rating_list", "member").values_list("member", "rating", "stored_state")),
        list(changes.values_list("member", "day", "place", "first_day", "before", "after", "inputs")),
    )


def assert_equals_a_replay():
    assert not any(each.marks for each in RatingList.objects.all())
    kept = stored()
    Change.objects.all().delete()
    Player.objects.update(rating=1, stored_state="[[]]")
    recalculate()
    assert kept == stored()


def load(content, kind="games", name="file.txt", create=True, dry_run=False, date_order=None, **flags):
    data = content if isinstance(content, bytes) else content.encode()
    flags = {key.replace("_", "-"): value for key, value in flags.items()}
    options = ImportOptions(create=create, date_order=date_order, flags=flags)
    return "\n".join(import_table(registry.kinds[kind], data, name, options, dry_run=dry_run))


def rows(*flags):
    return [tuple(row.values())[:6] for row in build.export("games", *flags)]
