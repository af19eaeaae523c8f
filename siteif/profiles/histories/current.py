"""A visitor's history as of now: what is stored, with the visits that no worker has absorbed yet."""

from typing import NamedTuple

from agents.wup.history import History, Seen
from siteif.core.prepared import read_rows
from siteif.profiles.histories.records import stored_history
from siteif.tracking.models import VISITORS, VISITS

# If workers are down for long, a page view still costs no more than this.
MOST_PENDING = 500

# Plain SQL, as the ORM would cost more than the ranking. One statement, so that a visit being
# absorbed at this moment is seen in one half or the other.
CURRENT = f"""
    SELECT visitor.id, profile.history, NULL, NULL, NULL
    FROM {VISITORS} visitor LEFT JOIN profiles_profile profile ON profile.visitor_id = visitor.id
    WHERE visitor.digest = %s
    UNION ALL
    SELECT NULL, NULL, page, time, seconds FROM (
        SELECT page, time, seconds FROM {VISITS}
        WHERE visitor_id = (SELECT id FROM {VISITORS} WHERE digest = %s) AND pending > 0
        ORDER BY time DESC LIMIT {MOST_PENDING}
    ) pending
"""


class Current(NamedTuple):
    visitor_id: int | None
    history: History


STRANGER = Current(None, History())


def current_history(digest: str) -> Current:
    rows = read_rows(CURRENT, [digest, digest])
    if not rows:
        return STRANGER
    visitor_id, stored = next(row[:2] for row in rows if row[0] is not None)
    pending = (Seen(*row[2:]) for row in rows if row[0] is None)
    return Current(visitor_id, stored_history(visitor_id, stored).merged(pending))
