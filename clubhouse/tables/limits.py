"""How large a file may be."""

from clubhouse.errors import Refusal

MEGABYTE = 2**20
MOST_BYTES = 20 * MEGABYTE
MOST_ROWS = 200_000
MOST_COLUMNS = 500
# How far down the header may be, below titles and blank lines.
HEADER_SEARCH = 50


def too_large(source: str) -> Refusal:
    return Refusal(f"{source} is larger than the limit of {MOST_BYTES // MEGABYTE} MB. Split it into smaller files.")


def too_long(source: str) -> Refusal:
    return Refusal(f"{source} has more than the limit of {MOST_ROWS:,} rows. Split it into smaller files.")


def too_wide(source: str, row: int) -> Refusal:
    return Refusal(f"{source}, row {row}: more than the limit of {MOST_COLUMNS} columns.")
