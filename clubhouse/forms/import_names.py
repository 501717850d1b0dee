"""The person picker on an import's pages. An import keeps its answers as names, as the command line gives them."""

from typing import Any

from django import forms

from clubhouse.forms.picker import PersonField, search_address
from clubhouse.identity.search import PeopleOnOffer
from clubhouse.models import Member


class MemberTagField(PersonField):
    """Gives a member's `tag`, or nothing. It takes one too, in place of an id."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(former=True, required=False, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, str) and value.endswith(")"):
            username = value.removesuffix(")").rpartition(" (")[2]
            tagged = Member.objects.filter(username=username).first()
            if tagged and tagged.tag == value:
                return tagged.pk
        return super().prepare_value(value)

    def clean(self, value: Any) -> str:
        member = super().clean(value)
        return member.tag if member else ""


class NamePicker(forms.TextInput):
    """Sends only what is in its box. The import resolves that, since it may be a name that the file itself adds."""

    template_name = "clubhouse/partials/name_picker.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"address": search_address(PeopleOnOffer(former=True), "")}
