from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth.password_validation import validate_password

from clubhouse.forms.fields import NameField
from clubhouse.models import Club


@cache
def time_zones() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return [("", "Choose…"), *((zone, zone.replace("_", " ")) for zone in [*places, "UTC"])]


def time_zone_field() -> forms.ChoiceField:
    return forms.ChoiceField(choices=time_zones, help_text="The club's day begins and ends by this clock.")


class ClubForm(forms.ModelForm):
    time_zone = time_zone_field()

    class Meta:
        model = Club
        fields = ["name", "time_zone", "plays_golf", "plays_chess"]
        field_classes = {"name": NameField}
        help_texts = {"plays_chess": "Untick a sport to hide its pages. Nothing is deleted."}

    def clean(self) -> None:
        if not self.cleaned_data["plays_golf"] and not self.cleaned_data["plays_chess"]:
            raise forms.ValidationError("Keep at least one sport ticked.")


class SetupForm(forms.Form):
    club_name = NameField(label="Club's name", max_length=100)
    sports = forms.ChoiceField(
        label="What does the club play?",
        choices={"both": "Golf and chess", "golf": "Golf", "chess": "Chess"},
        initial="both",
        required=False,
        widget=forms.RadioSelect,
    )
    time_zone = time_zone_field()
    name = NameField(label="Your full name", max_length=100, help_text="You will be the club's first admin.")
    email = forms.EmailField(label="Your email", required=False, max_length=254, help_text="Optional.")
    password = forms.CharField(
        label="Choose a password",
        strip=False,
        help_text="At least 8 characters.",
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        label="The password again",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if self.cleaned_data.get("password", again) != again:
            raise forms.ValidationError("The two passwords are different.")
        return again

    def answers(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if name not in ("password_again", "sports")}
        return given | {"plays_golf": self.plays("golf"), "plays_chess": self.plays("chess")}

    def plays(self, sport: str) -> bool:
        return self["sports"].value() in (sport, "both", "", None)
