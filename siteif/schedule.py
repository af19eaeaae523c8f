"""The periodic passes. Each is a function without arguments that finds its own work in the database."""

from typing import NamedTuple


class Pass(NamedTuple):
    title: str
    function: str  # dotted path
    queue: str
    every: float  # seconds from one start to the next
    limit: int = 3600  # seconds after which the pass counts as hung, and its process is replaced
    at_start: bool = False  # also whenever a worker starts, as it does after an upgrade


class Queue(NamedTuple):
    nudge_every: float  # seconds; no pass of this queue starts more often
    processes: int
    niceness: int


# A second process lets pages be read during a long crawl, and the index be rebuilt during a refit.
QUEUES = {
    "visits": Queue(nudge_every=0.5, processes=1, niceness=0),
    "pages": Queue(nudge_every=1, processes=2, niceness=10),
    "models": Queue(nudge_every=1, processes=2, niceness=10),
}

PASSES = {
    "absorb": Pass("Absorb visits", "siteif.profiles.passes.absorb_visits", "visits", 0.5, limit=300),
    "review": Pass("Review profiles", "siteif.profiles.passes.review_profiles", "models", 10, limit=600),
    "outdated": Pass("Find outdated profiles", "siteif.profiles.passes.find_outdated_profiles", "models", 30),
    "crawl": Pass("Crawl sites", "siteif.catalog.crawling.running.crawl_due_sites", "pages", 1),
    "read": Pass("Read new pages", "siteif.maintenance.read_pages", "pages", 1),
    "reread": Pass("Find outdated readings", "siteif.maintenance.reread_pages", "pages", 3600, at_start=True),
    "index": Pass("Rebuild indexes", "siteif.maintenance.rebuild_indexes", "models", 5),
    "evaluate": Pass("Replay logs", "siteif.maintenance.evaluate_sites", "models", 10),
    "refit": Pass("Refit blends", "siteif.maintenance.refit_blends", "models", 300),
    "retention": Pass("Expire old visits", "siteif.maintenance.expire_old_visits", "models", 3600),
    "summary": Pass("Count totals", "siteif.maintenance.summarise_sites", "models", 10),
    "removal": Pass("Delete removed sites", "siteif.dashboard.removal.purge_removed_sites", "models", 10),
    "sessions": Pass("Clear expired logins", "siteif.service.admin_account.clear_logins", "models", 86400),
}
