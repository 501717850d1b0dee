"""The rows of the table in tests/test_access.py for moving data in and out."""

ROUTES = []


def things(cast):
    """What the rows' addresses name."""
    return {}
