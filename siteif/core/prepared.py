"""Runs the few statements that every page view needs. Planning one costs PostgreSQL more than running it.

Each must do no harm if it is run twice.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, OperationalError, connections

Values = Sequence[Any] | Mapping[str, Any]
Result = TypeVar("Result")


def read_rows(statement: str, values: Values) -> list[Any]:
    return _run(statement, values, lambda cursor: cursor.fetchall())


def write_rows(statement: str, values: Values) -> int:
    """How many rows changed. With RETURNING, SQLite would stay locked while other threads have a turn."""
    return _run(statement, values, lambda cursor: cursor.rowcount)


def _run(statement: str, values: Values, outcome: Callable[[Any], Result]) -> Result:
    """With the driver's own cursor. Django's costs as much again, and first asks if the server is there."""
    database = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    if database.vendor == "sqlite":
        with database.wrap_database_errors:
            return outcome(database.connection.execute(_for_sqlite(statement), values))
    try:
        return _on_postgresql(database, statement, values, outcome)
    except OperationalError:
        if database.in_atomic_block or not database.connection.broken:
            raise
    database.close()
    database.ensure_connection()
    return _on_postgresql(database, statement, values, outcome)


@cache
def _for_sqlite(statement: str) -> str:
    return re.sub(r"%\((\w+)\)s", r":\1", statement).replace("%s", "?")


def _on_postgresql(database: Any, statement: str, values: Values, outcome: Callable[[Any], Result]) -> Result:
    from psycopg import Cursor  # here, so that a service on SQLite never loads it

    # Django's own cursor writes values into the statement, which so is new each time.
    with database.wrap_database_errors, Cursor(database.connection) as cursor:
        cursor.connection.prepare_threshold = 0
        try:
            cursor.execute(statement, values, binary=True)
        finally:
            cursor.connection.prepare_threshold = None  # or psycopg would keep Django's statements too
        return outcome(cursor)
