"""The `course-handicaps` kind, which is only exported: each tee's table, for each way that it can be played."""

from django.utils.translation import gettext_lazy

from clubhouse.errors import Refusal
from clubhouse.models import Club, Gender, Tee
from clubhouse.pages.parameters import number_in
from clubhouse.tables.kinds import ExportOptions, FileOption, Kind, Rows
from clubhouse.tables.messages import MessageWording
from handicaps.models.tees import layout_of
from handicaps.rules.layout import part_of, parts_for
from handicaps.rules.official import system_for_official_indexes
from handicaps.rules.regions import REGION_PRESETS, CourseFormula, Region, RegionalOptions
from handicaps.rules.system import System
from handicaps.rules.tables import course_handicap_table
from handicaps.rules.whs import Whs
from handicaps.services.records import club_system
from handicaps.services.regions import genders_of_tables, options_on
from handicaps.working.regions import REGION_NAMES

COLUMNS = ("course", "tee", "gender", "holes", "lowest", "highest", "course_handicap")
# About three seconds' worth.
_MOST_TEES_WHILE_WAITING = 100
_NO_SUCH_TEE = MessageWording(
    "no-such-tee",
    command_line=gettext_lazy("--tee: no tee has the number '%(asked)s'."),
    browser=gettext_lazy("“Tee”: no tee has the number '%(asked)s'."),
)


def export(options: ExportOptions) -> Rows:
    asked = options.flags.get("tee")
    system, regional = _rules_for(options.flags.get("region"))
    if options.flags.get("for") == "official":
        system = system_for_official_indexes(system)
    tees = Tee.objects.filter(pk=number_in(asked) or 0) if asked else Tee.objects.in_use()
    if asked and not tees:
        raise Refusal(_NO_SUCH_TEE.of(asked=asked))
    chosen = list(tees.with_card())
    return (
        {
            "course": tee.course.name,
            "tee": tee.name,
            "gender": gender,
            "holes": part.value,
            "lowest": band.lowest,
            "highest": band.highest,
            "course_handicap": band.strokes,
        }
        for tee in options.work_through(chosen, len(chosen), is_long=len(chosen) > _MOST_TEES_WHILE_WAITING)
        for gender in genders_of_tables(tee, system, regional)
        for part in parts_for(len(tee.card))
        for band in course_handicap_table(
            system, part_of(layout_of(tee), part).rating, regional, for_women=gender == Gender.FEMALE
        )
    )


def _rules_for(region: str | None) -> tuple[System, RegionalOptions]:
    if not region:
        return club_system(), options_on(Club.current().today())
    preset = REGION_PRESETS[Region(region)]
    # A region's own formula is for the World Handicap System's indexes, whatever system this club keeps.
    return (club_system() if preset.formula is CourseFormula.STANDARD else Whs()), preset


KIND = Kind(
    "course-handicaps",
    COLUMNS,
    export,
    export_options=[
        FileOption(
            "tee",
            gettext_lazy("Tee"),
            gettext_lazy("For course-handicaps: the number in the address of a tee's table."),
        ),
        FileOption(
            "region",
            gettext_lazy("Region"),
            gettext_lazy("For course-handicaps: whose formula to use. Blank for the club's own."),
            choices={region.value: name for region, name in REGION_NAMES.items()},
        ),
        FileOption(
            "for",
            gettext_lazy("Table of"),
            gettext_lazy(
                "For course-handicaps: official indexes keep their own formula in a club with another system."
            ),
            choices={"own": gettext_lazy("The club's own handicaps"), "official": gettext_lazy("Official indexes")},
        ),
    ],
    # Translators: a course handicap is the strokes that a golfer receives from one tee.
    label=gettext_lazy("Course handicaps"),
    sport="golf",
)
