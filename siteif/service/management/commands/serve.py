from typing import Any

from django.conf import settings

from siteif.service.management.commands import web
from siteif.service.supervisor import serve


class Command(web.Command):
    help = "Runs the web server, and also workers and beat unless REDIS_URL is set."

    def handle(self, *args: Any, port: int, host: str, **options: Any) -> None:
        serve(port, host=host, workers=not settings.REDIS_URL)
