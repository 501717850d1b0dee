"""Finding the tee that a row of a file names."""

from collections import defaultdict
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.files.course_names import CourseNames
from clubhouse.models import Member, Tee
from clubhouse.rules.names import fold
from clubhouse.tables import cells
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import TableRow
from clubhouse.wording.lists import all_of
from handicaps.models.tees import layout_of

# By the column that is blank.
_FOR_EVERY_ROW = {
    "course": MessageWording(
        "no-course",
        command_line=gettext_lazy(
            "%(why)s For every such row at once, use --course. Or give the round its own rating."
        ),
        browser=gettext_lazy("%(why)s For every such row at once, fill in “Course”. Or give the round its own rating."),
        options=("course", "tee"),
    ),
    "tee": MessageWording(
        "no-tee",
        command_line=gettext_lazy("%(why)s For every such row at once, use --tee."),
        browser=gettext_lazy("%(why)s For every such row at once, fill in “Tee”."),
        options=("tee",),
    ),
}


class TeeFinder:
    def __init__(self, options: ImportOptions | None = None) -> None:
        self.options = options or ImportOptions()
        self.courses = CourseNames(self.options)
        self.by_course: dict[str, list[Tee]] = defaultdict(list)
        self.layouts = {}
        for tee in Tee.objects.with_card():
            self.by_course[tee.course.name_key].append(tee)
            self.layouts[tee.pk] = layout_of(tee)

    def near(self, course: str) -> list[str]:
        return [each.name for each in self.courses.near(course)]

    def on_course(self, name: str) -> list[Tee]:
        """The tees of the course that a file means by this name."""
        course = self.courses.find(name)
        return self.by_course.get(course.name_key, []) if course else []

    def find(self, row: TableRow, member: Member | None, rating: Decimal | None, *, away: bool = True) -> Tee | None:
        """None for an away round, which brings its own `rating`, and for a row that is refused.

        `away` is off for a card's row, which needs a tee on file, with or without a rating.
        """
        tee = self._named(row, member, rating, away=away)
        if tee is None or tee.rating is not None or not away:
            return tee
        if rating is None:
            row.refuse("rating", _("%(tee)s has no rating, so give the round its own.") % {"tee": tee})
        else:
            _note_as_away(row, _("%(tee)s has no rating on file.") % {"tee": tee})
        return None

    def _named(self, row: TableRow, member: Member | None, rating: Decimal | None, *, away: bool) -> Tee | None:
        course, name, gender = row.text("course"), row.text("tee"), row.get("gender", cells.gender)
        on_course = self.on_course(course)
        if name:
            named = [tee for tee in on_course if tee.name_key == fold(name)]
        elif rating is not None:
            named = [tee for tee in on_course if tee.rating == rating]
        else:
            named = on_course
        tees = [tee for tee in named if not gender or tee.gender in ("", gender)]
        # One tee is often rated twice, for men and for women.
        if len(tees) > 1 and len({tee.name_key for tee in tees}) == 1:
            if suited := _for_gender(tees, gender or (member.gender if member else None)):
                return suited
            tees = [tee for tee in tees if tee.rating == rating] or tees
        if len(tees) == 1:
            return tees[0]
        if rating is not None and not on_course:
            # This is an ordinary away round, and there is nothing to say about it.
            return None
        column, why = self._why_not(course, name, on_course, named)
        if rating is not None:
            _note_as_away(row, why)
            return None
        if away and not row.text(column) and column in _FOR_EVERY_ROW:
            why = _FOR_EVERY_ROW[column].of(why=why)
        elif away and not on_course:
            why = _("%(why)s Or give the round its own rating.") % {"why": why}
        row.refuse(column, why)
        return None

    def _why_not(self, course: str, name: str, on_course: list[Tee], named: list[Tee]) -> tuple[str, str]:
        """The column that is at fault, and what to do about it."""
        if not course:
            return "course", _("Name a course and tee that are on file.")
        if not on_course:
            return "course", self._no_such_course(course)
        facts = {
            "name": cells.shown(name),
            "course": on_course[0].course,
            "tees": all_of(tee.label for tee in named or on_course),
        }
        if not name:
            return "tee", _("Say which tee. %(course)s has %(tees)s.") % facts
        if not named:
            return "tee", _("No tee is called %(name)s. %(course)s has %(tees)s.") % facts
        return "gender", _("Give the gender that the tee is rated for. %(course)s has %(tees)s.") % facts

    def _no_such_course(self, name: str) -> str:
        if near := self.near(name):
            message = _("No course is called %(name)s. Did you mean %(guess)s? Add it first.")
            return message % {"name": cells.shown(name), "guess": near[0]}
        return _("No course is called %(name)s. Add it first.") % {"name": cells.shown(name)}


def _note_as_away(row: TableRow, why: str) -> None:
    # Translators: a hole limit is the most strokes that one hole can count for towards a handicap.
    message = _("%(why)s So this is taken as an away round, on its own rating and with no hole limits.")
    row.note(message % {"why": why})


def _for_gender(tees: list[Tee], gender: str | None) -> Tee | None:
    """The tee that is rated for this gender, or else one that is rated for everyone."""
    for wanted in (gender, ""):
        for tee in tees:
            if tee.gender == wanted:
                return tee
    return None
