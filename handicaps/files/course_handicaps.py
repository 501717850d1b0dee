"""The `course-handicaps` kind, which is only exported: each tee's table, for each way that it can be played."""

from django.utils.translation import gettext_lazy

from clubhouse.errors import Refusal
from clubhouse.models import Tee
from clubhouse.pages.parameters import number_in
from clubhouse.tables.kinds import ExportOptions, FileOption, Kind, Rows
from clubhouse.tables.messages import MessageWording
from handicaps.models.tees import layout_of
from handicaps.rules.layout import part_of, parts_for
from handicaps.rules.tables import course_handicap_table
from handicaps.services.records import club_system

COLUMNS = ("course", "tee", "gender", "holes", "lowest", "highest", "course_handicap")
# About three seconds' worth.
_MOST_TEES_WHILE_WAITING = 100
_NO_SUCH_TEE = MessageWording(
    "no-such-tee",
    command_line=gettext_lazy("--tee: no tee has the number '%(asked)s'."),
    browser=gettext_lazy("“Tee”: no tee has the number '%(asked)s'."),
)


def export(options: ExportOptions) -> Rows:
    asked, system = options.flags.get("tee"), club_system()
    tees = Tee.objects.filter(pk=number_in(asked) or 0) if asked else Tee.objects.in_use()
    if asked and not tees:
        raise Refusal(_NO_SUCH_TEE.of(asked=asked))
    chosen = list(tees.with_card())
    return (
        {
            "course": tee.course.name,
            "tee": tee.name,
            "gender": tee.gender,
            "holes": part.value,
            "lowest": band.lowest,
            "highest": band.highest,
            "course_handicap": band.strokes,
        }
        for tee in options.work_through(chosen, len(chosen), is_long=len(chosen) > _MOST_TEES_WHILE_WAITING)
        for part in parts_for(len(tee.card))
        for band in course_handicap_table(system, part_of(layout_of(tee), part).rating)
    )


KIND = Kind(
    "course-handicaps",
    COLUMNS,
    export,
    export_options=[
        FileOption(
            "tee",
            gettext_lazy("Tee"),
            gettext_lazy("For course-handicaps: the number in the address of a tee's table."),
        )
    ],
    # Translators: a course handicap is the strokes that a golfer receives from one tee.
    label=gettext_lazy("Course handicaps"),
    sport="golf",
)
