"""Rows a second of `siteif import visits`, from start-up to exit, into a new installation.

python benchmarks/import_visits.py DATA/wiki/visits.csv [--copies 10]

Set DATABASE_URL to an empty database to measure PostgreSQL.
"""

import argparse
import csv
import json
import os
import resource
import secrets
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:{0}.0) Gecko/20100101 Firefox/{0}.0"
SPAN_SECONDS = 300 * 86400  # within the default retention time, so that every row is stored


def siteif(*arguments: str) -> str:
    command = [sys.executable, "-c", "from siteif.cli import main; main()", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def squeezed_visits(path: Path, copies: int) -> list[tuple[int, str, datetime]]:
    """(visitor number, URL, time), with each copy of the log made by other visitors."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = [
            (row["visitor"], row["url"], datetime.fromisoformat(row["time"])) for row in csv.DictReader(file)
        ]
    start = rows[0][2]
    scale = min(1, SPAN_SECONDS / (rows[-1][2] - start).total_seconds())
    numbers: dict[tuple[str, int], int] = {}
    return [
        (
            numbers.setdefault((name, copy), len(numbers)),
            url,
            (start + (when - start) * scale).replace(microsecond=0),
        )
        for name, url, when in rows
        for copy in range(copies)
    ]


def csv_line(visitor: int, url: str, when: datetime) -> str:
    return f'v{visitor},"{url}",{when.isoformat()}\n'


def json_line(visitor: int, url: str, when: datetime) -> str:
    return json.dumps({"visitor": f"v{visitor}", "url": url, "time": when.isoformat()}) + "\n"


def log_line(visitor: int, url: str, when: datetime) -> str:
    client, agent = f"2001:db8::{visitor >> 16:x}:{visitor & 65535:x}", BROWSER.format(60 + visitor % 80)
    return f'{client} - - [{when:%d/%b/%Y:%H:%M:%S %z}] "GET {url} HTTP/1.1" 200 512 "-" "{agent}"\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("visits", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    visits = squeezed_visits(options.visits, options.copies)
    formats = {
        "CSV": ("visitor,url,time\n", csv_line),
        "JSON lines": ("", json_line),
        "Access log": ("", log_line),
    }
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SITEIF_HOME"] = f"{folder}/home"
        path = Path(folder, "visits")
        for name, (header, line) in formats.items():
            path.write_text(header + "".join(line(*visit) for visit in visits), encoding="utf-8")
            origin = f"https://{secrets.token_hex(4)}.invalid"
            key = json.loads(siteif("site", "add", origin, "--no-crawl", "--json"))["key"]
            started = time.perf_counter()
            report = siteif("import", "visits", key, str(path), "--end-now")
            rate = len(visits) / (time.perf_counter() - started)
            print(f"{name:11}{rate:8,.0f} rows/s   {report.splitlines()[0]}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
