"""The optional live test: a share of followed visitors gets a plain most-read list."""

from hashlib import blake2b

from siteif.catalog.models import Site
from siteif.tracking.models import Visit

PLAIN_METHOD = "most-read"


def start_of_test(site: Site) -> float | None:
    """When the running or last test began, in Unix seconds. Only the settings page records the moment."""
    started = site.live_test_started_at or (site.created_at if site.live_test_percent else None)
    return started.timestamp() if started else None


def arm_of(site: Site, digest: str | None) -> Visit.Arm:
    """A visitor stays in one arm, and each test draws anew. Anonymous views are in neither."""
    if not site.live_test_percent or digest is None:
        return Visit.Arm.NONE
    lot = blake2b(f"{digest} {start_of_test(site)}".encode(), digest_size=8).digest()
    return Visit.Arm.PLAIN if int.from_bytes(lot) % 100 < site.live_test_percent else Visit.Arm.SITEIF


def method_for(site: Site, arm: Visit.Arm) -> str:
    return PLAIN_METHOD if arm == Visit.Arm.PLAIN else site.method
