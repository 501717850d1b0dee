"""The longest names that the site accepts, and a way to see a page with other names without loading it again."""

from django.apps import apps

from matches.forms.competition.planning import TermsForm
from matches.models import Competition

FILLER = "Wolstenholme"
NAME_FIELDS = {"name", "guest_name", "side_name", "course_name", "tee_name", "file_name"}
# Calls `look(kind)` with the page's names as they are stored, then as many words, then as short as they first were.
WITH_EACH_KIND_OF_NAME = rf"""(look) => {{
    const longName = /(\w*?)({FILLER}\w*)/g;
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) {{
        if (walker.currentNode.data.includes("{FILLER}")) texts.push([walker.currentNode, walker.currentNode.data]);
    }}
    const withNames = (kind, rename) => {{
        for (const [node, stored] of texts) {{
            node.data = stored.replace(longName, (_, start, rest) => rename(start.replaceAll("_", " "), rest));
        }}
        return look(kind);
    }};
    const seen = [
        look("unbroken"),
        withNames("many words", (start, rest) => start + rest.replaceAll("{FILLER}", " {FILLER[:-1]}")),
        withNames("short", (start) => start),
    ];
    for (const [node, stored] of texts) node.data = stored;
    return seen.flat();
}}"""


def lengthened(name, limit):
    """One unbroken word, which begins with the name so that it stays different from the others."""
    return ("_".join(name.split()) + FILLER * limit)[:limit]


def lengthen_every_name():
    """Returns which fields had a name in them."""
    changed = set()
    for app in ("clubhouse", "handicaps", "matches", "ratings"):
        for model in apps.get_app_config(app).get_models():
            for field in (each for each in model._meta.concrete_fields if each.name in NAME_FIELDS):
                rows = model._base_manager
                for pk, name in rows.exclude(**{field.name: ""}).values_list("pk", field.name):
                    rows.filter(pk=pk).update(**{field.name: lengthened(name, field.max_length)})
                    changed.add(f"{model.__name__}.{field.name}")
    limit = TermsForm.base_fields["home"].max_length
    for pk, teams in Competition.objects.values_list("pk", "team_names"):
        Competition.objects.filter(pk=pk).update(team_names=[lengthened(team, limit) for team in teams])
    return changed
