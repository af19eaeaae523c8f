"""Follows a site's visit table, for the fast part of the index."""

import time
from collections import deque
from collections.abc import Iterator

from django.db import connection

from agents.ranking.tables.log import HOUR, View
from siteif.tracking.models import VISITS

# PostgreSQL may commit a lower id after a higher one, so the newest rows are looked at twice.
SETTLING_SECONDS = 1.5
ROWS_A_QUERY = 5000

NEXT_ROWS = f"""
    SELECT id, page, previous, time, from_sidebar, first_read, COALESCE(visitor_id, 0)
    FROM {VISITS} WHERE site_id = %s AND id > %s AND counted AND NOT imported
    ORDER BY id LIMIT {ROWS_A_QUERY}
"""


class RecentViews:
    def __init__(self, site_id: int, after: int) -> None:
        self._site_id = site_id
        self._settled = after
        self._unsettled: deque[tuple[float, set[int]]] = deque()

    @property
    def last_id(self) -> int:
        """That of the newest view so far."""
        return max([self._settled, *(visit_id for _, ids in self._unsettled for visit_id in ids)])

    def new_views(self) -> Iterator[View]:
        """Each view once, as it appears."""
        started = time.monotonic()
        seen: set[int] = set().union(*(ids for _, ids in self._unsettled))
        found: set[int] = set()
        self._unsettled.append((started, found))
        for visit_id, page, previous, moment, from_sidebar, first_read, visitor in self._rows():
            if visit_id not in seen:
                found.add(visit_id)
                # An anonymous view is stored with its hour alone, but one that is new happened just now.
                moment = moment if visitor else min(max(time.time(), moment), moment + HOUR)
                yield View(page, previous, moment, bool(from_sidebar), bool(first_read), visitor)
        while started - self._unsettled[0][0] > SETTLING_SECONDS:
            self._settled = max([self._settled, *self._unsettled.popleft()[1]])

    def _rows(self) -> Iterator[tuple]:
        after = self._settled
        with connection.cursor() as cursor:
            while True:
                cursor.execute(NEXT_ROWS, [self._site_id, after])
                rows = cursor.fetchall()
                yield from rows
                if len(rows) < ROWS_A_QUERY:
                    return
                after = rows[-1][0]
