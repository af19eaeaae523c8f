"""A site's visits as CSV, in the format that imports read."""

import csv
from codecs import StreamWriter
from datetime import UTC, datetime
from typing import TextIO

from siteif.catalog.models import Site
from siteif.tracking.importing import exported_id
from siteif.tracking.spreadsheet import guard

HEADER = ["visitor", "url", "time", "seconds", "referrer", "from_sidebar", "counted", "siteif_id"]


def export_visits(site: Site, out: TextIO | StreamWriter) -> None:
    # The page before is stored as a key alone.
    urls = dict(site.pages.values_list("key", "url")) | dict(
        site.visits.values_list("page", "url").distinct()
    )
    visits = site.visits.order_by("time", "id").values_list(
        "visitor__name",
        "visitor__digest",
        "url",
        "time",
        "seconds",
        "previous",
        "from_sidebar",
        "counted",
        "token",
    )
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(HEADER)
    for name, digest, url, time, seconds, previous, from_sidebar, counted, token in visits.iterator(5_000):
        writer.writerow(
            [
                guard(name or (f"visitor-{digest[:16]}" if digest else "")),
                guard(url),
                datetime.fromtimestamp(time, UTC).isoformat().replace("+00:00", "Z"),
                "" if seconds is None else f"{seconds:.1f}".removesuffix(".0"),
                guard(urls.get(previous, "")),
                int(from_sidebar),
                int(counted),
                exported_id(token),
            ]
        )
