"""A lock on the whole database that lasts as long as the process that took it."""

import psycopg
from django.db import connections

from clubhouse.database.postgresql.base import ask_promptly, has_spoken

# Any number that no other program on this database would choose. These are the bytes of "Clubhous".
KEY = int.from_bytes(b"Clubhous")

# The transaction may idle for ever, but ends within half a minute of the other machine losing its power.
_BEGIN = """
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout';
    SET LOCAL tcp_keepalives_idle = 15;
    SET LOCAL tcp_keepalives_interval = 5;
    SET LOCAL tcp_keepalives_count = 3;
"""


class DatabaseLock:
    """An advisory lock in a transaction that stays open, on a connection of its own.

    A session's lock would outlive its process behind PgBouncer, which keeps the session for its next client. The
    transaction writes nothing and keeps no snapshot, so it does not hold back vacuuming.
    """

    def __init__(self, connection: psycopg.Connection) -> None:
        self._connection = connection

    @classmethod
    def take(cls, *, exclusive: bool, key: int = KEY) -> "DatabaseLock | None":
        """None if another process's lock is in the way."""
        database = connections["default"]
        function = "pg_try_advisory_xact_lock" if exclusive else "pg_try_advisory_xact_lock_shared"
        with database.wrap_database_errors:
            connection = database.get_new_connection(database.get_connection_params())
            if ask_promptly(connection, f"{_BEGIN} SELECT {function}({key:d})") == b"t":
                return cls(connection)
            connection.close()
        return None

    @property
    def is_lost(self) -> bool:
        """The server says nothing to an idle connection, except to end it."""
        return has_spoken(self._connection)

    def release(self) -> None:
        self._connection.close()
