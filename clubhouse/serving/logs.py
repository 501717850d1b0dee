"""Keeping the secret parts of addresses out of the log."""

import logging
import re

# The addresses that are secrets: card, board and marker links, setting up, joining, unsubscribing and passwords.
KEYED = re.compile(r"(/(?:c|b|m|setup|join|joining|unsubscribe|password/[\w-]+)/)[\w-]{16,}")


def without_keys(text: str) -> str:
    return KEYED.sub(r"\1(key)", text)


class WithoutKeys(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_keys(super().format(record))
