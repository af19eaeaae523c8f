"""Seconds from `siteif demo` to a full sidebar, on a first start and on a restart."""

import argparse
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import urllib3


def seconds_to_sidebar(program: str, home: str, arguments: list[str]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "demo", "--port", str(port), *arguments]
    environment = {"PATH": os.environ["PATH"], "SITEIF_HOME": home}
    started = time.monotonic()
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log) as demo,
    ):
        try:
            while not has_sidebar(f"http://127.0.0.1:{port}"):
                if demo.poll() is not None:
                    log.seek(0)
                    sys.exit(log.read().decode())
                time.sleep(0.05)
            return time.monotonic() - started
        finally:
            demo.terminate()


def has_sidebar(origin: str) -> bool:
    """Asks as a browser does: the front page, its script, then the visit."""
    try:
        front = urllib3.request("GET", origin, retries=False, timeout=60).data.decode()
    except urllib3.exceptions.HTTPError:
        return False
    script, key = re.findall(r'src="(\S+/s/(\w+)\.js)"', front)[0]
    urllib3.request("GET", script, timeout=60)
    answer = urllib3.request("POST", f"{origin}/api/v1/sites/{key}/visits", json={"url": origin}, timeout=60)
    return len(answer.json()["recommendations"]) == 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(Path(sys.executable).with_name("siteif")))
    parser.add_argument("--pages", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    arguments = ["--pages", str(options.pages.resolve())] if options.pages else []
    runs = []
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as home:
            runs.append([seconds_to_sidebar(options.program, home, arguments) for _ in range(2)])
    for name, seconds in zip(
        ("First start", "Restart on another port"), zip(*runs, strict=True), strict=True
    ):
        print(f"{name}: median {median(seconds):.1f} s, slowest {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
