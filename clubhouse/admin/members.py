from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from clubhouse.admin.base import HistoryKeeper
from clubhouse.forms.members import MemberForm
from clubhouse.http import site_address
from clubhouse.models import Member
from clubhouse.services import links
from clubhouse.services.members import save_members


@admin.register(Member)
class MemberAdmin(HistoryKeeper):
    form = MemberForm
    instead_of_deleting = "Untick “Active” instead, which keeps their history."
    list_display = ["full_name", "number", "email", "role", "username", "signs_in", "is_active"]
    list_filter = ["is_active", "role"]
    search_fields = ["name_key", "number", "email", "username"]
    ordering = ["surname_key"]
    actions = ["password_links", "merge"]
    fieldsets = [
        (None, {"fields": ["name", "number", "email", "starting_handicap"]}),
        (
            "Private",
            {
                "fields": ["gender", "born"],
                "description": "Optional. Some rules need these. Other members never see them.",
            },
        ),
        ("Access", {"fields": ["role", "username", "is_active"]}),
    ]

    def get_fieldsets(self, request: Any, obj: Any = None) -> Any:
        if request.club.plays_golf:
            return self.fieldsets
        return [(None, {"fields": ["name", "number", "email"]}), *self.fieldsets[1:]]

    @admin.display(description="Name", ordering="surname_key")
    def full_name(self, member: Member) -> str:
        return member.name

    @admin.display(description="Has a password", boolean=True)
    def signs_in(self, member: Member) -> bool:
        return member.has_usable_password()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Nobody deletes themselves, so the club always keeps an admin.
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Member, form: Any, change: bool) -> None:
        save_members([obj])

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changeform_view(request, *args, **kwargs)
        # Out here the save is committed, so a slow mail server holds no lock on the database.
        if saved := getattr(request, "member_to_link", None):
            return self.password_links(request, Member.objects.filter(pk=saved.pk))
        return response

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if "_link" in request.POST:
            request.member_to_link = form.instance

    @admin.action(description="Make invitation or password links")
    def password_links(self, request: HttpRequest, members: QuerySet[Member]) -> HttpResponse:
        """The links are shown after a redirect, so that reloading them adds and emails nobody again."""
        sent = links.send_links(members=members.filter(is_active=True), site=site_address(request))
        request.session["password_links"] = [(link.member.pk, link.emailed, link.failure) for link in sent]
        for member in members.filter(is_active=False):
            self.message_user(request, f"{member} is not active, so has no link.", messages.WARNING)
        return redirect("admin:clubhouse_member_links")

    @admin.action(description="Merge two records of one person")
    def merge(self, request: HttpRequest, members: QuerySet[Member]) -> HttpResponse | None:
        if len(members) != 2:
            self.message_user(request, "Tick exactly two members to merge.", messages.WARNING)
            return None
        older, newer = members.order_by("pk")
        return redirect(reverse("merge-member", args=[older.pk], query={"other": newer.pk}))

    def get_urls(self) -> list[URLPattern]:
        return [
            path("links/", self.admin_site.admin_view(self.show_links), name="clubhouse_member_links"),
            *super().get_urls(),
        ]

    def show_links(self, request: HttpRequest) -> HttpResponse:
        sent = {pk: rest for pk, *rest in request.session.get("password_links", [])}
        members = Member.objects.active().filter(pk__in=sent).order_by("surname_key")
        context = {
            **self.admin_site.each_context(request),
            "title": "Invitation and password links",
            "links": [
                links.PasswordLink(member, site_address(request) + links.path_for(member), *sent[member.pk])
                for member in members
            ],
            "can_email": links.can_email(),
            "days": links.valid_days(),
        }
        return TemplateResponse(request, "admin/clubhouse/member/links.html", context)
