from django import forms
from django.utils.translation import gettext as _

from clubhouse.forms.base import OnceForm
from matches.models.messages import LONGEST_MESSAGE


class _PlainText(forms.CharField):
    """A browser sends each line's end as two characters, and counts it as one."""

    def to_python(self, value: object) -> str:
        return "\n".join((super().to_python(value) or "").splitlines())


class MessageForm(OnceForm):
    """The service checks the length, so that a browser never cuts a pasted message short without a word."""

    def __init__(self, data: object = None) -> None:
        super().__init__(data)  # type: ignore[arg-type]
        self.fields["text"] = _PlainText(
            label=_("Your message"),
            help_text=_("Plain text, of at most %(most)s characters.") % {"most": LONGEST_MESSAGE},
            widget=forms.Textarea(attrs={"rows": 4}),
            error_messages={"required": _("Write the message first.")},
        )
