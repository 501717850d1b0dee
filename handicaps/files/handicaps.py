"""The `handicaps` kind, which is only exported."""

from clubhouse.files.directory import Directory
from clubhouse.models import Club
from clubhouse.rules.golf import show_handicap
from clubhouse.tables.kinds import ExportOptions, Kind, Rows
from handicaps.models import Standing
from handicaps.models.standings import edition_of
from handicaps.rules.system import System
from handicaps.services.records import club_system, records_of

POLICY_FLAG: dict[str, str] = {}


def system_for(options: ExportOptions) -> System:
    return club_system()


def export(options: ExportOptions) -> Rows:
    directory, today = Directory(), Club.current().today()
    system = system_for(options)
    stored = Standing.objects.filter(edition=edition_of(system)).in_bulk()
    others = records_of([member for member in directory.members if member.pk not in stored], system)
    stored |= {each.member.pk: Standing.of(each.member, each.record, len(each.rounds)) for each in others}

    rows = []
    for member in directory.members:
        standing = stored[member.pk]
        figures = {name: getattr(standing, name) for name in KIND.export_columns[1:]}
        rows.append({"member": directory.reference(member), **figures})
        if standing.last_day == today and standing.changed_that_day:
            morning = standing.handicap_that_morning
            playing = "they have none" if morning is None else f"they play off {show_handicap(morning)}"
            options.notes.append(f"{member.label}'s handicap is from tomorrow; today {playing}.")
    return rows


KIND = Kind("handicaps", ["member", "handicap", "anti_handicap", "low_index", "rounds"], export, POLICY_FLAG)
