"""Rows of unequal length in flat arrays, read without the per-call cost of SciPy's indexing."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from agents.arrays.mapped import extended

Ints = NDArray[np.integer[Any]]
Floats = NDArray[Any]  # not np.floating, as NumPy's stubs take a weighted bincount for integers


@dataclass(frozen=True, slots=True)
class Ragged:
    """Row r holds `items[starts[r]:starts[r + 1]]`, each with its value. Rows past the end are empty.

    Once rows have been replaced, that is so only of `packed()`.
    """

    starts: Ints
    items: Ints
    values: Floats
    # Empty until rows are replaced, and then each row's place in `starts`.
    moved: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))

    @classmethod
    def unweighted(cls, starts: Ints, items: Ints) -> Self:
        return cls(starts, items, np.broadcast_to(np.float32(1), len(items)))

    @classmethod
    def of(cls, matrix: csr_array) -> Self:
        items = matrix.indices.astype(np.int32, copy=False)
        return cls(matrix.indptr.astype(np.int64), items, matrix.data.astype(np.float32, copy=False))

    @classmethod
    def from_lengths(cls, lengths: Ints, items: Ints, values: Floats) -> Self:
        return cls(np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64), items, values)

    @classmethod
    def grouped(cls, rows: Ints, items: Ints, values: Floats, size: int) -> Self:
        """From one (row, item, value) for each entry. A row keeps its entries in the order given."""
        order = np.argsort(rows, kind="stable")
        lengths = np.bincount(rows, minlength=size)
        return cls.from_lengths(lengths, items[order].astype(np.int32), values[order].astype(np.float32))

    @classmethod
    def stacked(cls, parts: Iterable[Self]) -> Self:
        columns = zip(
            *((part.lengths(), part.items, part.values) for part in map(cls.packed, parts)), strict=True
        )
        return cls.from_lengths(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.moved) or len(self.starts) - 1

    def lengths(self) -> Ints:
        return np.diff(self.starts)[self.moved] if len(self.moved) else np.diff(self.starts)

    def packed(self) -> Self:
        if not len(self.moved):
            return self
        positions, lengths = self.positions(np.arange(len(self)))
        return self.from_lengths(lengths, self.items[positions], self.values[positions])

    def halved(self) -> Self:
        """With values kept to three digits, in half the memory. They are read as float32 again."""
        return replace(self, values=self.values.astype(np.float16))

    def owners(self) -> Ints:
        """The row of every item of `packed()`."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths())

    def matrix(self, columns: int) -> csr_array:
        rows = self.packed()
        return csr_array(
            (_widened(rows.values), rows.items, rows.starts.astype(np.int32)), shape=(len(rows), columns)
        )

    def row(self, row: int) -> tuple[Ints, Floats]:
        start = end = 0
        if 0 <= row < len(self):
            place = self.moved.item(row) if len(self.moved) else row
            start, end = self.starts.item(place), self.starts.item(place + 1)
        return self.items[start:end], _widened(self.values[start:end])

    def positions(self, rows: Ints, most: int | Ints | None = None) -> tuple[Ints, Ints]:
        """Where the first `most` items of each of `rows` lie, and how many each row gave."""
        if len(self.moved):
            rows = np.where((rows >= 0) & (rows < len(self)), self.moved.take(rows, mode="clip"), -1)
        starts = self.starts.take(rows, mode="clip")
        lengths = self.starts.take(rows + 1, mode="clip") - starts
        if most is not None:
            lengths = np.minimum(lengths, most)
        return _ranges(starts, lengths), lengths

    def members(self, rows: Ints) -> tuple[Ints, Ints]:
        """The items of `rows`, after each one's place in `rows`."""
        positions, lengths = self.positions(rows)
        return np.arange(len(rows)).repeat(lengths), self.items.take(positions)

    def gather(self, rows: Ints, weights: Floats, most: int | None = None) -> tuple[Ints, Floats]:
        """The items of `rows`, with their values scaled by their row's weight."""
        positions, lengths = self.positions(rows, most)
        return self.items.take(positions), self.values.take(positions) * weights.repeat(lengths)

    def total(self, rows: Ints, weights: Floats, size: int, most: int | None = None) -> Floats:
        """The weighted sum of `rows` as a dense vector."""
        items, values = self.gather(rows, weights, most) if len(rows) else (rows, weights)
        return np.bincount(items, values, size) if len(items) else np.zeros(size)

    def take(self, rows: Ints) -> Self:
        positions, lengths = self.positions(rows)
        return self.from_lengths(lengths, self.items[positions], _widened(self.values[positions]))

    def transposed(self, columns: int) -> Self:
        return self.of(self.matrix(columns).T.tocsr())

    def rows_holding(self, items: Ints) -> Ints:
        places = self.starts.searchsorted(np.flatnonzero(np.isin(self.items, items)), side="right") - 1
        return np.flatnonzero(np.isin(self.moved, places)) if len(self.moved) else np.unique(places)

    def with_rows(self, rows: Ints, new: Self) -> Self:
        """A copy with `rows` replaced or added. They go after all others, which so need not be copied."""
        if not len(rows):
            return self
        stored, new = len(self.starts) - 1, new.packed()
        # The place `stored` is an empty row, for any that `rows` skip.
        moved = np.full(max(len(self), int(rows.max()) + 1), stored)
        moved[: len(self)] = self.moved if len(self.moved) else np.arange(stored)
        moved[rows] = stored + 1 + np.arange(len(rows))
        starts = extended(self.starts, new.starts + len(self.items))
        copy = type(self)(starts, extended(self.items, new.items), extended(self.values, new.values), moved)
        mostly_new = len(new.items) >= len(self.items)
        mostly_unused = len(copy.items) > 2 * copy.lengths().sum()
        return copy.packed() if mostly_new or mostly_unused else copy

    def strongest(self, most: int | Ints) -> Self:
        """Each row's `most` largest values, largest first. No value may be negative."""
        # The bits of a non-negative float sort as the float does, so one integer sort orders everything.
        rows = self.packed()
        bits = np.ascontiguousarray(rows.values, np.float32).view(np.int32)
        order = np.argsort((rows.owners().astype(np.int64) << 32) - bits, kind="stable")
        positions, lengths = rows.positions(np.arange(len(rows)), most)
        kept = order[positions]
        return self.from_lengths(lengths, rows.items[kept], rows.values[kept])

    def padded(self, width: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The first `width` items of each row, padded with -1, and their values, padded with 0."""
        positions, lengths = self.positions(np.arange(len(self)), width)
        filled = np.arange(width) < lengths[:, None]
        items, values = np.full(filled.shape, -1, np.int32), np.zeros(filled.shape, np.float32)
        items[filled], values[filled] = self.items[positions], self.values[positions]
        return items, values


def spread(starts: Ints, lengths: Ints) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Every index of the ranges `start:start + length`, after the number of the range that it is in."""
    lengths = lengths.astype(np.intp)
    return np.arange(len(lengths)).repeat(lengths), _ranges(starts, lengths)


def _ranges(starts: Ints, lengths: Ints) -> NDArray[Any]:
    if len(starts) == 1:
        return np.arange(starts.item(), starts.item() + lengths.item())
    positions = (starts - np.add.accumulate(lengths) + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def _widened(values: Floats) -> Floats:
    return values.astype(np.float32) if values.dtype == np.float16 else values
