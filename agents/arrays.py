"""Helpers for state that is stored as named NumPy arrays and never pickled."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy.sparse import csr_array

Arrays = dict[str, NDArray[Any]]


def pack_json(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(orjson.dumps(value), np.uint8)


def unpack_json(packed: NDArray[np.uint8]) -> Any:
    return orjson.loads(packed.data)


def pack_sparse(name: str, matrix: csr_array) -> Arrays:
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    return prefixed(name, {**parts, "shape": np.array(matrix.shape)})


def unpack_sparse(name: str, arrays: Mapping[str, NDArray[Any]]) -> csr_array:
    parts = under(name, arrays)
    return csr_array((parts["data"], parts["indices"], parts["indptr"]), shape=tuple(parts["shape"].tolist()))


def prefixed(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    start = f"{prefix}."
    # A plain view shares a memory map's pages and is much quicker to index.
    return {name.removeprefix(start): np.asarray(arrays[name]) for name in arrays if name.startswith(start)}
