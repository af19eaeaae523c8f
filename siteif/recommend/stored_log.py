"""A site's stored visits as the arrays that ranking learns from."""

import numpy as np
from django.db import connection

from agents.ranking.log import Log
from siteif.catalog.models import Site

# Bounds a rebuild's time and memory. Older visits still count in their visitors' own nets.
MOST_VISITS = 3_000_000
ROWS_A_QUERY = 100_000

ROW = np.dtype(
    [
        ("id", "i8"),
        ("visitors", "i8"),
        ("pages", "i8"),
        ("previous", "i8"),
        ("times", "f8"),
        ("seconds", "f4"),
        ("from_sidebar", "?"),
        ("counted", "?"),
    ]
)
NEXT_ROWS = f"""
    SELECT id, COALESCE(visitor_id, 0), page, previous, time, seconds, from_sidebar, counted
    FROM tracking_visit WHERE site_id = %s AND id > %s AND id <= %s ORDER BY id LIMIT {ROWS_A_QUERY}
"""


def last_visit_id(site: Site) -> int:
    return site.visits.order_by("id").values_list("id", flat=True).last() or 0


def load_log(site: Site, last_visit: int | None = None) -> Log:
    """The latest MOST_VISITS visits in time order, of those up to the id `last_visit`."""
    last_visit = last_visit_id(site) if last_visit is None else last_visit
    batches, after = [np.empty(0, ROW)], 0
    with connection.cursor() as cursor:
        while True:
            cursor.execute(NEXT_ROWS, [site.id, after, last_visit])
            if not (rows := cursor.fetchall()):
                break
            batches.append(np.array(rows, ROW))
            after = rows[-1][0]
            if sum(map(len, batches)) > 2 * MOST_VISITS:
                batches = [_latest(batches)]
    visits = _latest(batches)
    return Log(**{name: visits[name].copy() for name in (ROW.names or ())[1:]})


def _latest(batches: list[np.ndarray]) -> np.ndarray:
    visits = np.concatenate(batches)
    return visits[np.lexsort((visits["id"], visits["times"]))[-MOST_VISITS:]]
