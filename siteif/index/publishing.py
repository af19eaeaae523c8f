"""The workers' side of the index: rebuilding its slow part, and refitting the blend."""

import time
from typing import Any

import numpy as np
from django.db.models import Exists, Func, OuterRef, QuerySet, Subquery

from agents.corpus.catalog import Catalog
from agents.evaluation.training import refit
from agents.ranking.ranker import Ranker
from agents.ranking.schedule import rebuild_due, refit_due
from siteif.catalog.entries import entries_of
from siteif.catalog.models import Page, Site
from siteif.catalog.pages import current_revision
from siteif.index.models import SiteBlend, Snapshot
from siteif.index.rankers import MOST_CHANGED_PAGES, blend_of
from siteif.index.recent_views import RecentViews
from siteif.index.snapshots import LAST_OBSERVED, latest_snapshot, save_snapshot, usable_snapshots
from siteif.index.stored_impressions import load_impressions
from siteif.index.stored_log import count_up_to_most, last_visit_id, load_log, load_recording
from siteif.tracking.models import Visit

# Web processes add changed pages themselves, but only a rebuild weighs all pages against each other again.
MANY_PAGES_SHARE = 0.05
MANY_PAGES = 500
WHILE_READING_SECONDS = 60
FEW_PAGES_SECONDS = 600
# Erased and expired visits leave the shared tables at the next rebuild, so one comes daily at least.
OLDEST_SECONDS = 86400


def publish(site: Site) -> None:
    """Builds the site's index from the database, for every web process to pick up."""
    snapshot = Snapshot(
        site=site, built_at=time.time(), page_revision=current_revision(site), last_visit=last_visit_id(site)
    )
    catalog = Catalog.build(entries_of(site, site.pages.filter(retired="")))
    log = load_log(site, snapshot.last_visit)
    snapshot.pages, snapshot.visits = len(catalog), len(log.times)
    ranker = Ranker.build(catalog, log, snapshot.built_at, blend_of(site))
    ranker = ranker.with_impressions(load_impressions(site), snapshot.built_at)
    ranker = ranker.with_shortlists(snapshot.built_at)
    # A long build misses many views, which each web process would otherwise count while it serves.
    views = RecentViews(site.id, snapshot.last_visit)
    for view in views.new_views():
        ranker.observe(view)
    save_snapshot(snapshot, ranker.to_arrays() | {LAST_OBSERVED: np.array([views.last_id])})


def publish_changed_pages(site: Site) -> None:
    snapshot = latest_snapshot(site)
    if snapshot is None or site.pages.filter(revision__gt=snapshot.page_revision).exists():
        publish(site)


def sites_to_publish() -> QuerySet[Site]:
    """One query, however many sites there are."""
    visits, pages = Visit.objects.filter(site=OuterRef("site")), Page.objects.filter(site=OuterRef("site"))
    snapshots = usable_snapshots().annotate(
        new_visits=_count(visits.filter(id__gt=OuterRef("last_visit"))),
        changed_pages=_count(pages.filter(revision__gt=OuterRef("page_revision"))),
        reading=Exists(pages.filter(unread=True)),
    )
    return Site.objects.exclude(id__in=[each.site_id for each in snapshots if not _outdated(each)])


def refit_blend(site: Site) -> None:
    """Trains a blend on the site's log, and adopts it only if it wins on later visits."""
    recording, now = load_recording(site), time.time()
    better = refit(recording, blend_of(site))
    adopted = {"data": better.to_bytes(), "adopted_at": now} if better else {}
    SiteBlend.objects.update_or_create(
        site=site, defaults={"tried_at": now, "visits": len(recording.log), **adopted}
    )


def sites_to_refit() -> QuerySet[Site]:
    visited = Site.objects.filter(Exists(Visit.objects.filter(site=OuterRef("pk"))))
    return Site.objects.filter(id__in=[site.id for site in visited if refit_due(*_growth_since_refit(site))])


def refit_if_grown(site: Site) -> None:
    blend_of(site)  # forgets a refit whose blend can no longer be used
    visits_then, visits_now, _ = _growth_since_refit(site)
    if visits_now > visits_then:
        refit_blend(site)


def _growth_since_refit(site: Site) -> tuple[int, int, float]:
    """The size of the log then and now, and the seconds between."""
    tried = SiteBlend.objects.filter(site=site).defer("data").first() or SiteBlend()
    newer = count_up_to_most(site.visits.filter(time__gt=tried.tried_at))
    # Counting both ways notices imports of old visits, and also a log that retention holds at one size.
    visits = max(count_up_to_most(site.visits.all()), tried.visits + newer)
    return tried.visits, visits, abs(time.time() - tried.tried_at)


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(count=Func("id", function="COUNT")))


def _outdated(snapshot: Any) -> bool:
    """Takes a snapshot with the annotations of `sites_to_publish`."""
    age = abs(time.time() - snapshot.built_at)  # the clock may have been set back
    if age > OLDEST_SECONDS or rebuild_due(snapshot.visits, snapshot.visits + snapshot.new_visits, age):
        return True
    if snapshot.changed_pages <= min(MANY_PAGES, MANY_PAGES_SHARE * snapshot.pages):
        return snapshot.changed_pages > 0 and age > FEW_PAGES_SECONDS
    # A build beside the reading takes memory, and is needless while web processes can add the pages.
    patience = WHILE_READING_SECONDS if snapshot.changed_pages > MOST_CHANGED_PAGES else FEW_PAGES_SECONDS
    return age > patience or not snapshot.reading
