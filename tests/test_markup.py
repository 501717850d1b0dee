"""Markup in any name or note stays text: on every page, in every live fragment and chart, and in every export."""

import csv
import io

from django.apps import apps
from django.db import models

from clubhouse import registry
from tests import build, pages
from tests.routes import ROUTES, things

MARKUP = "=\"'><x-y z>&amp;"
TYPED = ("name", "reason", "words", "note", "title", "course", "tee")


def test_markup_stays_text(cast, signed_in):
    build.post_daily(cast.ann, cast.white, [92, 94, 96, 82], last=2)
    named, marked = things(cast), set()
    for model in (
        each
        for app in ("clubhouse", "handicaps", "matches", "ratings")
        for each in apps.get_app_config(app).get_models()
    ):
        for field in model._meta.concrete_fields:
            typed = field.name.split("_")[-1] in TYPED and isinstance(field, models.CharField | models.TextField)
            for pk in model._base_manager.exclude(**{field.name: ""}).values_list("pk", flat=True) if typed else ():
                model._base_manager.filter(pk=pk).update(**{field.name: f"{MARKUP}{pk}"})
                marked.add(f"{model.__name__}.{field.name}")
    assert marked >= {"Member.name", "Course.name", "Tee.name", "Adjustment.reason", "Entry.guest_name", "Event.name"}

    client, showing = signed_in(cast.admin), 0
    for address in (row[0].format_map(named) for row in ROUTES):
        response = client.get(address, follow=True)
        if not response.streaming and "html" in response.get("Content-Type", ""):
            page = pages.soup(response)
            assert not page.select("x-y, [z], script:not([src], [type='application/json']), [style]"), address
            assert not any(name.startswith("on") for tag in page.find_all() for name in tag.attrs), address
            showing += MARKUP in page.get_text()
    assert showing > 80

    for kind in registry.kinds:
        cells = [cell for row in csv.reader(io.StringIO(build.export_text(kind))) for cell in row]
        assert not [cell for cell in cells if cell.startswith("=")], kind
    assert f"'{MARKUP}{cast.ann.pk}" in [row["name"] for row in build.export("members")]
