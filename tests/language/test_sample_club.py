"""Every kind of page of the sample club in the pseudo-language, and the figures and files that must not change."""

from collections import Counter, deque
from types import SimpleNamespace
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from django.urls import Resolver404, resolve

from clubhouse import registry, sample
from clubhouse.models import Club, Member, Tee
from clubhouse.wording.conventions import Conventions
from ratings.models import Event
from tests import build, pages
from tests.language import pseudo
from tests.language.clubs import kept_for_the_module
from tests.language.reading import READ_ATTRIBUTES, Untranslated, peoples_own_words

pytestmark = [pytest.mark.sweep, pytest.mark.django_db]

# How many pages of one kind are read. The kinds that differ most from one to the next are listed.
PAGES_OF_A_KIND = 2
MORE_PAGES = {"card": 8, "competition": 8, "round": 8, "chess-game": 8, "chess-event": 6, "chess-list": 6, "import": 20}


@pytest.fixture(scope="module")
def club(django_db_setup, django_db_blocker, pseudo_catalogue):
    with kept_for_the_module(django_db_blocker, pseudo_catalogue):
        with Conventions(pseudo.LANGUAGE).applied():
            sample.build()
        Club.objects.update(language=pseudo.LANGUAGE)
        yield SimpleNamespace(admin=Member.objects.get(username="maggie.thorne"), own_words=peoples_own_words())


@pytest.mark.parametrize(
    "section", ["members", "courses", "handicaps", "cards", "competitions", "chess", "files", "admin", "notices"]
)
def test_the_sample_clubs_pages_are_translated(club, signed_in, section):
    """Follows the links from a section's first page, since the sample has formats and systems that no row has."""
    client, found = signed_in(club.admin), Untranslated()
    within = {"members": ("/rounds/",), "handicaps": ("/decisions/",), "files": ("/import/",)}.get(section, ())
    unlinked = {"handicaps": ("/handicaps/review/",)}.get(section, ())
    waiting, seen, kinds = deque([f"/{section}/", *unlinked]), set(), Counter()
    while waiting:
        url = waiting.popleft()
        response = client.get(url, follow=True)
        found.read(url, response, club.own_words)
        for link in _links(response, url):
            if link in seen or not link.startswith((f"/{section}/", *within)):
                continue
            seen.add(link)
            route, parameters = _kind_of(link)
            kinds[route, parameters] += 1
            if kinds[route, parameters] <= (1 if parameters else MORE_PAGES.get(route, PAGES_OF_A_KIND)):
                waiting.append(link)
    assert seen
    found.require_none()


def _links(response, url):
    if response.streaming or "html" not in response.get("Content-Type", ""):
        return []
    return [urljoin(url, link["href"]).partition("#")[0] for link in pages.soup(response).select("a[href]")]


def _kind_of(link):
    parts = urlsplit(link)
    try:
        route = resolve(parts.path).view_name
    except Resolver404:
        pytest.fail(f"A link leads nowhere: {link}")
    return route, tuple(sorted(name for name, _value in parse_qsl(parts.query)))


def _every_export(client):
    """Each kind in each format, as a download and from the command, and each template to fill in."""
    event = Event.objects.earliest("pk")
    exports = {}
    for kind in registry.kinds.values():
        for ending in ["csv", *(each.name for each in kind.formats)]:
            options = {"format": ending}
            if "list" in [option.name for option in kind.export_options]:
                options["list"] = event.rating_list.name
            if ending == "trf":
                options["event"] = event.name
            response = client.get(f"/export/{kind.name}/", options)
            assert response.has_header("Content-Disposition"), (kind.name, pages.text(response, "main"))
            exports[kind.name, ending] = response["Content-Disposition"], response.getvalue()
            with Club.current().conventions.applied():
                flags = [f"--{name}={value}" for name, value in options.items()]
                exports[kind.name, ending, "command"] = build.export_text(kind.name, *flags)
        if kind.plan:
            exports[kind.name, "template"] = client.get(f"/import/{kind.name}/template/").getvalue()
    return exports


def test_every_export_is_the_same_in_any_language_and_style(club, signed_in):
    client = signed_in(club.admin)
    Club.objects.update(date_style="month-first", clock="12")
    translated = _every_export(client)
    Club.objects.update(language="en-gb", date_style="day-first", clock="24")
    in_english = _every_export(client)
    assert [export for export in in_english if in_english[export] != translated[export]] == []


def test_charts_and_inputs_have_the_same_figures_in_any_language(club, signed_in):
    client, member = signed_in(club.admin), Member.objects.get(username="ann.ashdown").pk
    urls = [
        *(f"/members/{member}/{page}/" for page in ("handicap", "analysis")),
        f"/chess/players/{member}/",
        "/rounds/new/",
        f"/admin/clubhouse/tee/{Tee.objects.earliest('pk').pk}/change/",
        f"/admin/clubhouse/member/{member}/change/",
    ]

    def figures():
        drawn = [
            each for url in urls for each in pages.soup(client.get(url)).select("svg *, [type=number], [type=date]")
        ]
        return [{name: value for name, value in each.attrs.items() if name not in READ_ATTRIBUTES} for each in drawn]

    translated = figures()
    Club.objects.update(language="en-gb")
    assert len(translated) > 100
    assert figures() == translated
