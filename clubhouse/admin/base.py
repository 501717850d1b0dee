import re
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.db.models.deletion import Collector, ProtectedError
from django.http import HttpRequest
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from clubhouse.admin.deleting import what_would_go
from clubhouse.forms.base import SeenForm
from clubhouse.rules.names import fold
from clubhouse.wording.lists import all_of

_ID = re.compile(r"[0-9]{1,18}")


class CarefulAdmin(admin.ModelAdmin):
    """The base of every admin page. Saving does not undo what someone else changed while the page was open."""

    empty_value_display = ""

    def get_action_choices(self, request: HttpRequest, default_choices: Any = None) -> Any:
        return super().get_action_choices(request, [("", _("Choose an action…"))])

    def response_action(self, request: HttpRequest, queryset: QuerySet) -> Any:
        """Django hands whatever was ticked straight to the database."""
        if all(map(_ID.fullmatch, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            return super().response_action(request, queryset)
        words = _("Something that was ticked is not on this list, so nothing changed. Tick the rows again.")
        self.message_user(request, words, messages.WARNING)
        return None

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)

        class RemembersWhatIsSeen(form, SeenForm):  # type: ignore[misc]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                self.remember_what_is_seen()

        return RemembersWhatIsSeen if change else form


class HistoryKeeper(CarefulAdmin):
    """For things that a club's records hang on: they can be deleted only while nothing does."""

    instead_of_deleting: str | Promise
    show_facets = admin.ShowFacets.NEVER
    delete_confirmation_template = "admin/clubhouse/delete_confirmation.html"

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """One sentence with the way forward, where Django would list every round."""
        try:
            Collector(using="default").collect(objs)
        except ProtectedError as error:
            kinds = sorted({str(each._meta.verbose_name_plural) for each in error.protected_objects})
            # Translators: records is a list such as "games and rounds".
            reason = _("It has %(records)s on record.") % {"records": all_of(kinds)}
            return [], {}, set(), [f"{reason} {self.instead_of_deleting}"]
        _rows, _counts, permissions_lacking, protected = super().get_deleted_objects(objs, request)
        return [str(each) for each in objs], what_would_go(objs), permissions_lacking, protected

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        return super().get_search_results(request, queryset, fold(search_term))
