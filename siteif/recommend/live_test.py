"""The optional live test: a share of followed visitors gets a plain most-read list."""

from siteif.catalog.models import Site
from siteif.tracking.models import Visit

PLAIN_METHOD = "most-read"


def arm_of(site: Site, digest: str | None) -> Visit.Arm:
    """The digest is uniform and fixed, so a visitor stays in one arm. Anonymous views are in neither."""
    if not site.live_test_percent or digest is None:
        return Visit.Arm.NONE
    return Visit.Arm.PLAIN if int(digest[-8:], 16) % 100 < site.live_test_percent else Visit.Arm.SITEIF
