"""The processes under a running service."""

import sys
from contextlib import suppress

import psutil
import pytest


def children(service, job=""):
    if job and sys.platform != "linux":
        pytest.skip("needs Linux, where each process bears its job's name")
    found = []
    for child in psutil.Process(service.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if is_alive(child) and (not job or child.name() == f"siteif-{job}"):
                found.append(child)
    return found


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
