"""The beat schedule: when each pass runs, and on which queue.

A pass is a Celery task in some app's tasks.py, which `@periodic_task(NAME)` ties to its line here.
"""

from typing import NamedTuple

MINUTE, HOUR, DAY = 60, 3600, 86400


class Pass(NamedTuple):
    title: str
    queue: str
    every: float  # seconds from one start to the next, as long as there is work
    limit: int = HOUR  # seconds after which the pass counts as hung, and its process is ended
    at_start: bool = False  # also whenever the service starts, as it does after an upgrade


class Queue(NamedTuple):
    most_workers: int
    niceness: int
    bulky: bool = False  # its long passes leave much in memory


# With a second worker, crawls go on while many pages are read, and rebuilds while a site is deleted.
QUEUES = {
    "visits": Queue(most_workers=1, niceness=0),
    "pages": Queue(most_workers=2, niceness=10, bulky=True),
    "models": Queue(most_workers=2, niceness=10),
    "learning": Queue(most_workers=1, niceness=15),
}

# Passes that are due together start in this order.
PASSES = {
    # The Wup Agent, and the coherence pass.
    "read": Pass("Read new pages", "pages", every=1),
    "absorb": Pass("Absorb visits", "visits", every=0.5, limit=5 * MINUTE),
    "review": Pass("Review profiles", "models", every=10, limit=10 * MINUTE),
    "outdated": Pass("Find outdated profiles", "models", every=30),
    # Pages.
    "crawl": Pass("Crawl sites", "pages", every=1),
    "follow": Pass("Follow changes to sites", "pages", every=10),
    "reread": Pass("Find outdated readings", "pages", every=HOUR, at_start=True),
    # Ranking.
    "rules": Pass("Apply changed patterns", "models", every=1),
    "index": Pass("Rebuild indexes", "models", every=5),
    "refit": Pass("Refit blends", "learning", every=5 * MINUTE),
    "evaluate": Pass("Replay logs", "learning", every=10),
    # Housekeeping.
    "retention": Pass("Expire old visits", "models", every=HOUR),
    "summary": Pass("Count totals", "models", every=10),
    "survey": Pass("Check lists", "models", every=1),
    "removal": Pass("Delete removed sites", "models", every=10),
    "scrub": Pass("Overwrite erased rows", "models", every=10),
    "sessions": Pass("Clear expired logins", "models", every=DAY),
}
