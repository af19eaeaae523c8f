from django.apps import AppConfig
from django.core.checks import register

from siteif.service import checks


class ServiceConfig(AppConfig):
    name = "siteif.service"

    def ready(self) -> None:
        register(checks.check_installation, checks.TAG)
        register(checks.check_production, checks.TAG, deploy=True)
