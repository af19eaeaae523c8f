"""Work that goes site by site, and `siteif maintain`, which runs every pass now."""

import logging
from collections.abc import Callable

from django.db.models import QuerySet

from siteif.catalog.models import Page, Site
from siteif.catalog.reading import mark_outdated_readings, read_pending_pages
from siteif.dashboard.removal import purge_removed_sites
from siteif.dashboard.summary import summarise
from siteif.profiles.absorb import absorb_pending
from siteif.profiles.outdated import queue_outdated
from siteif.profiles.review import review_due
from siteif.recommend.publishing import publish, refit_if_grown
from siteif.tracking.retention import expire_visits

PAGES_A_PASS = 2000  # then the other sites have their turn

logger = logging.getLogger(__name__)


def maintain(site: Site | None = None, *, progress: bool = False) -> None:
    purge_removed_sites()
    sites = [site] if site else list(Site.objects.order_by("id"))
    for each in sites:
        expire_visits(each)
        mark_outdated_readings(each)
        read_pending_pages(each, progress=progress)
        publish(each)
        absorb_pending()
        queue_outdated(each)
        review_due(each)
        refit_if_grown(each)
        summarise(each)


def read_pages() -> None:
    waiting = Site.objects.filter(id__in=Page.objects.filter(unread=True).values("site"))
    for_each_site(lambda site: read_pending_pages(site, most=PAGES_A_PASS), waiting)


def for_each_site(work: Callable[[Site], object], sites: QuerySet[Site] | None = None) -> None:
    """One site's failure is raised only after the others have had their turn."""
    failure = None
    for site in Site.objects.all() if sites is None else sites:
        try:
            work(site)
        except Exception as error:
            logger.exception("A pass failed for %s.", site.origin)
            failure = error
    if failure:
        raise failure
