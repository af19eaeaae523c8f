"""A visitor's history: the small summary of their visits from which their net is built.

For each page it keeps the latest visit and the longest reading time. Both are maxima, so merging
visits in any order, or twice, gives the same history, and a reloaded page counts once.
"""

import struct
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from agents.keys import NO_PAGE
from agents.wup.choices import Choices
from agents.wup.sittings import same_sitting

RECENT_PAGES = 100

# Reading time to weight, linear in between: a bounce counts for little, a long read for half as much again.
ENGAGEMENT_SECONDS = np.array([3.0, 10.0, 30.0, 180.0])
ENGAGEMENT_WEIGHTS = np.array([0.1, 0.5, 1.0, 1.5])
UNKNOWN_SECONDS = -1
LONGEST_SECONDS = np.iinfo(np.int16).max

FORMAT_VERSION = 1
CHECKSUM = struct.Struct("<I")
HEADER = struct.Struct("<HHHxxxxxxII")  # version; recent, incoherent and read pages; bytes of choices


class DamagedProfile(ValueError):
    """Stored bytes that are not a history. The visits can rebuild it."""


class Seen(NamedTuple):
    page: int
    time: float
    seconds: float | None = None


def among(keys: NDArray[np.int64], chosen: Collection[int]) -> NDArray[np.bool_]:
    """`np.isin` for the few keys of one request, where a set is many times quicker."""
    if not chosen:
        return np.zeros(len(keys), np.bool_)
    return np.array([key in chosen for key in keys.tolist()], np.bool_)


@dataclass(frozen=True, eq=False)
class History:
    # The latest RECENT_PAGES distinct pages, oldest first, and when each was last visited.
    pages: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    times: NDArray[np.float64] = field(default_factory=lambda: np.empty(0, np.float64))
    # Every page read, sorted by key, and the longest time spent on each.
    read: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    longest: NDArray[np.int16] = field(default_factory=lambda: np.empty(0, np.int16))
    # The coherence pass's verdicts, as (page, time of its visit): reading a page again lifts its verdict.
    incoherent: frozenset[tuple[int, float]] = frozenset()
    choices: Choices = field(default_factory=Choices)

    @classmethod
    def of_one(cls, page: int, time: float) -> Self:
        pages = np.array([page], np.int64)
        return cls(pages, np.array([time], np.float64), pages, np.array([UNKNOWN_SECONDS], np.int16))

    def __len__(self) -> int:
        return len(self.pages)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, History) and self.to_bytes() == other.to_bytes()

    def merged(self, visits: Iterable[Seen]) -> Self:
        if not (visits := list(visits)):
            return self
        latest = dict(zip(self.pages.tolist(), self.times.tolist(), strict=True))
        longest: dict[int, int] = {}
        for page, time, seconds in visits:
            latest[page] = max(time, latest.get(page, time))
            longest[page] = max(_whole_seconds(seconds), longest.get(page, UNKNOWN_SECONDS))
        pages = np.fromiter(latest, np.int64, len(latest))
        times = np.fromiter(latest.values(), np.float64, len(latest))
        recent = np.lexsort((pages, times))[-RECENT_PAGES:]
        return type(self)(
            pages[recent], times[recent], *self._read_with(longest), self.incoherent, self.choices
        )

    def _read_with(self, longest: dict[int, int]) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
        keys = np.array(sorted(longest), np.int64)
        seconds = np.array([longest[key] for key in keys.tolist()], np.int16)
        if not len(self.read):
            return keys, seconds
        new = keys[~self.has_read_each(keys)]
        places = self.read.searchsorted(new) + np.arange(len(new))
        old = np.ones(len(self.read) + len(new), np.bool_)
        old[places] = False
        read, best = np.empty(len(old), np.int64), np.full(len(old), UNKNOWN_SECONDS, np.int16)
        read[old], read[places], best[old] = self.read, new, self.longest
        visited = read.searchsorted(keys)
        best[visited] = np.maximum(best[visited], seconds)
        return read, best

    def with_choices(self, choices: Choices) -> Self:
        return replace(self, choices=choices)

    def with_incoherent(self, incoherent: NDArray[np.bool_]) -> Self:
        """This history with new verdicts, one for each of `pages`."""
        verdicts = zip(self.pages[incoherent].tolist(), self.times[incoherent].tolist(), strict=True)
        return replace(self, incoherent=frozenset(verdicts))

    @cached_property
    def seconds(self) -> NDArray[np.int16]:
        """The longest reading time of each of `pages`, or UNKNOWN_SECONDS."""
        return self.longest[self.read.searchsorted(self.pages)]

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """How much each of `pages` counts, before decay. An unknown reading time counts as a normal one."""
        engaged = np.interp(self.seconds, ENGAGEMENT_SECONDS, ENGAGEMENT_WEIGHTS)
        return np.where(self.seconds == UNKNOWN_SECONDS, 1.0, engaged)

    @cached_property
    def set_aside(self) -> NDArray[np.bool_]:
        """Which of `pages` teach nothing: the incoherent ones, and those marked "not interested"."""
        aside = among(self.pages, self.choices.not_interested)
        if self.incoherent:
            aside |= self.judged(self.incoherent) & ~among(self.pages, self.choices.restored)
        return aside

    def judged(self, verdicts: frozenset[tuple[int, float]]) -> NDArray[np.bool_]:
        """Which of `pages` have one of these verdicts on their latest visit."""
        visits = zip(self.pages.tolist(), self.times.tolist(), strict=True)
        return np.array([visit in verdicts for visit in visits], np.bool_)

    def has_read(self, page: int) -> bool:
        return bool(self.has_read_each(np.array([page], np.int64))[0])

    def has_read_each(self, pages: NDArray[np.int64]) -> NDArray[np.bool_]:
        if not len(self.read):
            return np.zeros(len(pages), np.bool_)
        return self.read.take(self.read.searchsorted(pages), mode="clip") == pages

    def previous_page(self, time: float) -> int:
        """The page read last at `time`, if that was in the same sitting."""
        last = int(self.times.searchsorted(time, side="right")) - 1
        if last < 0 or not same_sitting(self.times[last], time):
            return NO_PAGE
        return int(self.pages[last])

    def to_bytes(self) -> bytes:
        verdicts = sorted(self.incoherent)
        choices = orjson.dumps(self.choices.to_json())
        body = b"".join(
            [
                HEADER.pack(FORMAT_VERSION, len(self.pages), len(verdicts), len(self.read), len(choices)),
                self.pages.astype("<i8").tobytes(),
                self.times.astype("<f8").tobytes(),
                *(struct.pack("<qd", *verdict) for verdict in verdicts),
                self.read.astype("<i8", copy=False).tobytes(),
                self.longest.astype("<i2", copy=False).tobytes(),
                choices,
            ]
        )
        return CHECKSUM.pack(zlib.crc32(body)) + body

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        if not isinstance(data, bytes | memoryview):  # SQLite lets any column hold anything
            raise DamagedProfile("The stored history is not binary.")
        body = memoryview(data)[CHECKSUM.size :]
        if len(body) < HEADER.size or CHECKSUM.unpack_from(data)[0] != zlib.crc32(body):
            raise DamagedProfile("The stored history does not match its checksum.")
        version, recent, verdicts, read, choices = HEADER.unpack_from(body)
        if version != FORMAT_VERSION:
            raise DamagedProfile(f"The stored history has format {version}, not {FORMAT_VERSION}.")
        parts, start = [], HEADER.size
        for size in (8 * recent, 8 * recent, 16 * verdicts, 8 * read, 2 * read, choices):
            parts.append(body[start : start + size])
            start += size
        return cls(
            np.frombuffer(parts[0], "<i8"),
            np.frombuffer(parts[1], "<f8"),
            np.frombuffer(parts[3], "<i8"),
            np.frombuffer(parts[4], "<i2"),
            frozenset(struct.iter_unpack("<qd", parts[2])),
            Choices.from_json(orjson.loads(parts[5])),
        )


def _whole_seconds(seconds: float | None) -> int:
    # NaN, which logs use for an unknown time, fails the comparison too.
    return int(min(seconds, LONGEST_SECONDS)) if seconds is not None and seconds >= 0 else UNKNOWN_SECONDS
