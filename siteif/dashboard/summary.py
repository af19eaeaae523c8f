"""The periodic pass that reads a site's whole log, so that dashboard pages never have to.

It reads outside any transaction and writes only what changed, so page views do not wait for it.
"""

import time

import numpy as np
from django.db.models import Count, Q, Sum
from django.utils import timezone
from numpy.typing import NDArray

from agents.catalogue import Catalogue
from siteif.catalog.models import Site
from siteif.catalog.pages import current_revision
from siteif.dashboard.arms import measure_live_test
from siteif.dashboard.days import count_days
from siteif.dashboard.gaps import find_gaps
from siteif.dashboard.interests import interest_labels, site_interests
from siteif.dashboard.models import PageTotal, Summary
from siteif.profiles.models import Profile
from siteif.recommend.index import ranker_for
from siteif.recommend.live_test import start_of_test
from siteif.recommend.snapshots import latest_snapshot

REST = 30  # times as long as the pass took
# Impressions arrive after their visits and retention deletes quietly; neither shows in the data's state.
OLDEST_SECONDS = 600
ROWS_A_WRITE = 300


def summary_of(site: Site) -> Summary:
    return Summary.objects.filter(site=site).defer("labels").first() or Summary(site=site)


def summarise_if_due(site: Site) -> None:
    last = Summary.objects.filter(site=site).only("made_at", "rest_until", "state").first()
    if last and last.made_at:
        if time.time() < last.rest_until:
            return
        if (timezone.now() - last.made_at).total_seconds() < OLDEST_SECONDS and last.state == _state(site):
            return
    summarise(site)


def summarise(site: Site) -> None:
    made_at, state = timezone.now(), _state(site)
    catalogue = ranker_for(site, fresh=True).catalogue
    started = time.time()
    by_page = _visits_by_page(site, catalogue)
    _store_page_totals(site, catalogue, by_page)
    Summary(
        site=site,
        made_at=made_at,
        state=state,
        days=count_days(site.visits.all()),
        interests=site_interests(site),
        gaps=find_gaps(site, catalogue, by_page[:, 0]),
        labels=interest_labels(site),
        live_test=measure_live_test(site),
        rest_until=time.time() + REST * (time.time() - started),
    ).save()


def _state(site: Site) -> str:
    profiles = Profile.objects.filter(site=site).aggregate(count=Count("pk"), writes=Sum("version"))
    last_visit = site.visits.order_by("id").values_list("id", flat=True).last()
    snapshot = latest_snapshot(site)
    parts = [last_visit, *profiles.values(), current_revision(site), snapshot and snapshot.pk]
    return " ".join(map(str, [*parts, start_of_test(site)]))


def _visits_by_page(site: Site, catalogue: Catalogue) -> NDArray[np.int64]:
    """(rows, 2): all visits and those from the sidebar, under any of a page's addresses."""
    counts = site.visits.values_list("page").annotate(
        Count("pk"), clicks=Count("pk", filter=Q(from_sidebar=True))
    )
    by_key = np.array(list(counts.order_by()), np.int64).reshape(-1, 3)
    totals = np.zeros((len(catalogue) + 1, 2), np.int64)  # the last row takes unknown pages
    np.add.at(totals, catalogue.rows_of(by_key[:, 0]), by_key[:, 1:])
    return totals[:-1]


def _store_page_totals(site: Site, catalogue: Catalogue, by_page: NDArray[np.int64]) -> None:
    counted = dict(zip(catalogue.keys.tolist(), by_page.tolist(), strict=True))
    stored = site.pages.values_list("id", "key", "total__visits", "total__from_sidebar")
    changed = [
        PageTotal(page_id, *counted.get(key, [0, 0]))
        for page_id, key, visits, clicks in stored
        if counted.get(key, [0, 0]) != [visits or 0, clicks or 0]
    ]
    for start in range(0, len(changed), ROWS_A_WRITE):
        PageTotal.objects.bulk_create(
            changed[start : start + ROWS_A_WRITE],
            update_conflicts=True,
            unique_fields=["page"],
            update_fields=["visits", "from_sidebar"],
        )
