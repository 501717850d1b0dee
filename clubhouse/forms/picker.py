"""The one way to choose a person: a box to type a name in, which suggests members as it is typed.

    opponent = PersonField(label=_("Your opponent"), sport="chess", without=[me.pk])

Draw it as any other field, and put `{% include "clubhouse/partials/picker_head.html" %}` in the page's `head` block.
A picker that HTMX or a script adds later then works by itself. `many_picker.py` has the form of it for several people.

It cleans to a `Member` that has its `label`, or to None. `initial` is a member or an id. In an `AdaptiveForm`,
`form.typed(name)` gives the same before the form is validated. Use that, and not `form.answer(name)`, which knows
nothing of a name that was only typed.

With `guests=True`, a name that is no member's cleans to a `Guest`, and the list ends with "Add … as a guest". A typed
name that only might be a member's is asked about. `initial=Guest("Jo Visitor")` starts with one. The bare value
"guest" cleans to `Guest("")`, for a form that was released with the guest's name in a field of its own.

A picker called `white` sends:

    white         the id of whoever was chosen, or "guest". A script may send only this
    white_name    what is in the box
    white_shown   what was in the box when that id was chosen. If the two differ, the name was typed since, and counts
    white_choice  without JavaScript, the answer to "Which do you mean?"

Once the choice has changed, `input` and `change` bubble from the hidden `white`, as they would from a drop-down list.
Typing raises neither. A script chooses with `element.closest("person-picker").choose({ id, label })`.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlencode

from django import forms
from django.urls import reverse
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.identity.search import LONGEST_SEARCH, Meaning, PeopleOnOffer
from clubhouse.models import Member
from clubhouse.rules.names import tidy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

GUEST = "guest"
TYPE_A_NAME = gettext_lazy("Type a name")
# A picker's value is text: an id, or one of these followed by a name.
_TYPED, _GUEST_CALLED = "typed:", f"{GUEST}:"
_LONGEST_GUEST_NAME = 100
_LONGEST_QUOTE = 40
# Any more could overflow a database's integer.
_MOST_DIGITS = 18


@dataclass(frozen=True)
class Guest:
    name: str


def id_in(value: str) -> int | None:
    return int(value) if value.isascii() and value.isdigit() and len(value) <= _MOST_DIGITS else None


def id_list(ids: Iterable[int]) -> str:
    """As the search route takes them."""
    return ".".join(str(each) for each in ids)


def search_address(offer: PeopleOnOffer, sport: str) -> str:
    """Where the script asks for suggestions. It adds `among` itself, since many pickers may share one long list."""
    query = {
        "sport": sport,
        "also": id_list(offer.also),
        "without": id_list(offer.without),
        "former": "1" if offer.former else "",
    }
    return f"{reverse('find-people')}?{urlencode({name: value for name, value in query.items() if value})}"


def why_not_on_offer(member: Member) -> str:
    if member.is_active:
        return _("%(name)s cannot be chosen here.") % {"name": member.label}
    return _("%(name)s has left the club.") % {"name": member.label}


def why_not_sure(typed: str, meaning: Meaning) -> str:
    """The message for a typed name that does not mean exactly one of the people on offer."""
    name = typed if len(typed) <= _LONGEST_QUOTE else f"{typed[:_LONGEST_QUOTE]}…"
    if meaning.not_on_offer:
        return why_not_on_offer(meaning.not_on_offer)
    if meaning.is_guess:
        return _("Nobody who can be chosen here is called “%(name)s”. Check the spelling.") % {"name": name}
    if len(meaning.choices) == 1:
        return _("“%(name)s” is only part of a name. Choose who you mean.") % {"name": name}
    return _("“%(name)s” could be more than one person. Choose who you mean.") % {"name": name}


class PersonPicker(forms.Widget):
    """The box, and the reading of what it sends. It remembers what it has looked up, for as long as its form lives."""

    template_name = "clubhouse/partials/picker.html"

    def __init__(self, offer: PeopleOnOffer, address: "StrOrPromise", *, guests: bool) -> None:
        super().__init__()
        self.offer, self.address, self.guests = offer, address, guests
        # Labels by id, which save a query for each picker on a page of many.
        self.labels: Mapping[int, str] = {}
        # False where an element around the picker has `data-among` in its place.
        self.lists_who_is_among = True
        # True for a form that may be drawn on a page which lacks `picker_head.html`.
        self.brings_its_script = False
        self._meanings: dict[str, Meaning] = {}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copied: Self = super().__deepcopy__(memo)
        copied._meanings = {}
        return copied

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> str:
        typed, shown = (tidy(str(data.get(f"{name}_{part}") or "")) for part in ("name", "shown"))
        chosen = tidy(str(data.get(f"{name}_choice") or data.get(name) or ""))
        if typed != shown or not chosen:
            return _TYPED + typed if typed else ""
        return _GUEST_CALLED + typed if chosen == GUEST else chosen

    def value_omitted_from_data(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        return name not in data and f"{name}_name" not in data

    def meaning_of(self, value: str) -> Meaning:
        if value not in self._meanings:
            if value.startswith(_TYPED):
                typed = value.removeprefix(_TYPED)[:LONGEST_SEARCH]
                self._meanings[value] = self.offer.meaning_of(typed, whole_name_only=self.guests)
            else:
                member_id = id_in(value)
                self._meanings[value] = Meaning(
                    self.offer.members().filter(pk=member_id).first() if member_id else None
                )
        return self._meanings[value]

    def guest_in(self, value: str) -> Guest | None:
        if not self.guests:
            return None
        if value == GUEST or value.startswith(_GUEST_CALLED):
            return Guest(value.partition(":")[2])
        if value.startswith(_TYPED) and not (self.meaning_of(value).member or self.meaning_of(value).choices):
            return Guest(value.removeprefix(_TYPED))
        return None

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        widget = context["widget"]
        classes = ["form-control", *widget["attrs"].pop("class", "").split()]
        if widget["attrs"].get("aria-invalid"):
            classes.append("is-invalid")
        widget |= {"classes": " ".join(dict.fromkeys(classes)), "address": self.address, "guests": self.guests}
        widget |= {"longest": LONGEST_SEARCH, "brings_its_script": self.brings_its_script}
        widget |= self._what_is_shown(widget["value"] or "")
        if self.offer.among is not None and self.lists_who_is_among:
            # A dot alone is a list of nobody.
            widget["among"] = id_list(self.offer.among) or "."
        return context

    def _what_is_shown(self, value: str) -> dict[str, Any]:
        if label := self.labels.get(id_in(value) or 0):
            return {"chosen": value, "text": label}
        if guest := self.guest_in(value):
            return {"chosen": GUEST, "text": guest.name}
        meaning = self.meaning_of(value)
        if meaning.member:
            return {"chosen": str(meaning.member.pk), "text": meaning.member.label}
        typed = value.removeprefix(_TYPED) if value.startswith(_TYPED) else ""
        return {"chosen": "", "text": typed, "choices": meaning.choices}


class PersonField(forms.Field):
    """One of the active members. `PeopleOnOffer` says how `among`, `also`, `without` and `former` change that.

    The recent partners in `sport` of whoever is signed in come first. `blank` is shown in the empty box, and says what
    leaving it empty means.
    """

    widget: PersonPicker
    default_error_messages = {
        "required": gettext_lazy("Choose a person."),
        "invalid_choice": gettext_lazy("That person cannot be chosen here. Type a name."),
    }

    def __init__(
        self,
        *,
        sport: str = "",
        among: Collection[int] | None = None,
        also: Iterable[int | None] = (),
        without: Collection[int] = (),
        former: bool = False,
        guests: bool = False,
        blank: "StrOrPromise" = TYPE_A_NAME,
        **kwargs: Any,
    ) -> None:
        offer = PeopleOnOffer(among, [each for each in also if each], without, former)
        # It is lazy because a field may be made when its module is imported, before the routes are.
        widget = PersonPicker(offer, lazy(search_address, str)(offer, sport), guests=guests)
        widget.attrs["placeholder"] = blank
        super().__init__(widget=widget, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, Guest):
            return _GUEST_CALLED + value.name
        return value.pk if isinstance(value, Member) else value

    def to_python(self, value: Any) -> Any:
        if value in self.empty_values:
            return None
        text = str(self.prepare_value(value))
        if guest := self.widget.guest_in(text):
            if len(guest.name) > _LONGEST_GUEST_NAME:
                words = _("That is too long for a name. The most letters that one can have is %(most)s.")
                raise forms.ValidationError(words % {"most": _LONGEST_GUEST_NAME}, "max_length")
            return guest
        meaning = self.widget.meaning_of(text)
        if meaning.member:
            return meaning.member
        if text.startswith(_TYPED):
            raise forms.ValidationError(why_not_sure(text.removeprefix(_TYPED), meaning), "not_sure")
        raise forms.ValidationError(self.error_messages["invalid_choice"], "invalid_choice")

    def has_changed(self, initial: Any, data: Any) -> bool:
        if self.disabled:
            return False
        try:
            now = self.to_python(data)
        except forms.ValidationError:
            return True
        return str(self.prepare_value(now) or "") != str(self.prepare_value(initial) or "")
