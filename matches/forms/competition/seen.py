from hashlib import sha256
from typing import Any

from django import forms


class SeenForm(forms.Form):
    """Notices when what it was drawn from has changed, so that one organiser never undoes another's work unseen."""

    def remember_what_is_seen(self) -> None:
        """Call it once the fields have their initial values."""
        shown = [(name, str(self[name].initial)) for name in self.fields]
        self.fields["seen"] = forms.CharField(
            widget=forms.HiddenInput, required=False, initial=sha256(repr(shown).encode()).hexdigest()
        )

    def clean(self) -> dict[str, Any] | None:
        if "seen" in self.fields and self.cleaned_data.pop("seen", "") != (now := self.fields["seen"].initial):
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["seen"] = now  # type: ignore[index]
            if set(self.changed_data) - {"seen"}:
                raise forms.ValidationError(
                    "Someone changed this while you had it open. Open it again to see that, or save to replace it."
                )
        return super().clean()
