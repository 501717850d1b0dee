"""Choosing a file to import, and answering what its preview asks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.forms.import_names import MemberTagField, NamePicker
from clubhouse.forms.import_questions import TopicPage, add_topics, decisions
from clubhouse.models import Member
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.tables import limits
from clubhouse.tables.headings import PLACE, heading_key
from clubhouse.tables.jobs import Answers
from clubhouse.tables.kinds import Kind
from clubhouse.tables.options import LONGEST_VALUE, FileOption
from clubhouse.tables.places import PASTED
from clubhouse.tables.preview import MOST_NAMES_ASKED, ImportPreview, PreviewColumn, PreviewName
from clubhouse.tables.table import column_label
from clubhouse.tables.unknown_names import near_miss_question, new_names_lead_in, none_of_them_answer
from clubhouse.wording.lists import with_commas

ENDINGS = (".csv", ".tsv", ".txt", ".xlsx")
SOMEBODY_ELSE = "-"
_NEW_NAMES_IN_VIEW = 20


class OptionsForm(forms.Form):
    """The kind's own options, and whose rows they are where a member may import their own."""

    def __init__(self, data: Any = None, files: Any = None, *, kind: Kind, by: Member, **kwargs: Any) -> None:
        super().__init__(data, files, **kwargs)
        self.kind, self.by = kind, by
        # Any member may import a personal kind, such as rounds, but only for themselves.
        self.personal = kind.import_role == "member"
        self.suggestions: dict[str, list[str]] = {}
        self.fields |= {f"option_{option.name}": self._field(option) for option in kind.import_options}
        if self.personal and by.is_committee:
            blank = _("The file names the members")
            self.fields["member"] = MemberTagField(label=str(kind.words.whose), sport=kind.sport, blank=blank)

    def _field(self, option: FileOption) -> forms.Field:
        common: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
        if option.choices:
            return forms.ChoiceField(choices=[("", _("Not given")), *option.choices.items()], **common)
        if option.is_date:
            return forms.DateField(widget=forms.DateInput({"type": "date"}), **common)
        field = forms.CharField(max_length=LONGEST_VALUE, **common)
        if option.suggest and (likely := list(option.suggest())):
            self.suggestions[f"likely-{option.name}"] = likely
            field.widget.attrs["list"] = f"likely-{option.name}"
            field.initial = likely[0] if option.presumed and len(likely) == 1 else None
        return field

    @property
    def option_fields(self) -> list[BoundField]:
        return [field for field in self if field.name == "member" or field.name.startswith("option_")]

    @property
    def folds_options(self) -> bool:
        """Most files of rounds need none of their many, and the preview asks for any that one does need."""
        return self.kind.sport == "golf" and len(self.option_fields) > 2

    @property
    def has_options_given(self) -> bool:
        return any(field.value() or field.errors for field in self.option_fields)

    def with_options(self, answers: Answers) -> Answers:
        given = {option.name: self.cleaned_data[f"option_{option.name}"] for option in self.kind.import_options}
        own = self.by.tag if self.personal and not self.by.is_committee else ""
        flags = {name: str(value) for name, value in given.items() if value}
        return replace(answers, flags=flags, member=own or self.cleaned_data.get("member", ""))


class UploadForm(OptionsForm):
    file = forms.FileField(
        label=gettext_lazy("Choose a file"),
        required=False,
        error_messages={"empty": gettext_lazy("That file is empty.")},
    )
    pasted = forms.CharField(
        label=gettext_lazy("Or paste a table"),
        required=False,
        strip=False,
        help_text=gettext_lazy("Copy it from a spreadsheet or a web page, with its headings."),
        widget=forms.Textarea({"rows": 5, "wrap": "off", "spellcheck": "false"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        endings = dict.fromkeys([*ENDINGS, *(f".{ending.lstrip('.')}" for ending in self.kind.accepts)])
        self.fields["file"].widget.attrs["accept"] = ",".join(endings)
        help_text = ngettext(
            "%(endings)s. Up to %(megabytes)s MB and %(rows)s row.",
            "%(endings)s. Up to %(megabytes)s MB and %(rows)s rows.",
            limits.MOST_ROWS,
        )
        self.fields["file"].help_text = help_text % {
            "endings": with_commas(endings),
            "megabytes": limits.MOST_BYTES // limits.MEGABYTE,
            "rows": f"{limits.MOST_ROWS:,}",
        }

    def clean(self) -> None:
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted", "").strip()
        if file and pasted:
            self.add_error("pasted", _("Choose a file or paste a table, but not both."))
        elif file and file.size > limits.MOST_BYTES:
            self.add_error("file", str(limits.too_large(file.name)))
        elif not (file or pasted or self.errors):
            self.add_error("file", _("Choose a file, or paste a table."))

    def content(self) -> tuple[str, Iterable[bytes]]:
        """The file's name, and its bytes."""
        if file := self.cleaned_data["file"]:
            return file.name, file.chunks()
        return PASTED, [self.cleaned_data["pasted"].encode()]


@dataclass(frozen=True)
class NameQuestion:
    """The fields for one unknown name: a `choice` of its near misses, and a box to type any `other` member in."""

    name: str
    sort: str
    choice: BoundField | None
    other: BoundField


class AnswersForm(OptionsForm):
    """Its fields follow from the preview, and start at the answers that the preview was made with."""

    def __init__(
        self,
        data: Any,
        *,
        kind: Kind,
        by: Member,
        preview: ImportPreview,
        answers: Answers,
        place: TopicPage | None = None,
    ) -> None:
        initial = {f"option_{option.name}": answers.flags.get(option.name) for option in kind.import_options}
        initial |= {"member": answers.member, "date_order": answers.date_order, "sheet": preview.sheet}
        super().__init__(data, kind=kind, by=by, initial=initial)
        self.preview, self.answers = preview, answers
        self.doubtful_date = preview.doubtful_date or answers.doubtful_date
        self.date_labels = preview.date_labels if preview.doubtful_date else answers.date_labels
        self._add_sheet_and_date_fields()
        self._add_reading_fields()
        self.topics = add_topics(self, preview, place)
        self.columns = [(column, self._column(column)) for column in preview.columns]
        self._add_name_fields()

    def _add_sheet_and_date_fields(self) -> None:
        preview = self.preview
        if len(preview.sheets) > 1:
            names = dict.fromkeys([*preview.sheets, preview.sheet])
            self._choice("sheet", _("Which sheet?"), [(name, name) for name in names if name])
        if self.doubtful_date:
            usual = {"dmy": _("The day comes first"), "mdy": _("The month comes first")}
            label = _("How is a date such as %(date)s written?") % {"date": self.doubtful_date}
            self._choice("date_order", label, list((self.date_labels or usual).items()))

    def _add_reading_fields(self) -> None:
        """Ways to read the file differently. Each is offered only where the reader may have been wrong."""
        preview, answers = self.preview, self.answers
        is_chosen_by_heading = not all(map(PLACE.fullmatch, answers.columns))
        if preview.columns and (answers.no_headings or not preview.headed or is_chosen_by_heading):
            self.fields["no_headings"] = forms.BooleanField(
                label=_("The first row is data, not headings"),
                required=False,
                initial=answers.no_headings or bool(preview.first_row),
            )
        if preview.shape is not None or answers.as_table:
            label = _("Read it as an ordinary table, with a row of headings")
            self.fields["as_table"] = forms.BooleanField(label=label, required=False, initial=answers.as_table)
        if preview.encodings:
            unchosen = [] if preview.encoding else [("", _("Not chosen"))]
            self.fields["encoding"] = forms.ChoiceField(
                label=_("If the names look wrong, choose the encoding in which they look right"),
                choices=[*unchosen, *preview.encodings.items()],
                required=False,
                initial=preview.encoding,
            )

    def _add_name_fields(self) -> None:
        """A near miss is like some member's or course's name. A newcomer's is like nobody's."""
        names = self.preview.unknown_names
        near = sorted((name for name in names if name["matches"]), key=lambda name: name["answered"])
        self.near_misses = [self._name(f"near_{n}", name) for n, name in enumerate(near[:MOST_NAMES_ASKED])]
        self.not_yet_asked = len([name for name in near[MOST_NAMES_ASKED:] if not name["answered"]])
        new = [name for name in names if not name["matches"]]
        self.newcomers = [self._name(f"new_{n}", name) for n, name in enumerate(new[:MOST_NAMES_ASKED])]
        self.new_names = [name["name"] for name in new if not self.answers.same.get(name["name"])]
        self.new_are = new[0]["otherwise"] if new else ""

    @property
    def has_many_new_names(self) -> bool:
        return len(self.new_names) > _NEW_NAMES_IN_VIEW

    @property
    def new_names_in_words(self) -> str:
        lead_in = new_names_lead_in(self.new_are, len(self.new_names))
        ending = "…" if self.has_many_new_names else "."
        return f"{lead_in} {with_commas(self.new_names[:_NEW_NAMES_IN_VIEW])}{ending}"

    @property
    def needed_fields(self) -> list[BoundField]:
        """The options that a problem asks for, which go next to it."""
        needed = self.preview.options_needed
        return [field for field in self.option_fields if field.name.removeprefix("option_") in needed]

    @property
    def other_option_fields(self) -> list[BoundField]:
        needed = self.needed_fields
        return [field for field in self.option_fields if field not in needed]

    @property
    def drawn_from(self) -> str:
        """A fingerprint of the preview's questions, which the page sends back."""
        return fingerprint(self.preview.asked)

    @property
    def is_stale(self) -> bool:
        """Whether it was sent from an earlier preview, as a second tab or a second click can."""
        return bool(self.data.get("drawn_from", self.drawn_from) != self.drawn_from)

    def _choice(self, name: str, label: str, choices: list[tuple[str, str]], initial: str | None = None) -> BoundField:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=choices, required=False, widget=forms.RadioSelect, initial=initial
        )
        return self[name]

    def _column(self, column: PreviewColumn) -> BoundField:
        name = f"column_{column['place']}"
        choices = [("", _("Not used")), *((each.name, column_label(each.name)) for each in self.kind.columns)]
        widget = forms.Select({"class": "form-select"})
        self.fields[name] = forms.ChoiceField(choices=choices, required=False, initial=column["means"], widget=widget)
        return self[name]

    def _name(self, key: str, unknown: PreviewName) -> NameQuestion:
        name, matches = unknown["name"], unknown["matches"]
        said = self.answers.same.get(name)
        widget = NamePicker()
        self.fields[f"{key}_other"] = forms.CharField(
            max_length=LONGEST_VALUE, required=False, widget=widget, initial="" if said in matches else said
        )
        choice = None
        if matches:
            choices = [
                *((match, match) for match in matches),
                (SOMEBODY_ELSE, none_of_them_answer(unknown["otherwise"])),
            ]
            meant = unknown["likely"] if said is None else said
            chosen = SOMEBODY_ELSE if meant == "" else meant
            choice = self._choice(key, near_miss_question(name, matches, unknown["sort"]), choices, chosen)
        return NameQuestion(name, unknown["sort"], choice, self[f"{key}_other"])

    def new_answers(self) -> Answers:
        given, before = self.cleaned_data, self.answers
        answers = replace(
            self.with_options(before),
            date_order=given.get("date_order", ""),
            doubtful_date=self.doubtful_date if given.get("date_order") else before.doubtful_date,
            date_labels=self.date_labels if given.get("date_order") else before.date_labels,
            columns=self._chosen_columns(),
            same=self._chosen_names(),
            decided=before.decided | decisions(self, self.topics),
            as_table=given.get("as_table", False),
        )
        if "no_headings" in self.changed_data:
            answers = self._with_first_row_as(answers, is_data=given["no_headings"])
        if given.get("encoding", "") not in ("", self.preview.encoding):
            answers.encoding = given["encoding"]
        if given.get("sheet", "") not in ("", self.preview.sheet):
            return answers.for_sheet(given["sheet"])
        return answers

    def _with_first_row_as(self, answers: Answers, *, is_data: bool) -> Answers:
        columns = {place: name for place, name in answers.columns.items() if PLACE.fullmatch(place)}
        if not is_data:
            # The reader takes a row for headings, however like data it looks, once a column is chosen by its heading.
            for place, cell in enumerate(self.preview.first_row, 1):
                if heading_key(cell) and not PLACE.fullmatch(cell):
                    columns[cell] = columns.get(f"#{place}", "")
                    break
        return replace(answers, no_headings=is_data, columns=columns)

    def _chosen_columns(self) -> dict[str, str]:
        changed = {
            f"#{column['place']}": self.cleaned_data[field.name]
            for column, field in self.columns
            if self.cleaned_data[field.name] != column["means"]
        }
        # Giving a meaning to one column takes it from the one that had it.
        taken = set(changed.values())
        return {place: "" if name in taken else name for place, name in self.answers.columns.items()} | changed

    def _chosen_names(self) -> dict[str, str]:
        same = dict(self.answers.same)
        for question in (*self.near_misses, *self.newcomers):
            typed = self.cleaned_data[question.other.name]
            picked = self.cleaned_data[question.choice.name] if question.choice else ""
            if self._is_left_at_likely(question) and not typed:
                continue
            # Where there are both, the one that was just given is the answer.
            if picked and (not typed or typed == self.answers.same.get(question.name)):
                same[question.name] = "" if picked == SOMEBODY_ELSE else picked
            elif typed:
                same[question.name] = typed
            else:
                same.pop(question.name, None)
        return same

    def _is_left_at_likely(self, question: NameQuestion) -> bool:
        """The preview was made with that answer already. It is kept only to make room for names not yet asked."""
        if question.choice is None or question.name in self.answers.same or self.not_yet_asked:
            return False
        return bool(self.cleaned_data[question.choice.name] == question.choice.initial)
