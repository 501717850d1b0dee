"""The person picker for several people at once: search for each, tick them from a list, or paste their names.

    members = PeopleField(label=_("Members"), sport="golf")

Draw it as `{{ form.members }}`, under a heading or a legend, with `picker_head.html` in the page's `head` block. It
cleans to a list of members, in the order given, and `initial` is a list of ids. The page holds only those who are
ticked. A script fetches the rest, and without one they are behind a link to `?everyone`: see `list_everyone`.

A picker called `members` sends:

    members         each ticked member's id. A script may send only these
    members_names   names or member numbers, one on each line
    members_choice  the ids that answer "Which do you mean?" about any of those lines
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from django import forms
from django.utils.translation import gettext as _

from clubhouse.forms.picker import id_in, search_address, why_not_sure
from clubhouse.identity.search import LONGEST_SEARCH, Meaning, PeopleOnOffer
from clubhouse.models import Member
from clubhouse.rules.names import tidy

_MOST_LINES = 1000
# A line that is not somebody's whole name needs a search of its own. Any after these wait for the next sending.
_MOST_ASKED_ABOUT = 20


@dataclass(frozen=True)
class _Sent:
    ticked: tuple[str, ...]
    lines: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Doubt:
    line: str
    meaning: Meaning


@dataclass
class _Reading:
    """What was made of what was sent. `lines_left` are those that have not become one of the `members`."""

    members: dict[int, Member] = field(default_factory=dict)
    has_unknown_id: bool = False
    doubts: list[_Doubt] = field(default_factory=list)
    lines_left: list[str] = field(default_factory=list)


class _PeoplePicker(forms.Widget):
    template_name = "clubhouse/partials/many_picker.html"

    def __init__(self, offer: PeopleOnOffer, suggested: PeopleOnOffer, sport: str) -> None:
        super().__init__()
        self.offer, self.suggested, self.sport = offer, suggested, sport
        self.lists_everyone = False
        self._readings: dict[_Sent, _Reading] = {}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copied: Self = super().__deepcopy__(memo)
        copied._readings = {}
        return copied

    def value_from_datadict(self, data: Any, files: Any, name: str) -> _Sent:
        def all_called(key: str) -> tuple[str, ...]:
            values = data.getlist(key) if hasattr(data, "getlist") else data.get(key, ())
            return (values,) if isinstance(values, str) else tuple(map(str, values))

        lines = (tidy(line) for text in all_called(f"{name}_names") for line in text.splitlines())
        return _Sent(all_called(name), tuple(line for line in lines if line), all_called(f"{name}_choice"))

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False

    def read(self, value: _Sent | Iterable[int] | None) -> _Reading:
        sent = value if isinstance(value, _Sent) else _Sent(tuple(map(str, value or ())))
        if sent not in self._readings:
            ids = [id_in(text) or 0 for text in (*sent.ticked, *sent.choices)]
            found = self.offer.members().in_bulk(set(ids))
            reading = _Reading({each: found[each] for each in ids if each in found}, not set(ids) <= found.keys())
            self._read_lines(sent, reading)
            self._readings[sent] = reading
        return self._readings[sent]

    def _read_lines(self, sent: _Sent, reading: _Reading) -> None:
        if len(sent.lines) > _MOST_LINES:
            reading.lines_left = list(sent.lines)
            return
        named = self.offer.named_by_each(sent.lines)
        for line in dict.fromkeys(sent.lines):
            if line not in named and len(reading.doubts) == _MOST_ASKED_ABOUT:
                reading.lines_left.append(line)
                continue
            meaning = Meaning(named[line]) if line in named else self.offer.meaning_of(line[:LONGEST_SEARCH])
            if meaning.member:
                reading.members[meaning.member.pk] = meaning.member
            elif not any(str(member.pk) in sent.choices for member in meaning.choices):
                reading.doubts.append(_Doubt(line, meaning))
                reading.lines_left.append(line)

    def ticks(self, value: Any, *, everyone: bool) -> list[tuple[int, str, bool]]:
        """Each one's id and label, and whether they are ticked."""
        ticked = self.read(value).members
        listed: Iterable[Member] = ticked.values()
        if everyone:
            listed = ({member.pk: member for member in self.suggested.members()} | ticked).values()
        return [(member.pk, member.label, member.pk in ticked) for member in listed]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        reading = self.read(value)
        return {
            "name": name,
            "id": (attrs or {}).get("id", name),
            "address": search_address(self.suggested, self.sport),
            "ticks": self.ticks(value, everyone=self.lists_everyone),
            "lists_everyone": self.lists_everyone,
            "lines": "\n".join(reading.lines_left),
            "doubts": [doubt for doubt in reading.doubts if doubt.meaning.choices],
        }


class PeopleField(forms.Field):
    """Any of the active members, and of `also` even if they have left.

    Those who are `already_in` are not offered. They are still accepted, since they may have got in while the page was
    open.
    """

    widget: _PeoplePicker

    def __init__(
        self, *, sport: str = "", also: Collection[int] = (), already_in: Collection[int] = (), **kwargs: Any
    ) -> None:
        offer = PeopleOnOffer(also=also)
        # The page lists those of `also` who are ticked, so the search need not be told of them.
        widget = _PeoplePicker(offer, replace(offer, also=(), without=already_in), sport)
        super().__init__(widget=widget, **{"required": False, **kwargs})

    def list_everyone(self, query: Collection[str]) -> None:
        """Give it the page's query. The whole list is drawn only for someone with no script, who has asked for it."""
        self.widget.lists_everyone = "everyone" in query

    def to_python(self, value: Any) -> Sequence[Member]:
        reading = self.widget.read(value)
        problems = [why_not_sure(doubt.line, doubt.meaning) for doubt in reading.doubts]
        if reading.has_unknown_id:
            problems.append(_("Somebody who was ticked is not a member now, and has been unticked."))
        if len(reading.lines_left) > _MOST_LINES:
            problems.append(_("That is too many names. The most at once is %(most)s.") % {"most": _MOST_LINES})
        if problems:
            raise forms.ValidationError(problems)
        return list(reading.members.values())

    def has_changed(self, initial: Any, data: Any) -> bool:
        reading = self.widget.read(data)
        return bool(reading.lines_left) or set(reading.members) != set(initial or ())
