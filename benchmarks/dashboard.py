"""How quickly each dashboard page answers with a log imported, and again with ten times the visits.

    python benchmarks/dashboard.py DATA/wiki

It uses SQLite in a temporary folder, or the empty database that DATABASE_URL names.
"""

import argparse
import os
import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

REPEATS = 5
COPIES = 9
# Copy n of a row takes the ids of the original plus n times this.
OFFSET = 10_000_000


def load(folder: Path):
    from django.core.management import call_command
    from django.db.models import F
    from django.db.models.functions import Mod
    from django.db.models.lookups import Exact, GreaterThan

    from siteif.catalog.sites import add_site
    from siteif.index.publishing import publish
    from siteif.profiles.histories.absorb import absorb_pending
    from siteif.profiles.histories.review import review_due

    site = add_site("https://wiki.example", crawl=False)
    # Every visitor keeps a full net, and all of them are in a live test: the dashboard's heaviest context.
    site.retention_days = site.half_life_days = 3650
    site.live_test_percent, site.live_test_started_at = 50, datetime(2000, 1, 1, tzinfo=UTC)
    site.save()
    site.live_tests.create(method=site.method, baseline="most-read", percent=50, started=0)
    call_command("import", "pages", site.key, folder / "pages.jsonl.gz")
    call_command("import", "visits", site.key, folder / "visits.csv", "--end-now")
    site.visits.update(
        arm=1 + Mod("visitor", 2), shown=GreaterThan(Mod("id", 3), 0), from_sidebar=Exact(F("id") % 23, 0)
    )
    publish(site)
    absorb_pending()
    review_due(site)
    return site


def multiply(site) -> None:
    """Copies every visitor with their visits and their model, which is quicker than absorbing them again."""
    from django.db import connection

    from siteif.index.publishing import publish
    from siteif.profiles.models import Interest, Profile
    from siteif.tracking.models import Visit, Visitor

    for copy in range(1, COPIES + 1):
        changed = {name: f"{name} + {copy * OFFSET}" for name in ("id", "visitor_id", "profile_id")}
        changed |= {
            "token": f"id + {copy * OFFSET}",
            "digest": f"SUBSTR(digest, 2) || '{'ghijklmnop'[copy]}'",
        }
        for model in (Visitor, Visit, Profile, Interest):
            table, columns = model._meta.db_table, [field.column for field in model._meta.fields]
            values = ", ".join(changed.get(column, column) for column in columns)
            with connection.cursor() as cursor:
                cursor.execute(
                    f"INSERT INTO {table} ({', '.join(columns)}) "
                    f"SELECT {values} FROM {table} WHERE {model._meta.pk.column} < {OFFSET}"
                )
    publish(site)


def addresses(site) -> dict[str, str]:
    """The heaviest instance of each page."""
    from siteif.analytics.models import Summary

    here = f"/admin/sites/{site.pk}"
    visitor = site.profiles.order_by("-pages_read").first().pk
    page = site.pages.filter(total__isnull=False).order_by("-total__visits").first().pk
    commonest = Summary.objects.get(site=site).labels[0]
    return {
        "Sites": "/admin/",
        "Overview": f"{here}/",
        "Overview, all time": f"{here}/?period=all",
        "Visitors": f"{here}/visitors/",
        "Visitors, last page": f"{here}/visitors/?page=1000000",
        "Visitors with the commonest interest": f"{here}/visitors/?interest={quote(commonest)}",
        "Visitors, searched for one letter": f"{here}/visitors/?q=c",
        "Visitors, searched for a word's start": f"{here}/visitors/?q={quote(commonest[:4])}",
        "The longest history": f"{here}/visitors/{visitor}/",
        "Erase a visitor": f"{here}/visitors/{visitor}/erase/",
        "Pages": f"{here}/pages/",
        "Pages, searched": f"{here}/pages/?q=e",
        "A page": f"{here}/pages/{page}/",
        "Preview": f"{here}/preview/",
        "Rules": f"{here}/rules/",
        "Content gaps": f"{here}/gaps/",
        "Is it helping?": f"{here}/helping/",
        "Set-up": f"{here}/setup/",
        "Settings": f"/admin/catalog/site/{site.pk}/change/",
        "Delete a site": f"/admin/catalog/site/{site.pk}/delete/",
        "Accounts": "/admin/auth/user/",
        "Audit log": "/admin/audit/",
    }


def seconds_to_update(site) -> float:
    from siteif.analytics.summary import summarise_if_due
    from siteif.tracking.models import Visit

    # Numbered here, because the copies have ids that PostgreSQL's sequence has not reached.
    first = site.visits.latest("id").id + 1
    new = Visit.objects.bulk_create(
        Visit(id=number, site=site, token=-number, page=0, time=time.time())
        for number in range(first, first + 100)
    )
    started = time.perf_counter()
    summarise_if_due(site)
    seconds = time.perf_counter() - started
    site.visits.filter(id__in=[visit.id for visit in new]).delete()
    return seconds


def measure(site) -> dict[str, str]:
    from django.db import connection

    from siteif.analytics.summary import summarise

    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum soon would
    started = time.perf_counter()
    summarise(site)
    results = {"Counting all totals": f"{time.perf_counter() - started:.1f} s"}
    results["Updating them after 100 visits"] = f"{1000 * seconds_to_update(site):.0f} ms"
    client = logged_in_client()
    return results | {name: timed(client, address) for name, address in addresses(site).items()}


def logged_in_client():
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(headers={"host": "127.0.0.1"})
    client.force_login(User.objects.get_or_create(username="admin", is_staff=True, is_superuser=True)[0])
    return client


def timed(client, address: str) -> str:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    times = []
    for _ in range(REPEATS):
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            response = client.get(address)
            times.append(1000 * (time.perf_counter() - started))
        assert response.status_code == 200, (address, response.status_code)
    return f"{statistics.median(times):.0f} ms ({max(times):.0f}), {len(queries)} queries"


def start_django(home: str) -> None:
    os.environ |= {"SITEIF_HOME": home, "DJANGO_SETTINGS_MODULE": "siteif.settings"}
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the service
    import django

    django.setup()
    from siteif.core.command import migrate

    migrate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds pages.jsonl.gz and visits.csv")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as home:
        start_django(home)
        site = load(folder)
        visits, usual = site.visits.count(), measure(site)
        multiply(site)
        tenfold = measure(site)
        print(f"| Median of {REPEATS} (slowest) | {visits:,} visits | {site.visits.count():,} visits |")
        print("|---|---|---|")
        for name in usual:
            print(f"| {name} | {usual[name]} | {tenfold[name]} |")


if __name__ == "__main__":
    main()
