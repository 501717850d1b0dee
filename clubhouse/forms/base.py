from collections.abc import Sequence
from copy import copy
from typing import Any
from uuid import uuid4

from django import forms
from django.forms.utils import ErrorDict


class OnceForm(forms.Form):
    """Carries a key, so that a service can tell a double submit from a second request."""

    submission = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)

    def renew_submission(self) -> None:
        self.data = copy(self.data)
        self.data["submission"] = str(uuid4())  # type: ignore[index]


class AdaptiveForm(forms.Form):
    """A form whose later fields follow from its earlier answers, so that it is read before it is validated."""

    def __init__(self, data: Any = None, **kwargs: Any) -> None:
        super().__init__(None if data is None else data.copy(), **kwargs)
        # The labels of choices whose answers no longer fit, and were replaced.
        self.dropped: list[str] = []

    def answer(self, name: str) -> str:
        return str((self.data if self.is_bound else self.initial).get(name) or "")

    def set_answer(self, name: str, value: str) -> None:
        (self.data if self.is_bound else self.initial)[name] = value  # type: ignore[index]

    def choose(self, name: str, label: str, choices: Sequence[tuple[str, str]], default: str | None = None) -> str:
        """Add a choice and return its answer, which falls back to the default or the first on offer."""
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
        offered = dict(choices)
        if self.answer(name) not in offered:
            self.dropped += [label] if self.answer(name) else []
            self.set_answer(name, default if default in offered else choices[0][0])
        return self.answer(name)

    def typed(self, name: str) -> Any:
        """A field's value where it is readable by itself, whatever is wrong with the rest of the form."""
        value = self[name].value()
        try:
            return self.fields[name].to_python(None if value is None else str(value))
        except forms.ValidationError:
            return None

    def hide_errors(self) -> None:
        """Show what was typed without judging it, while the form is still being filled in."""
        self._errors = ErrorDict()
