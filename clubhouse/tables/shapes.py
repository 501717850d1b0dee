"""A sheet that is not a list under one row of headings, such as a scorecard with its holes across the top."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.utils.functional import Promise

from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import Table
from clubhouse.tables.text import Line


@dataclass(frozen=True)
class Shape:
    """List it in a kind's `shapes`, and it is known in a workbook, in text with any delimiter, and in a paste.

    `fits` sees the first lines that hold anything. It must be strict, since it comes before the ordinary reader.
    `read` gets every line, and gives the table a record in the kind's own columns for each thing that it finds.
    The table already has its `sheet`. `name` is a lazy noun phrase for the preview: "a scorecard as printed".
    `when_expected` is a less strict shape, which takes its place on a page that asks for just this sort of list.
    """

    fits: Callable[[Sequence[Line]], bool]
    read: Callable[[Sequence[Line], Table, ImportOptions], None]
    name: str | Promise = ""
    when_expected: "Shape | None" = None


def shape_of(top: Sequence[Line], shapes: Sequence[Shape]) -> Shape | None:
    return next((shape for shape in shapes if top and shape.fits(top)), None)
