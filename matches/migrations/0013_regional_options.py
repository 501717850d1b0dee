from datetime import date
from typing import Any

from django.db import migrations, models

_NO_MATCH_PLAY = "match_play_counts=no"


def _keep_the_rule_for_match_play(apps: Any, schema_editor: Any) -> None:
    """A match that is on a record was finished while match play counted, so it keeps the standard options."""
    database = schema_editor.connection.alias

    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(database)

    if not rows("matches.MatchRules").filter(match_play_counts=False).exists():
        return
    rows("handicaps.DatedOptions").create(starts_on=date.min, options_text=_NO_MATCH_PLAY)
    counted = rows("matches.Player").filter(card__format__in=["match", "holes", "points"]).exclude(round_digest="")
    counted_competitions = counted.exclude(card__stage=None).values("card__stage__competition")
    rows("matches.Competition").exclude(pk__in=counted_competitions).update(options_text=_NO_MATCH_PLAY)
    rows("matches.Card").filter(stage=None).exclude(pk__in=counted.values("card")).update(options_text=_NO_MATCH_PLAY)
    rows("matches.Card").filter(stage__competition__options_text=_NO_MATCH_PLAY).update(options_text=_NO_MATCH_PLAY)


class Migration(migrations.Migration):
    dependencies = [
        ("handicaps", "0012_regional_options"),
        ("matches", "0012_league_handicaps"),
    ]

    operations = [
        migrations.AddField(
            model_name="card",
            name="options_text",
            field=models.CharField(blank=True, default="", max_length=400),
        ),
        migrations.AddField(
            model_name="competition",
            name="options_text",
            field=models.CharField(blank=True, default="", max_length=400),
        ),
        migrations.AddField(
            model_name="player",
            name="gender",
            field=models.CharField(blank=True, default="", max_length=1),
        ),
        migrations.RunPython(_keep_the_rule_for_match_play, migrations.RunPython.noop),
    ]
