"""The club's regional options, by date. `handicaps/rules/regions.py` explains them."""

from django.db import models

from clubhouse.models import Gender, Tee
from handicaps.rules.option_text import options_as_text, options_from_text
from handicaps.rules.regions import RegionalOptions
from handicaps.rules.scoring import PlayerSex


def sex_of(gender: str, tee: Tee) -> PlayerSex:
    """`gender` is the player's own, and may be blank."""
    return PlayerSex(is_woman=(gender or tee.gender) == Gender.FEMALE, is_known=bool(gender))


class HoldsOptions(models.Model):
    """A row with its own copy of the options, which a later change of the club's leaves alone."""

    options_text = models.CharField(max_length=400, blank=True, default="")

    class Meta:
        abstract = True

    @property
    def options(self) -> RegionalOptions:
        return options_from_text(self.options_text)

    @options.setter
    def options(self, options: RegionalOptions) -> None:
        self.options_text = options_as_text(options)


class DatedOptions(HoldsOptions):
    """They are in force from `starts_on` until the next row starts. Before the first, the standard ones are."""

    starts_on = models.DateField(unique=True)

    class Meta:
        ordering = ["starts_on"]

    def __str__(self) -> str:
        return f"{self.starts_on} {self.options_text}"
