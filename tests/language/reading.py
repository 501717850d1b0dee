"""Finding the English that is left on a page in the pseudo-language."""

import json
import re
from collections import defaultdict

import pytest
from bs4 import BeautifulSoup
from bs4.element import NavigableString, TemplateString
from django.apps import apps
from django.db import models

from clubhouse import registry
from matches.models import Competition
from tests.language.pseudo import in_plain_letters

# What is the same in every language says so in its markup: code, keys to press, and the manual, which is in English.
NOT_TRANSLATED = "style, code, kbd, samp, textarea, [translate=no], body [lang=en]"
READ_ATTRIBUTES = {
    "alt",
    "aria-description",
    "aria-label",
    "aria-valuetext",
    "hx-confirm",
    "label",
    "placeholder",
    "title",
}
# The columns that hold what somebody typed, by the last word of their names. None holds the site's own prose.
TYPED_COLUMNS = {
    "category",
    "name",
    "username",
    "email",
    "number",
    "reason",
    "note",
    "title",
    "course",
    "tee",
    "source",
    "zone",
}

_TEXT_TYPES = (NavigableString, TemplateString)
# One letter alone is an initial or a symbol.
WORD = re.compile(r"[A-Za-z]{2,}")
# Addresses, file names, command-line flags and the product's name.
_NOT_PROSE = re.compile(
    r"\w+://\S+|(?<!\S)/\S+|\S+@\S+|\S*\.(?:csv|tsv|xlsx|zip|pgn|trf|txt)\b|--[a-z-]+|\bClubhouse\b"
)
# A script's own values, such as "hole-3" or "scores", have neither capitals nor spaces between words.
_LOOKS_LIKE_PROSE = re.compile(r"\b[A-Z][a-z]|[A-Za-z] | [A-Za-z]")


def peoples_own_words(also_typed=()):
    """A pattern that matches each phrase that people have typed, whole and with its own capitals."""
    longest_first = sorted(filter(WORD.search, {*typed_phrases(), *also_typed}), key=len, reverse=True)
    return re.compile(rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, longest_first))})(?![A-Za-z])")


def typed_phrases():
    """All that people have typed into the club. Only a person's name may be shown in part."""
    phrases = set()
    for label in ("clubhouse", "handicaps", "matches", "ratings"):
        for model in apps.get_app_config(label).get_models():
            for column in filter(_is_typed, model._meta.concrete_fields):
                values = set(model._base_manager.values_list(column.name, flat=True).distinct()) - {None}
                phrases |= values
                if column.name == "guest_name" or (model.__name__, column.name) == ("Member", "name"):
                    phrases.update(part for name in values for part in _parts_of_name(name))
    for team_names in Competition.objects.values_list("team_names", flat=True):
        phrases.update(team_names or ())
    return phrases


def _is_typed(column):
    is_text = isinstance(column, models.CharField | models.TextField)
    return is_text and not column.choices and column.name.split("_")[-1] in TYPED_COLUMNS


def _parts_of_name(name):
    words = name.split()
    initials = [word[0].upper() for word in words]
    return [*(word for word in words if len(word) > 1), "".join(initials), "".join(initials[:1] + initials[-1:])]


def readable_texts(response):
    """Each piece of text that a person, a screen reader or a script on the page could read out."""
    content_type = response.get("Content-Type", "")
    if response.streaming or response.has_header("Content-Disposition"):
        return []
    if "html" in content_type:
        return list(texts_of_html(response.content.decode()))
    if "json" in content_type:
        return list(_prose_in(json.loads(response.content)))
    # Plain text is for people only where it is the reason for a refusal.
    if content_type.startswith("text/plain") and response.status_code >= 400:
        return [response.content.decode()]
    return []


def texts_of_html(html):
    page = BeautifulSoup(html, "html.parser")
    # A page of the manual takes its title from its English heading.
    if heading := page.select_one("body [lang=en] h1"):
        page.title.string = page.title.get_text().replace(heading.get_text().strip(), "")
    for element in page.select(NOT_TRANSLATED):
        element.clear()
    # Django's admin describes its own ticks and crosses as "True" and "False" in every language.
    for icon in page.select("img[src^='/static/admin/']"):
        icon.decompose()
    for element in [page, *page.find_all()]:
        if element.name == "script":
            if element.get("type") == "application/json":
                yield from _prose_in(_json_or_text(element.string or ""))
            continue
        # Comments and the doctype are strings of other types.
        yield from (str(child) for child in element.children if type(child) in _TEXT_TYPES)
        for name, value in element.attrs.items():
            if name in READ_ATTRIBUTES or (
                name == "value" and element.name == "input" and element.get("type") == "submit"
            ):
                yield value
            elif name.startswith("data-"):
                yield from _prose_in(_json_or_text(value))


def _json_or_text(value):
    try:
        return json.loads(value)
    except ValueError:
        return value


def _prose_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _prose_in(each)
    elif isinstance(value, str) and _LOOKS_LIKE_PROSE.search(value):
        yield value


def _without_column_names(texts):
    """The pages of an import name the columns of a file, which are the same in every language."""
    names = {column.name.replace("_", "[_ ]") for kind in registry.kinds.values() for column in kind.columns}
    pattern = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(sorted(names, key=len, reverse=True))})(?![A-Za-z])")
    return [pattern.sub("…", text) for text in texts]


class Untranslated:
    """Collects the English on many pages, and reports each piece once, with where it was first seen."""

    def __init__(self):
        self.by_place = defaultdict(list)
        self._seen = set()

    def read(self, place, response, own_words):
        texts = readable_texts(response)
        if getattr(response, "request", {}).get("PATH_INFO", "").startswith("/import"):
            texts = _without_column_names(texts)
        self.read_texts(place, texts, own_words)

    def read_texts(self, place, texts, own_words=None):
        for text in filter(WORD.search, texts):
            text = " ".join(text.split())
            prose = _NOT_PROSE.sub(" ", text)
            english = " ".join(WORD.findall(own_words.sub(" ", prose) if own_words else prose))
            if english and english not in self._seen:
                self._seen.add(english)
                self.by_place[place].append(f"{english[:70]!r} in {in_plain_letters(text)[:110]!r}")

    def require_none(self):
        lines = [f"{place}: {finding}" for place, findings in self.by_place.items() for finding in findings]
        if lines:
            pytest.fail("\n".join(["Not translated:", *lines]), pytrace=False)
