"""Arrays mapped from files, and changed copies of them that take memory only for what changed."""

import mmap
import os
import weakref
from math import prod
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class _File:
    """An open file of our own, for as long as any view of it lives."""

    def __init__(self, file: IO[bytes]) -> None:
        self.number = os.dup(file.fileno())
        weakref.finalize(self, os.close, self.number)


class _PrivateView(mmap.mmap):
    """What is written to it never reaches the file: the kernel copies each memory page that is."""

    file: _File
    written_rows: NDArray[np.intp]


def mapped(file: IO[bytes], dtype: np.dtype, shape: tuple[int, ...]) -> NDArray[Any]:
    """A read-only array of the file's raw bytes. The file may then be closed."""
    table = _view(_File(file), dtype, shape, np.empty(0, np.intp))
    table.flags.writeable = False
    return table


def with_rows(table: NDArray[Any], rows: NDArray[np.integer], values: ArrayLike) -> NDArray[Any]:
    """A copy with `rows` replaced or added. Rows that this skips past the end are zero."""
    shape = (max(len(table), int(rows.max(initial=-1)) + 1), *table.shape[1:])
    view = table.base
    if isinstance(view, _PrivateView) and table.nbytes == len(view) and table.flags.c_contiguous:
        # The stable sort is the quick one where the parts are in order already.
        written = np.sort(np.concatenate([view.written_rows, rows]), kind="stable")
        copy = _view(view.file, table.dtype, shape, written[np.diff(written, prepend=-1) > 0])
        copy[view.written_rows] = table[view.written_rows]
    else:
        copy = np.zeros(shape, table.dtype)
        copy[: len(table)] = table
    copy[rows] = values
    return copy


def extended(table: NDArray[Any], more: NDArray[Any]) -> NDArray[Any]:
    return with_rows(table, np.arange(len(table), len(table) + len(more)), more)


def _view(file: _File, dtype: np.dtype, shape: tuple[int, ...], written: NDArray[np.intp]) -> NDArray[Any]:
    size = prod(shape) * dtype.itemsize
    if size > os.fstat(file.number).st_size:
        os.ftruncate(file.number, size)
    view = _PrivateView(file.number, size, access=mmap.ACCESS_COPY)
    view.file, view.written_rows = file, written
    return np.ndarray(shape, dtype, view)
