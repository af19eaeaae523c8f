from typing import Any

from django.utils import timezone

from agents.errors import InputError
from siteif.command import DatabaseCommand
from siteif.recommend.health import backlog
from siteif.schedule import PASSES
from siteif.service.models import PassRun

SILENT_SECONDS = 60


class Command(DatabaseCommand):
    help = "Shows the backlog and each periodic pass. Fails if no worker has started a pass for a minute."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("Visits waiting: {:,}, the oldest for {:.0f} s".format(*backlog()))
        runs = PassRun.objects.filter(name__in=PASSES).order_by("name")
        ages = [(timezone.now() - run.started_at).total_seconds() for run in runs]
        for run, age in zip(runs, ages, strict=True):
            state = "running" if run.running else f"took {run.seconds:.2f} s"
            self.stdout.write(f"{run!s:28} {age:7.0f} s ago, {state}  {run.error}".rstrip())
        if min(ages, default=SILENT_SECONDS) >= SILENT_SECONDS:
            raise InputError(
                "No worker is at work. Start `siteif serve`, or `siteif worker` beside the web server."
            )
