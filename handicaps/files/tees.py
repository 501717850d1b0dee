"""Finding the tee that a row of a file names."""

from collections import defaultdict
from decimal import Decimal
from difflib import get_close_matches
from functools import cache

from clubhouse.models import Member, Tee
from clubhouse.rules.names import fold, in_words
from clubhouse.tables import cells
from clubhouse.tables.options import ImportOptions, Stranger
from clubhouse.tables.table import Row
from handicaps.models.tees import layout_of


class TeeFinder:
    def __init__(self, options: ImportOptions | None = None) -> None:
        self.options = options or ImportOptions()
        self.same = {fold(name): fold(meant) for name, meant in self.options.same.items()}
        self.near = cache(self._near)
        self.by_course: dict[str, list[Tee]] = defaultdict(list)
        self.layouts = {}
        for tee in Tee.objects.with_card():
            self.by_course[tee.course.name_key].append(tee)
            self.layouts[tee.pk] = layout_of(tee)

    def find(self, row: Row, member: Member | None, rating: Decimal | None, *, away: bool = True) -> Tee | None:
        """None for an away round, which brings its own `rating`, and for a row that is refused."""
        course, name, gender = row.text("course"), row.text("tee"), row.get("gender", cells.gender)
        on_course = self.by_course.get(fold(course)) or self._meant_by(course)
        named = [tee for tee in on_course if tee.name_key == fold(name)] if name else on_course
        if not name and rating is not None:
            named = [tee for tee in named if tee.rating == rating]
        tees = [tee for tee in named if not gender or tee.gender in ("", gender)]
        if len({tee.name_key for tee in tees}) == 1 < len(tees):
            for suits in (gender or (member and member.gender), ""):
                if suited := [tee for tee in tees if tee.gender == suits]:
                    return suited[0]
            tees = [tee for tee in tees if tee.rating == rating] or tees
        if len(tees) == 1:
            return tees[0]
        column, why = self._why_not(course, name, on_course, named)
        if rating is None:
            if away and not row.text(column) and column != "gender":
                why += f" For every such row at once, use --{column}."
            row.refuse(column, why + " Or give the round its own rating." * (away and not on_course))
        elif on_course:
            row.note(f"{why} So this is taken as an away round, on its own rating and with no hole limits.")
        return None

    def _near(self, course: str) -> list[str]:
        close = get_close_matches(fold(course), self.by_course, n=3, cutoff=0.75)
        return [self.by_course[key][0].course.name for key in close]

    def _meant_by(self, course: str) -> list[Tee]:
        """A near miss is put to the person importing, and is that course only if they say so."""
        key = fold(course)
        if course and (matches := self.near(course)):
            question = Stranger(course, matches, "another course", key in self.same, "course")
            self.options.strangers.setdefault(f"course {key}", question)
        return self.by_course.get(self.same.get(key, ""), [])

    def _why_not(self, course: str, name: str, on_course: list[Tee], named: list[Tee]) -> tuple[str, str]:
        if not course:
            return "course", "Name a course and tee that are on file."
        if not on_course:
            guess = f" Did you mean {self.near(course)[0]}?" if self.near(course) else ""
            return (
                "course",
                f"No course is called {cells.shown(course)}.{guess} Add it first.",
            )
        offered = f"{on_course[0].course} has {in_words(tee.label for tee in named or on_course)}."
        if not name:
            return "tee", f"Say which tee. {offered}"
        if not named:
            return "tee", f"No tee is called {cells.shown(name)}. {offered}"
        return "gender", f"Give the gender that the tee is rated for. {offered}"
