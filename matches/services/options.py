"""Changing the club's regional options."""

from dataclasses import replace

from clubhouse.models import Club
from handicaps.models import DatedOptions
from handicaps.services.regions import options_on


def choose_match_rules(*, match_play_counts: bool) -> None:
    today = Club.current().today()
    change = DatedOptions.objects.filter(starts_on=today).first() or DatedOptions(starts_on=today)
    change.options = replace(options_on(today), match_play_counts=match_play_counts)
    change.save()
