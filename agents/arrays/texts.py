"""Many short texts in two arrays. As Python strings they would take five times the memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from agents.arrays.mapped import extended, with_rows
from agents.arrays.ragged import Ints


@dataclass(frozen=True, eq=False, repr=False)
class Texts(Sequence[str]):
    spans: NDArray[np.uint32]  # (texts, 2): where each starts and ends in `encoded`
    encoded: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        parts = [text.encode() for text in texts]
        bounds = np.cumsum([0, *map(len, parts)], dtype=np.uint32)
        return cls(np.column_stack([bounds[:-1], bounds[1:]]), np.frombuffer(b"".join(parts), np.uint8))

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, row: int) -> str:  # type: ignore[override]
        start, end = self.spans.item(row, 0), self.spans.item(row, 1)
        return str(self.encoded.data[start:end], "utf-8") if start < end else ""

    def __iter__(self) -> Iterator[str]:
        encoded, bounds = self.encoded.data, iter(self.spans.ravel().data)
        return (str(encoded[start:end], "utf-8") for start, end in zip(bounds, bounds, strict=True))

    def with_rows(self, rows: Ints, new: Self) -> Self:
        spans = with_rows(self.spans, rows, new.spans + len(self.encoded))
        return type(self)(spans, extended(self.encoded, new.encoded))
