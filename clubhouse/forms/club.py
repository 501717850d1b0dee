from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.backups import uploads
from clubhouse.forms.accounts import NewPasswordForm
from clubhouse.forms.fields import HandicapField, NameField
from clubhouse.models import Club

# A script that was written before these settings existed does not send them, and they stay as they are.
_MAY_BE_LEFT_OUT = ["language", "date_style", "clock"]


@cache
def time_zones() -> list[tuple[str, str | Promise]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return [("", gettext_lazy("Choose…")), *((zone, zone.replace("_", " ")) for zone in [*places, "UTC"])]


def time_zone_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=time_zones,
        help_text=gettext_lazy("The club's day begins and ends by this clock."),
        widget=forms.Select(attrs={"translate": "no"}),
    )


def _language_field() -> forms.ChoiceField:
    """Each language is listed under its own name."""
    return forms.ChoiceField(
        label=gettext_lazy("Language"),
        choices=lambda: settings.LANGUAGES,
        required=False,
        help_text=gettext_lazy(
            "Everyone sees the site in this language. Exported files are the same in every language."
        ),
        widget=forms.Select(attrs={"translate": "no"}),
    )


class ClubForm(forms.ModelForm):
    time_zone = time_zone_field()
    language = _language_field()

    class Meta:
        model = Club
        fields = ["name", "time_zone", *_MAY_BE_LEFT_OUT, "plays_golf", "plays_chess"]
        field_classes = {"name": NameField}
        help_texts = {"plays_chess": gettext_lazy("Untick a sport to hide its pages. Nothing is deleted.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in _MAY_BE_LEFT_OUT:
            self.fields[name].required = False

    def clean(self) -> None:
        for name in _MAY_BE_LEFT_OUT:
            if self.cleaned_data.get(name) == "":
                self.cleaned_data[name] = getattr(self.instance, name)
        if not self.cleaned_data["plays_golf"] and not self.cleaned_data["plays_chess"]:
            raise forms.ValidationError(_("Keep at least one sport ticked."))


class SetupForm(NewPasswordForm):
    club_name = NameField(label=gettext_lazy("Club's name"), max_length=100)
    sports = forms.ChoiceField(
        label=gettext_lazy("What does the club play?"),
        choices={"both": gettext_lazy("Golf and chess"), "golf": gettext_lazy("Golf"), "chess": gettext_lazy("Chess")},
        initial="both",
        required=False,
        widget=forms.RadioSelect,
    )
    time_zone = time_zone_field()
    name = NameField(
        label=gettext_lazy("Your full name"),
        max_length=100,
        help_text=gettext_lazy("You will be the club's first admin."),
    )
    email = forms.EmailField(
        label=gettext_lazy("Your email"), required=False, max_length=254, help_text=gettext_lazy("Optional.")
    )
    starting_handicap = HandicapField(
        label=gettext_lazy("Your handicap"),
        required=False,
        help_text=gettext_lazy("Optional, such as 18.4 or +1.2. It stands until you have enough scores here."),
    )

    field_order = ["club_name", "sports", "time_zone", "name", "starting_handicap", "email"]

    def clean(self) -> None:
        # The box is hidden from a club that plays no golf, so whatever is left in it is neither checked nor saved.
        if not self.plays("golf"):
            self.errors.pop("starting_handicap", None)
            self.cleaned_data["starting_handicap"] = None

    def answers(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if name not in ("password_again", "sports")}
        return given | {"plays_golf": self.plays("golf"), "plays_chess": self.plays("chess")}

    def plays(self, sport: str) -> bool:
        return self["sports"].value() in (sport, "both", "", None)


class RestoreForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("The backup"),
        error_messages={"required": gettext_lazy("Choose a file."), "empty": gettext_lazy("That file is empty.")},
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        words = _("The zip file that Clubhouse made, up to %(size)s MB. It is checked before anything changes.")
        self.fields["file"].help_text = words % {"size": uploads.MOST_MEGABYTES}

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file.size > uploads.MOST_BYTES:
            raise forms.ValidationError(uploads.too_large_in_words())
        return file
