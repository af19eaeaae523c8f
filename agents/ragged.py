"""Rows of unequal length in flat arrays, read without the per-call cost of SciPy's indexing."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.integer[Any]]
Floats = NDArray[Any]  # not np.floating, as NumPy's stubs take a weighted bincount for integers


@dataclass(frozen=True, slots=True)
class Ragged:
    """Row r holds `items[starts[r]:starts[r + 1]]`, each with its value. Rows past the end are empty."""

    starts: Ints
    items: Ints
    values: Floats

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

    def __len__(self) -> int:
        return len(self.starts) - 1

    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def owners(self) -> Ints:
        """The row of every item."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths())

    def matrix(self, columns: int) -> csr_array:
        return csr_array((self.values, self.items, self.starts.astype(np.int32)), shape=(len(self), columns))

    def row(self, row: int) -> tuple[Ints, Floats]:
        span = slice(*self.starts[row : row + 2].tolist()) if 0 <= row < len(self) else slice(0)
        return self.items[span], self.values[span]

    def positions(self, rows: Ints, most: int | Ints | None = None) -> tuple[Ints, Ints]:
        """Where the first `most` items of each of `rows` lie, and how many each row gave."""
        starts = self.starts.take(rows, mode="clip")
        lengths = self.starts.take(rows + 1, mode="clip") - starts
        if most is not None:
            lengths = np.minimum(lengths, most)
        positions = (starts - lengths.cumsum() + lengths).repeat(lengths)
        positions += np.arange(len(positions))
        return positions, lengths

    def gather(self, rows: Ints, weights: Floats, most: int | None = None) -> tuple[Ints, Floats]:
        """The items of `rows`, with their values scaled by their row's weight."""
        positions, lengths = self.positions(rows, most)
        return self.items.take(positions), self.values.take(positions) * weights.repeat(lengths)

    def total(self, rows: Ints, weights: Floats, size: int, most: int | None = None) -> Floats:
        """The weighted sum of `rows` as a dense vector."""
        items, values = self.gather(rows, weights, most)
        return np.bincount(items, values, size) if len(items) else np.zeros(size)

    def take(self, rows: Ints) -> Self:
        positions, lengths = self.positions(rows)
        return self.from_lengths(lengths, self.items[positions], self.values[positions])

    def transposed(self, columns: int) -> Self:
        return self.of(self.matrix(columns).T.tocsr())

    def joined(self, other: Self) -> Self:
        return type(self)(
            np.concatenate([self.starts, other.starts[1:] + self.starts[-1]]),
            np.concatenate([self.items, other.items]),
            np.concatenate([self.values, other.values]),
        )

    def strongest(self, most: int | Ints) -> Self:
        """Each row's `most` largest values, largest first. No value may be negative."""
        # The bits of a non-negative float sort as the float does, so one integer sort orders everything.
        bits = np.ascontiguousarray(self.values, np.float32).view(np.int32)
        order = np.argsort((self.owners().astype(np.int64) << 32) - bits, kind="stable")
        positions, lengths = self.positions(np.arange(len(self)), most)
        kept = order[positions]
        return self.from_lengths(lengths, self.items[kept], self.values[kept])

    def padded(self, width: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The first `width` items of each row, padded with -1, and their values, padded with 0."""
        positions, lengths = self.positions(np.arange(len(self)), width)
        filled = np.arange(width) < lengths[:, None]
        items, values = np.full(filled.shape, -1, np.int32), np.zeros(filled.shape, np.float32)
        items[filled], values[filled] = self.items[positions], self.values[positions]
        return items, values
