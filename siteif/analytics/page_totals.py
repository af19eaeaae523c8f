"""Each page's visits, impressions and clicks, counted from the whole log."""

from itertools import islice
from typing import Any

import numpy as np
from django.db.models import Count, Q, QuerySet
from numpy.typing import NDArray

from agents.corpus.catalog import Catalog
from siteif.analytics.models import PageTotal
from siteif.catalog.models import Site
from siteif.core.pacing import paced_batches
from siteif.index.stored_impressions import seen_lists

TOTALS = ["visits", "from_sidebar", "impressions", "clicks"]
ROWS_A_WRITE = 100
LISTS_A_STEP = 20_000


def visits_by_page(site: Site, catalog: Catalog) -> NDArray[np.int64]:
    """(rows, TOTALS), under any of a page's addresses."""
    totals = np.zeros((len(catalog) + 1, len(TOTALS)), np.int64)  # the last row takes unknown pages

    def add(columns: slice, counts: QuerySet[Any, Any]) -> None:
        by_key = np.array(list(counts.order_by()), np.int64).reshape(-1, 1 + totals[0, columns].size)
        np.add.at(totals[:, columns], catalog.rows_of(by_key[:, 0]), by_key[:, 1:])

    from_sidebar = Count("pk", filter=Q(from_sidebar=True))
    add(slice(0, 2), site.visits.values_list("page").annotate(Count("pk"), sidebar=from_sidebar))
    add(slice(3, 4), site.clicks.filter(place__gte=0).values_list("target").annotate(Count("pk")))
    lists = seen_lists(site).values_list("listed", flat=True).iterator(LISTS_A_STEP)
    while some := list(islice(lists, LISTS_A_STEP)):
        np.add.at(totals[:, 2], catalog.rows_of(np.frombuffer(b"".join(filter(None, some)), "<i8")), 1)
    return totals[:-1]


def store_page_totals(site: Site, catalog: Catalog, by_page: NDArray[np.int64]) -> None:
    counted = dict(zip(catalog.keys.tolist(), by_page.tolist(), strict=True))
    stored, none = (
        site.pages.values_list("id", "key", *(f"total__{name}" for name in TOTALS)),
        [0] * len(TOTALS),
    )
    changed = [
        PageTotal(page_id, *counted.get(key, none))
        for page_id, key, *totals in stored
        if counted.get(key, none) != [total or 0 for total in totals]
    ]
    for batch in paced_batches(changed, ROWS_A_WRITE):
        PageTotal.objects.bulk_create(
            batch, update_conflicts=True, unique_fields=["page"], update_fields=TOTALS
        )
