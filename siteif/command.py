"""The base of every command that uses the database."""

import fcntl
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from agents.errors import InputError


class DatabaseCommand(BaseCommand):
    """Creates or migrates the database first, and reports its failures in one line."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            migrate()
            return super().execute(*args, **options)
        except OperationalError as error:
            raise InputError(f"The database cannot be used: {error}") from error


def migrate() -> None:
    with (settings.SITEIF_HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
