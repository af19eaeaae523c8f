"""Finds rows by 64-bit key, in two sorted arrays."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from agents.arrays.ragged import Ints
from agents.keys import page_key


@dataclass(frozen=True, eq=False, repr=False)
class KeyIndex:
    keys: NDArray[np.int64]  # ascending, and ending with one above all others
    rows: NDArray[np.int32]

    @classmethod
    def of(cls, keys: ArrayLike, rows: ArrayLike) -> Self:
        """Of a repeated key, the first counts."""
        distinct, first = np.unique(np.append(np.asarray(keys, np.int64), 2**63 - 1), return_index=True)
        return cls(distinct, np.append(rows, [-1]).astype(np.int32)[first])

    def __len__(self) -> int:
        return len(self.keys) - 1

    def with_new(self, keys: Ints, rows: Ints) -> Self:
        order = keys.argsort()
        places = self.keys.searchsorted(keys[order])
        return type(self)(
            np.insert(self.keys, places, keys[order]), np.insert(self.rows, places, rows[order])
        )

    def rows_of(self, keys: ArrayLike) -> NDArray[np.int32]:
        """The row of each key, or -1."""
        wanted = np.asarray(keys, np.int64)
        places = self.keys.searchsorted(wanted)
        return np.where(self.keys[places] == wanted, self.rows[places], -1)

    def row_of(self, key: int) -> int:
        keys = self.keys.data
        place = bisect_left(keys, key)
        return self.rows.item(place) if keys[place] == key else -1

    def get(self, name: str) -> int | None:
        """The row under the key of a name."""
        return None if (row := self.row_of(page_key(name))) < 0 else row
