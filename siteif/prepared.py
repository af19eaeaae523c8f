"""Runs the few statements that every page view needs. Planning one costs PostgreSQL more than running it."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection


def run_prepared(statement: str, values: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
    """The statement's rows, if it has any."""
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            cursor.execute(statement, values)
            return cursor.fetchall()
    from psycopg import Cursor  # 20 MB that a service on SQLite is spared

    # Django's own cursor writes values into the statement, which so is new each time.
    with connection.wrap_database_errors, Cursor(connection.connection) as own:
        own.connection.prepare_threshold = 0
        try:
            own.execute(statement, values, binary=True)
        finally:
            own.connection.prepare_threshold = None  # or psycopg would keep Django's statements, however long
        return own.fetchall() if own.rownumber is not None else []
