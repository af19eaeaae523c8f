"""The audit log: who exported, erased or changed what."""

from django.db.models import QuerySet
from django.http import HttpRequest

from siteif.catalog.models import Site
from siteif.dashboard.access import is_superuser, sites_of
from siteif.dashboard.models import AuditEntry


def record(request: HttpRequest, site: Site, action: str) -> None:
    AuditEntry.objects.create(
        account=request.user.get_username(), site=site, site_name=site.name, action=action
    )


def entries_for(request: HttpRequest) -> QuerySet[AuditEntry]:
    entries = AuditEntry.objects.order_by("-id")
    return entries if is_superuser(request) else entries.filter(site__in=sites_of(request))
