from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from clubhouse.models import Club
from handicaps.services.regions import options_on
from matches.services.options import choose_match_rules


class MatchRulesForm(forms.Form):
    template_name = "clubhouse/partials/fields.html"

    match_play_counts = forms.BooleanField(
        label=gettext_lazy("Match play counts for handicaps"),
        required=False,
        help_text=gettext_lazy("It does in the USA. It does not in Britain and Ireland."),
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, initial={"match_play_counts": options_on(Club.current().today()).match_play_counts})

    def save(self) -> None:
        choose_match_rules(**self.cleaned_data)
