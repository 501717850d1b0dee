from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from clubhouse.errors import Refusal
from clubhouse.http import number_in
from clubhouse.models import Course
from clubhouse.rules.names import in_words
from clubhouse.services.pictures import hole_count, remove_picture, upload_pictures


def pictures(request: HttpRequest, course_id: int) -> HttpResponse:
    course, problems = get_object_or_404(Course, pk=course_id), []
    if number := number_in(request.POST.get("remove")):
        remove_picture(course=course, number=number)
        messages.success(request, f"Hole {number}'s picture is removed.")
        return redirect(request.path)
    if files := request.FILES.getlist("pictures"):
        try:
            stored = upload_pictures(course=course, files=files, number=number_in(request.POST.get("hole")))
        except Refusal as refusal:
            problems = [problem.message for problem in refusal.problems]
        else:
            messages.success(request, f"Stored for hole{'s' * (len(stored) > 1)} {in_words(stored)}.")
            return redirect(request.path)
    context = {
        **admin.site.each_context(request),
        "title": f"Hole pictures of {course}",
        "course": course,
        "numbers": range(1, hole_count(course) + 1),
        "problems": problems,
    }
    return render(request, "admin/clubhouse/course/pictures.html", context)
