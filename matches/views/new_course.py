"""Adding a course from inside the game form. Both are sent together, so that neither loses what was typed."""

from dataclasses import dataclass

from django.contrib import messages
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Refusal
from clubhouse.models import Tee
from clubhouse.pages.parameters import number_in
from clubhouse.pages.refusals import show_refusal
from clubhouse.pages.requests import Request, posted
from matches.forms.new_course import NewCourseForm
from matches.services.new_courses import CourseToPlay, ProbablyOnFile, add_course


@dataclass(frozen=True)
class CourseStep:
    """What became of that part of the form. If it `was_taken`, the request was about the course and starts no game.

    `chosen` is the id of the course to play, and `offer` has the courses to ask about.
    """

    form: NewCourseForm
    was_taken: bool = False
    chosen: int | None = None
    offer: ProbablyOnFile | None = None

    @property
    def ids_offered(self) -> str:
        return " ".join(str(course.pk) for course in self.offer.courses) if self.offer else ""


def course_step(request: Request) -> CourseStep:
    form, blank = NewCourseForm(posted(request), by=request.user), NewCourseForm(None, by=request.user)
    if "use_course" in request.POST:
        return CourseStep(blank, was_taken=True, chosen=number_in(request.POST["use_course"]))
    # Somebody who types a course and presses Start does not mean to play the one that was chosen before.
    is_wanted = form.is_begun or "add_course" in request.POST
    if not is_wanted or request.htmx or "update" in request.POST:
        form.hide_errors()
        return CourseStep(form)
    if not form.is_valid():
        return CourseStep(form, was_taken=True)
    # The button for "it is none of these" carries the ids of the courses that were offered.
    differs_from = [number_in(each) or 0 for each in request.POST.get("add_course", "").split()]
    try:
        found = add_course(
            name=form.cleaned_data["name"], tee=form.draft, holes=form.holes, by=request.user, differs_from=differs_from
        )
    except ProbablyOnFile as offer:
        return CourseStep(form, was_taken=True, offer=offer)
    except Refusal as refusal:
        show_refusal(form, refusal)
        return CourseStep(form, was_taken=True)
    messages.add_message(request, messages.SUCCESS if found.is_new else messages.INFO, _in_words(found, form.draft))
    return CourseStep(blank, was_taken=True, chosen=found.tee.course_id)


def _in_words(found: CourseToPlay, typed: Tee) -> str:
    tee = found.tee
    if found.is_new:
        holes = len(tee.card)
        words = ngettext(
            "%(course)s is added: %(holes)s hole, par %(par)s.",
            "%(course)s is added: %(holes)s holes, par %(par)s.",
            holes,
        )
        return words % {"course": tee.course, "holes": holes, "par": tee.par}
    if typed.rating in (None, tee.rating) and typed.slope in (None, tee.slope):
        words = _("%(course)s is on file already, so it is chosen and nothing was added.")
    else:
        words = _("%(course)s is on file already, so it is chosen. Only an admin can change its rating and slope.")
    return words % {"course": tee.course}
