"""Page views against a real service, each figure beside a bare Django view that makes one insert.

Three quarters of the log are imported, and the rest is sent as page views, with their referrers and from an
address for each visitor. Under held load each view has its engagement request too. Set DATABASE_URL to an
empty PostgreSQL database to measure on that. A home that is given again is reused as it is.
"""

import argparse
import asyncio
import csv
import gc
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.load.client import Call, Results, send
from benchmarks.load.sites import ORIGIN, split_visits, write_pages
from benchmarks.load.traffic import engagement_of, page_views, with_engagement
from benchmarks.load.watching import Absorption, Editor, backlog, peak_megabytes, sampling, web_megabytes

BARE = "/api/v1/sites/bare/visits"
ONE_CLIENT_VIEWS = 3000
OTHER_REQUESTS = 300
EDIT_SECONDS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with pages.jsonl.gz and visits.csv")
    parser.add_argument("home", type=Path, help="the SITEIF_HOME to make or reuse")
    parser.add_argument("--pages", type=int, default=0, help="generate a site of this many pages")
    parser.add_argument("--rate", type=int, nargs="+", default=[1000], help="page views a second, in turn")
    parser.add_argument("--anonymous", type=float, default=0.8, help="their share that is not followed")
    parser.add_argument("--hold", type=int, default=120, help="seconds at each rate; 0 for one client only")
    parser.add_argument("--replay", action="store_true", help="with the weekly replay of the log running")
    options = parser.parse_args()
    os.environ.update(SITEIF_HOME=str(options.home), DJANGO_SETTINGS_MODULE="siteif.settings")
    site, rows = prepare(options.data, options.home, options.pages)
    site.evaluations.all().delete()
    site.blend.tried_at = time.time()  # or whether a refit runs would depend on the home's age
    site.blend.save()
    if not options.replay:
        site.evaluations.create(questions=0, scores={})
    # The generator's own pauses would count as the service's.
    gc.freeze()
    sys.setswitchinterval(0.0005)
    path = f"/api/v1/sites/{site.key}/visits"
    with service() as (port, process):
        asyncio.run(send(port, page_views(path, rows[::-1], 0.5), 50, 6))  # every web process loads the index
        time_one_client(port, path, rows)
        if not options.hold:
            return
        mixed = page_views(path, rows, options.anonymous)
        report(f"{options.rate[0]}/s", asyncio.run(send(port, map(bare, mixed), options.rate[0], 5)))
        for rate in options.rate:
            editor = Editor(options.home / "pages", port, site.key, site.secret)
            with sampling(editor.edit, every=EDIT_SECONDS):
                hold(port, process, mixed, rate, options.hold)
        half = min(options.rate) // 2
        with sampling(Absorption().look, every=0.05) as delays:
            report(f"{half}/s", asyncio.run(send(port, page_views(path, rows, 0), half, 15)))
        print(f"  from visit to stored net, p95: {np.percentile(np.concatenate(delays), 95):.2f} s")


def bare(view: Call) -> Call:
    return view._replace(kind="bare view", path=BARE)


def time_one_client(port: int, path: str, rows: list[list[str]]) -> None:
    strangers, followed = (list(islice(page_views(path, rows, share), ONE_CLIENT_VIEWS)) for share in (1, 0))
    # The log seldom takes one step twice within seconds, whereas a much-shared page has the same view often.
    crowd = (
        view._replace(kind="anonymous, 20 pages")
        for view in islice(page_views(path, rows[:20], 1), ONE_CLIENT_VIEWS)
    )
    profiles = (
        view._replace(kind="profile", path=path.replace("/visits", "/profile"))
        for view in followed[:OTHER_REQUESTS]
    )
    engagements = map(engagement_of, followed[:OTHER_REQUESTS])
    for calls in (map(bare, followed), followed, engagements, strangers, crowd, profiles):
        report("one client", asyncio.run(send(port, iter(calls))))


def hold(port: int, process: psutil.Process, views: Iterator[Call], rate: int, seconds: int) -> None:
    with sampling(lambda: (backlog(), web_megabytes(process)), every=min(2, seconds / 10)) as samples:
        held = asyncio.run(send(port, with_engagement(views), 2 * rate, seconds))
    report(f"{rate}/s", held)
    print(f"  lists shorter than five: {sum(results.short_lists for results in held.values())}")
    for name, values in zip(("backlog, visits", "largest web process, MB"), np.array(samples).T, strict=True):
        print(f"  {name}, median by fifths:", [int(np.median(part)) for part in np.array_split(values, 5)])
    print(f"  largest web process ever, MB: {peak_megabytes(process):.0f}")


def prepare(data: Path, home: Path, pages: int) -> tuple[Any, list[list[str]]]:
    import django

    django.setup()
    from siteif.catalog.sites import add_site
    from siteif.core.command import migrate

    migrate()
    site = add_site(ORIGIN, crawl=False)
    site.retention_days = 36500  # the whole log, however many years it spans
    site.save()
    past, future = split_visits(
        data / "visits.csv", write_pages(data / "pages.jsonl.gz", home / "pages", pages)
    )
    if not site.visits.exists():
        with (home / "visits.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["visitor", "url", "time"], *past])
        timed("import", "pages", site.key, str(home / "pages"))
        timed("import", "visits", site.key, str(home / "visits.csv"), "--end-now")
        timed("maintain")
    print(f"{site.pages.count():,} pages, {site.visits.count():,} visits stored")
    return site, future


def timed(*arguments: str) -> None:
    started = time.perf_counter()
    subprocess.run([sys.executable, "manage.py", *arguments], check=True, stdout=subprocess.DEVNULL)
    print(f"siteif {' '.join(arguments[:2])}: {time.perf_counter() - started:.1f} s")


@contextmanager
def service() -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [sys.executable, "-m", "benchmarks.load.service", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout and any("listening" in line for line in process.stdout)
            yield port, psutil.Process(process.pid)
        finally:
            process.send_signal(signal.SIGINT)


def report(name: str, by_kind: dict[str, Results]) -> None:
    for kind, results in sorted(by_kind.items()):
        median, p95, p99 = np.percentile(results.seconds, [50, 95, 99]) * 1000
        rate = len(results.seconds) / results.elapsed
        print(
            f"{f'{name}, {kind}':32} median {median:6.2f} ms  p95 {p95:6.2f} ms  p99 {p99:7.2f} ms  "
            f"{rate:5.0f}/s  {results.errors} errors",
            flush=True,
        )


if __name__ == "__main__":
    main()
