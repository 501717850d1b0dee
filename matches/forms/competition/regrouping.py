"""The names that were tapped on the groups page, and the button that was then pressed."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from matches.models.competitions import MOST_ENTRIES
from matches.services.competition.regrouping import Chosen

# The entry, its group and its pair, as in "17-5-0". A whole team is "17-5-9-team".
_CODE = re.compile(r"([0-9]{1,5})-([0-9]{1,3})-([0-9]{1,3})(-team)?")
_NEW_GROUP = "new"


def code_of(chosen: Chosen) -> str:
    code = f"{chosen.entry}-{chosen.group}-{chosen.pair}"
    return f"{code}-team" if chosen.with_partners else code


def _unreadable() -> forms.ValidationError:
    return forms.ValidationError(_("Nothing changed, because the site could not read that choice. Choose again."))


def _read(code: str) -> Chosen:
    parts = _CODE.fullmatch(code)
    if parts is None:
        raise _unreadable()
    return Chosen(int(parts[1]), int(parts[2]), int(parts[3]), with_partners=bool(parts[4]))


class RegroupForm(forms.Form):
    """`to` is a group's number, 0 for none, or "new". `join` is one of a team. With neither, it is a swap."""

    names = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    to = forms.CharField(required=False, widget=forms.HiddenInput)
    join = forms.CharField(required=False, widget=forms.HiddenInput)
    confirmed = forms.BooleanField(required=False)

    def clean_names(self) -> list[Chosen]:
        codes = self.cleaned_data["names"] or []
        if len(codes) > 2 * MOST_ENTRIES:
            raise _unreadable()
        return [_read(code) for code in dict.fromkeys(codes)]

    def clean_to(self) -> str:
        to: str = self.cleaned_data["to"]
        if not re.fullmatch(f"[0-9]{{0,3}}|{_NEW_GROUP}", to):
            raise _unreadable()
        return to

    def clean_join(self) -> Chosen | None:
        return _read(self.cleaned_data["join"]) if self.cleaned_data["join"] else None

    def clean(self) -> dict[str, Any]:
        if not self.errors and self.is_swap and len(self.chosen) != 2:
            raise forms.ValidationError(_("Nothing changed, because a swap needs exactly two names."))
        if not self.errors and not self.chosen:
            raise forms.ValidationError(_("Nothing changed, because nobody was chosen. Tap a name first."))
        return self.cleaned_data

    def problem(self) -> str:
        first, *_others = self.errors.values()
        return str(first[0])

    @property
    def chosen(self) -> list[Chosen]:
        return list(self.cleaned_data["names"])

    @property
    def is_swap(self) -> bool:
        return not self.cleaned_data["to"] and not self.cleaned_data["join"]

    @property
    def moves_partners(self) -> bool:
        """Whether the partners of everyone who was chosen go with them."""
        if self.is_swap:
            return any(each.with_partners for each in self.chosen)
        return not self.cleaned_data["join"]

    @property
    def group(self) -> int | None:
        """None for a new one."""
        return None if self.cleaned_data["to"] == _NEW_GROUP else int(self.cleaned_data["to"])
