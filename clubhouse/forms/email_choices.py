from typing import Any

from django import forms

from clubhouse.forms.base import SeenForm
from clubhouse.models import Club, Member
from clubhouse.services.notices.choices import choices_of, topics_for


class EmailChoicesForm(SeenForm):
    """A tick box for each topic that can reach the member, named by its key."""

    def __init__(self, data: Any, *, member: Member, club: Club) -> None:
        super().__init__(data)
        chosen = choices_of(member)
        for topic in topics_for(member, club):
            self.fields[topic.key] = forms.BooleanField(
                label=topic.label_at(club), help_text=str(topic.about), required=False, initial=chosen[topic.key]
            )
        self.remember_what_is_seen()
