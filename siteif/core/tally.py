"""Counts recent requests per address, in memory alone and without holding the address."""

import mmap
import secrets
import time
from hashlib import blake2b

SLOTS = 1 << 18


class Tally:
    """A fixed table of (tag, count) slots, shared with every process forked after it was made.

    Collisions and races can only undercount, so nobody is refused for another's requests.
    """

    def __init__(self, window_seconds: int) -> None:
        self._window_seconds = window_seconds
        self._hash = blake2b(digest_size=8, key=secrets.token_bytes(16))
        self._slots = memoryview(mmap.mmap(-1, SLOTS * 8)).cast("I")

    def add(self, name: str) -> int:
        """Counts one more for `name`, and returns its count in the present window."""
        at, tag = self._find(name, 0)
        count = self._slots[at + 1] + 1 if self._slots[at] == tag else 1
        self._slots[at], self._slots[at + 1] = tag, count
        return count

    def lately(self, name: str) -> int:
        """The count of `name` in the present window and the one before."""
        count = 0
        for windows_ago in (0, 1):
            at, tag = self._find(name, windows_ago)
            count += self._slots[at + 1] if self._slots[at] == tag else 0
        return count

    def _find(self, name: str, windows_ago: int) -> tuple[int, int]:
        window, hashed = int(time.time() // self._window_seconds) - windows_ago, self._hash.copy()
        hashed.update(f"{window} {name}".encode())
        tag, slot = divmod(int.from_bytes(hashed.digest()), 1 << 32)
        return slot % SLOTS * 2, tag
