from decimal import Decimal
from typing import Any

from django.db import models

from handicaps.rules.arithmetic import without_spare_zero


class HandicapColumn(models.DecimalField):
    """Holds a league's hundredths, and gives every other system's handicap back with its one decimal place."""

    def from_db_value(self, value: Decimal | None, *_context: Any) -> Decimal | None:
        return None if value is None else without_spare_zero(value)
