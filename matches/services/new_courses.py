"""A member adds a course that is not on file, in order to play it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.contrib.admin.models import ADDITION, LogEntry
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.files.course_names import CourseNames
from clubhouse.models import Club, Course, Member, Tee
from clubhouse.rules.golf import HoleFigures
from clubhouse.services.courses import save_tee


class CourseToPlay(NamedTuple):
    tee: Tee
    is_new: bool


class ProbablyOnFile(Refusal):
    """`courses` may be the one that was meant. If the name `is_taken`, no other course can have it."""

    def __init__(self, courses: Sequence[Course], *, is_taken: bool) -> None:
        if is_taken:
            words = _("That course is on file, with other pars or stroke indexes. Play it, or give yours another name.")
        else:
            words = _("That course may be on file already.")
        super().__init__(words)
        self.courses, self.is_taken = courses, is_taken


@transaction.atomic
def add_course(
    *, name: str, tee: Tee, holes: Sequence[HoleFigures], by: Member, differs_from: Collection[int] = ()
) -> CourseToPlay:
    """`tee` is a draft with no course. `differs_from` has the ids of courses that the member has said it is not.

    A course that is on file is never changed, unless it has no tee at all.
    """
    # A new course has no row to lock, so members who add one at the same moment take turns on the club's.
    Club.objects.select_for_update().get_or_create()
    names, in_use = CourseNames(), list(Tee.objects.in_use().with_card())
    named = names.find(name)
    if named and (named.retired or named.tees.exists()):
        return CourseToPlay(_same_tee_on(named, holes, in_use), is_new=False)
    if not named:
        playable = {each.course for each in in_use}
        alike = [*names.near(name), *(each.course for each in in_use if _has_telling_card(each, holes))]
        doubtful = [each for each in dict.fromkeys(alike) if each in playable]
        if any(each.pk not in differs_from for each in doubtful):
            raise ProbablyOnFile(doubtful, is_taken=False)
    tee.course = named or Course(name=name)
    save_tee(tee=tee, holes=holes)
    # Its History in admin then says whom to ask about the figures.
    LogEntry.objects.log_actions(by.pk, Tee.objects.filter(pk=tee.pk), ADDITION, [{"added": {}}])
    return CourseToPlay(tee, is_new=True)


def _same_tee_on(course: Course, holes: Sequence[HoleFigures], in_use: Sequence[Tee]) -> Tee:
    its_tees = [tee for tee in in_use if tee.course == course]
    if not its_tees:
        words = _("%(course)s is on file, but retired. Ask an admin to bring it back, or give yours another name.")
        raise Refusal(Problem(words % {"course": course}, "name"))
    for tee in its_tees:
        if _pars_and_indexes(tee.card) == _pars_and_indexes(holes):
            return tee
    raise ProbablyOnFile([course], is_taken=True)


def _has_telling_card(tee: Tee, holes: Sequence[HoleFigures]) -> bool:
    """Two courses hardly ever share every par and stroke index, unless the indexes just follow the hole numbers."""
    is_in_hole_order = all(hole.stroke_index == hole.number for hole in holes)
    return not is_in_hole_order and _pars_and_indexes(tee.card) == _pars_and_indexes(holes)


def _pars_and_indexes(holes: Sequence[HoleFigures]) -> list[tuple[int | None, int | None]]:
    return [(hole.par, hole.stroke_index) for hole in holes]
