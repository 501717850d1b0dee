"""Chess's rows of the table in tests/test_access.py."""

ROUTES = []


def things(cast):
    """What the rows' addresses name."""
    return {}
