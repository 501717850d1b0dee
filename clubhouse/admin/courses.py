from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubhouse import registry
from clubhouse.admin.base import HistoryKeeper
from clubhouse.admin.other_names import OtherCourseNames, shows_other_names
from clubhouse.admin.pictures import pictures
from clubhouse.forms.courses import CourseForm, TeeForm
from clubhouse.models import Course, Tee
from clubhouse.services.courses import save_tee
from clubhouse.services.other_names import remember_former_course_name
from clubhouse.wording.lists import with_commas


def add_tee_url(**query: int) -> str:
    return reverse("admin:clubhouse_tee_add", query=query)


def _label_and_lack(tee: Tee) -> str:
    return tee.label if tee.rating else _("%(tee)s (needs a rating)") % {"tee": tee.label}


class _RatingFilter(admin.SimpleListFilter):
    title = pgettext_lazy("of a golf course", "Rating")
    parameter_name = "rating"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("none", _("Needs a rating"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Course]) -> QuerySet[Course]:
        if self.value() != "none":
            return queryset
        return queryset.filter(pk__in=Tee.objects.wanting_a_rating().values("course"))


@admin.register(Course)
class CourseAdmin(HistoryKeeper):
    form = CourseForm
    instead_of_deleting = gettext_lazy("Tick “Retired” instead, which stops new rounds and keeps the old ones.")
    list_display = ["course_name", "tee_names", "_status"]
    list_filter = ["retired", _RatingFilter]
    search_fields = ["name_key"]
    ordering = ["name_key"]

    def has_module_permission(self, request: Any) -> bool:
        return request.club.plays_golf and super().has_module_permission(request)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(pictures)
        return [path("<int:course_id>/pictures/", view, name="clubhouse_course_pictures"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        return super().get_queryset(request).prefetch_related("tees")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "retired"] if obj else ["name"]

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        return [OtherCourseNames] if shows_other_names(request, obj) else []

    def save_model(self, request: HttpRequest, obj: Course, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change:
            remember_former_course_name(course=obj, name=form.initial["name"])

    @admin.display(description=gettext_lazy("Name"), ordering="name_key")
    def course_name(self, course: Course) -> str:
        return course.name

    @admin.display(description=gettext_lazy("Tees"))
    def tee_names(self, course: Course) -> str:
        return with_commas(map(_label_and_lack, course.tees.all())) or _("None yet")

    @admin.display(description=gettext_lazy("Status"))
    def _status(self, course: Course) -> str:
        return _("In use") if self.in_use(course) else _("Retired")

    def in_use(self, course: Course) -> bool:
        return not course.retired

    def response_add(self, request: HttpRequest, obj: Course, post_url_continue: Any = None) -> HttpResponse:
        self.message_user(request, _("%(course)s is added. Now enter its first tee.") % {"course": obj})
        return redirect(add_tee_url(course=obj.pk))


@admin.register(Tee)
class TeeAdmin(HistoryKeeper):
    form = TeeForm
    instead_of_deleting = CourseAdmin.instead_of_deleting
    list_display = ["__str__", "rating", "slope"]
    list_select_related = ["course"]
    fieldsets = [
        (None, {"fields": ["course", ("name", "gender"), ("hole_count", "unit"), "rating", "slope"]}),
        (
            gettext_lazy("Nine-hole ratings"),
            {
                "classes": ["nines"],
                "description": gettext_lazy(
                    "Optional. Without them, a nine is rated at half the tee's rating, and marked as an estimate."
                ),
                "fields": [("front_rating", "front_slope"), ("back_rating", "back_slope")],
            },
        ),
    ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        """Tees are reached from their course."""
        return False

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.fieldsets, (None, {"fields": ["retired"]})] if obj else self.fieldsets

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["course"] if obj else []

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "course":
            # This is the plain field, without the add and delete icons that admin hangs on a foreign key.
            return db_field.formfield(**kwargs)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """A copy takes the card. Its name and ratings are its own, so they start blank."""
        source = self.get_object(request, request.GET.get("copy", ""))
        if source is None:
            return {"course": request.GET.get("course")}
        return {"course": source.course_id, "gender": source.gender, "unit": source.unit, "card": source.card}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["tee_links"] = registry.tee_links
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Tee, form: Any, change: bool) -> None:
        save_tee(tee=obj, holes=form.card())
        if obj.rating is None:
            words = _("With no rating, games from this tee are scored but do not count for handicaps.")
            self.message_user(request, words, messages.WARNING)
        elif change and form.initial["rating"] is None:
            words = _("Games started from now on can count for handicaps. Earlier ones wait for “Correct past rounds”.")
            self.message_user(request, words, messages.WARNING)

    def response_add(self, request: HttpRequest, obj: Tee, post_url_continue: Any = None) -> HttpResponse:
        return self.response_saved(request, obj)

    def response_change(self, request: HttpRequest, obj: Tee) -> HttpResponse:
        kept = _("Past rounds keep their figures, unless you choose “Correct past rounds” on the tee.")
        return self.response_saved(request, obj, kept)

    def response_saved(self, request: HttpRequest, obj: Tee, kept: str = "") -> HttpResponse:
        """`kept` is a sentence about what the save has left as it was."""
        saved = _("%(tee)s is saved.") % {"tee": obj}
        if "_copy" in request.POST:
            self.message_user(request, " ".join([saved, _("This new tee starts as a copy of its holes.")]))
            return redirect(add_tee_url(copy=obj.pk))
        self.message_user(request, f"{saved} {kept.strip()}".strip())
        return redirect("admin:clubhouse_course_change", obj.course_id)

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: int) -> HttpResponse:
        self.message_user(request, _("%(tee)s is deleted.") % {"tee": obj_display})
        return redirect("admin:clubhouse_course_changelist")
