"""What a test needs from the machine."""

import os

import pytest


def require(found, what):
    """Returns `found`. If it is missing the test is skipped, or in CI fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found
