import sys
import time
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from siteif.command import DatabaseCommand
from siteif.service.backup import save_backup, write_backup


class Command(DatabaseCommand):
    help = "Saves sites, pages, visits, profiles and accounts to one file. The service may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            default=".",
            help="a new file, a folder (default: this one), or - for standard output",
        )

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-":
            write_backup(sys.stdout.buffer)
            return
        path = Path(file)
        if path.is_dir():
            path /= time.strftime("siteif-%Y%m%d-%H%M%S.backup")
        self.stdout.write(f"Saved {save_backup(path):,} rows to {path}")
