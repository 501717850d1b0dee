"""Putting the test club in a region."""

from datetime import date

from handicaps.models import DatedOptions
from handicaps.rules.regions import REGION_PRESETS, Region


def play_in(region, since=date(2000, 1, 1)):
    change = DatedOptions(starts_on=since)
    change.options = REGION_PRESETS[Region(region)]
    change.save()
