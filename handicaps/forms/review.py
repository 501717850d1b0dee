"""The review's period, and one decision for several of its members."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from clubhouse.errors import Refusal
from clubhouse.forms.base import OnceForm
from clubhouse.forms.fields import DayField
from clubhouse.models import Member
from clubhouse.rules.names import tidy
from handicaps.forms.committee import read_amount, reason_field
from handicaps.models import Adjustment
from handicaps.rules.system import System
from handicaps.services.adjustments import applies_under, problems_with
from handicaps.services.joint_decisions import JOINT_ACTIONS, amount_field
from handicaps.services.reviews import period_between

Action = Adjustment.Action


class PeriodForm(forms.Form):
    """Once it is valid, it has a `period`."""

    def __init__(self, data: Any, *, today: datetime.date) -> None:
        super().__init__(data)
        self.today = today
        # "from" is a word of Python's own, so these cannot be declared in the usual way.
        self.fields["from"] = DayField(label=pgettext("a period's first day", "From"), required=False)
        self.fields["to"] = DayField(label=pgettext("a period's last day", "To"), required=False)

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.period = period_between(self.cleaned_data["from"], self.cleaned_data["to"], self.today)
        except Refusal as refusal:
            for problem in refusal.problems:
                self.add_error(problem.field, problem.message)


def _amount_box(label: Any, **kwargs: Any) -> forms.CharField:
    widget = forms.TextInput(attrs={"class": "form-control short", "autocomplete": "off"})
    return forms.CharField(label=label, required=False, max_length=10, widget=widget, **kwargs)


class JointDecisionForm(OnceForm):
    action = forms.ChoiceField(label=gettext_lazy("Decision"), widget=forms.RadioSelect, initial=Action.ADJUST)
    amount = _amount_box(
        gettext_lazy("Amount"), help_text=gettext_lazy("For everyone below who has no amount of their own.")
    )
    reason = reason_field()
    date = DayField(label=gettext_lazy("Date"), help_text=gettext_lazy("It takes effect after that day's rounds."))

    def __init__(self, data: Any, *, members: Sequence[Member], system: System, today: datetime.date) -> None:
        super().__init__(data, initial={"date": today})
        self.members, self.today = members, today
        self.fields["action"].choices = [  # type: ignore[attr-defined]
            (action.value, action.label) for action in JOINT_ACTIONS if applies_under(system, action)
        ]
        for member in members:
            self.fields[amount_field(member.pk)] = _amount_box(_("Amount for %(name)s") % {"name": member.label})

    def clean(self) -> None:
        if "action" not in self.cleaned_data:
            return
        self.shared_amount = self._read("amount")
        self.amounts = {member.pk: self._read(amount_field(member.pk), member) for member in self.members}
        own = [amount for amount in self.amounts.values() if amount is not None]
        if not self.errors and (self.shared_amount is not None or not own):
            # What is wrong with the amount that they share is said once, and not beside every name.
            for problem in problems_with(self._draft(None, self.shared_amount), self.today):
                self.add_error(problem.field, problem.message)

    def drafts(self) -> list[Adjustment]:
        return [self._draft(member, self.amounts[member.pk]) for member in self.members]

    def _draft(self, member: Member | None, own_amount: Decimal | None) -> Adjustment:
        data, amount = self.cleaned_data, self.shared_amount if own_amount is None else own_amount
        return Adjustment(member=member, action=data["action"], day=data["date"], amount=amount, reason=data["reason"])

    def _read(self, name: str, member: Member | None = None) -> Decimal | None:
        text = tidy(self.cleaned_data.get(name, ""))
        try:
            return read_amount(self.cleaned_data["action"], text) if text else None
        except ValueError as error:
            named = _("%(name)s: %(problem)s") % {"name": member, "problem": error}
            self.add_error(name, named if member else str(error))
            return None
