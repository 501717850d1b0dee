from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.admin.base import HistoryKeeper
from clubhouse.admin.other_names import OtherMemberNames, removals_in_words, shows_other_names
from clubhouse.config.servers import works_only_here
from clubhouse.forms.members import MemberForm
from clubhouse.mail.models import MailStatus
from clubhouse.mail.state import queue_state
from clubhouse.member_data.changes import removal_by
from clubhouse.member_data.details import SavedDetails, save_details
from clubhouse.models import Member
from clubhouse.models.fields import ByCodePoint
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.password_links import links_last_made, make_and_show_links
from clubhouse.pages.refusals import refusals_said
from clubhouse.services import links
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.services.members import lock_as_admin


def _text_column(field: str, heading: Any) -> Callable[[Member], str]:
    """Django would sort it by the database's own collation."""

    def column(member: Member) -> str:
        return str(getattr(member, field))

    column.__name__ = field
    return admin.display(column, description=heading, ordering=ByCodePoint(field))


@admin.register(Member)
class MemberAdmin(HistoryKeeper):
    form = MemberForm
    instead_of_deleting = gettext_lazy("Untick “Active” instead, which keeps their history.")
    list_display = [
        "full_name",
        _text_column("number", gettext_lazy("Member number")),
        _text_column("email", gettext_lazy("Email")),
        "role",
        _text_column("username", gettext_lazy("Sign-in name")),
        "_access",
    ]
    list_filter = ["is_active", "role"]
    search_fields = ["name_key", "number", "email", "username", "phone", "category", "national_id"]
    ordering = ["surname_key"]
    actions = ["password_links", "merge"]
    fieldsets = [
        (None, {"fields": ["name", "number", "email", "phone", "starting_handicap"]}),
        (
            gettext_lazy("Private"),
            {
                "fields": ["gender", "born"],
                "description": gettext_lazy("Optional. Some rules need these. Other members never see them."),
            },
        ),
        (gettext_lazy("Membership"), {"fields": ["category", "national_id", "contact_shown_to"]}),
        (gettext_lazy("Access"), {"fields": ["role", "username", "is_active"]}),
    ]

    def get_fieldsets(self, request: Any, obj: Any = None) -> Any:
        if request.club.plays_golf:
            return self.fieldsets
        for_golf = ("starting_handicap", "national_id")
        return [
            (title, {**part, "fields": [name for name in part["fields"] if name not in for_golf]})
            for title, part in self.fieldsets
        ]

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        return [OtherMemberNames] if shows_other_names(request, obj) else []

    @admin.display(description=gettext_lazy("Name"), ordering="surname_key")
    def full_name(self, member: Member) -> str:
        return member.name

    @admin.display(description=gettext_lazy("Access"), ordering="is_active")
    def _access(self, member: Member) -> str:
        """In words, since a phone shows a row without its column headings."""
        if not member.is_active:
            return _("Has left")
        return _("Has a sign-in") if self.signs_in(member) else _("No sign-in yet")

    def signs_in(self, member: Member) -> bool:
        return member.has_usable_password()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Nobody deletes themselves, so the club always keeps an admin.
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: Any, obj: Member, form: Any, change: bool) -> None:
        request.member_saved = save_details(member=obj, fields=list(form.fields))
        remember_as_distinct(Member, [(obj.pk, other.pk) for other in form.look_alikes])

    def message_user(self, request: Any, message: Any, *args: Any, **kwargs: Any) -> None:
        """What a save did takes the place of Django's "was changed successfully", which it says whatever happened."""
        if not hasattr(request, "member_saved"):
            super().message_user(request, message, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.POST:
            return super().delete_view(request, *args, **kwargs)
        return self._deleting(super().delete_view, request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "delete_selected" in request.POST.getlist("action") and request.POST.get("post"):
            return self._deleting(super().changelist_view, request, *args, **kwargs)
        return super().changelist_view(request, *args, **kwargs)

    def _deleting(self, view: Callable[..., HttpResponse], request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        """Django checks that nothing hangs on the members and then deletes them, so the lock covers both."""
        with refusals_said(request), removal_by(request.user):
            return view(request, *args, **kwargs)
        return redirect("admin:clubhouse_member_changelist")

    @method_decorator(may_take_long(gettext_lazy("Saving the member")))
    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return super().changeform_view(request, *args, **kwargs)
        # The lock is taken before the form is checked, so that the form counts the admins who are left now.
        with transaction.atomic():
            lock_as_admin(request.user)
            response = super().changeform_view(request, *args, **kwargs)
        if details := vars(request).pop("member_saved", None):
            self._say_what_was_saved(request, details)
        if saved := getattr(request, "member_to_link", None):
            return self.password_links(request, Member.objects.filter(pk=saved.pk))
        return response

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        request.other_names_removed = list(removals_in_words(formsets))
        super().save_related(request, form, formsets, change)
        if "_link" in request.POST:
            request.member_to_link = form.instance

    def _say_what_was_saved(self, request: Any, details: SavedDetails) -> None:
        notes = [*details.notes(), *request.other_names_removed]
        # Someone who opened the page only to make a link need not be told that they changed nothing.
        if not notes and "_link" not in request.POST:
            notes = [_("None of the details of %(name)s changed.") % {"name": details.member.name}]
        if notes:
            self.message_user(request, " ".join(notes), messages.SUCCESS)

    @admin.action(description=gettext_lazy("Make invitation or password links"))
    def password_links(self, request: HttpRequest, members: QuerySet[Member]) -> HttpResponse:
        return make_and_show_links(request, members)

    @admin.action(description=gettext_lazy("Merge two records of one person"))
    def merge(self, request: HttpRequest, members: QuerySet[Member]) -> HttpResponse | None:
        if len(members) != 2:
            self.message_user(request, _("Tick exactly two members to merge."), messages.WARNING)
            return None
        older, newer = members.order_by("pk")
        return redirect(reverse("merge-member", args=[older.pk], query={"other": newer.pk}))

    def get_urls(self) -> list[URLPattern]:
        return [
            path("links/", self.admin_site.admin_view(self.show_links), name="clubhouse_member_links"),
            *super().get_urls(),
        ]

    def show_links(self, request: HttpRequest) -> HttpResponse:
        shown = links_last_made(request)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Invitation and password links"),
            "links": shown,
            "stopped_all_email": links.who_stopped_all_email(link.member for link in shown),
            "is_any_queued": any(link.mail and link.mail.status == MailStatus.WAITING for link in shown),
            "queue": queue_state(),
            "local_only": any(works_only_here(link.url) for link in shown),
            "can_email": links.can_email(),
            "days": links.valid_days(),
        }
        return TemplateResponse(request, "admin/clubhouse/member/links.html", context)
