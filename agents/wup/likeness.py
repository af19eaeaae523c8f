"""How alike the pages of one history are."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from agents.catalogue import Catalogue

FEW_PAGES = 10  # a handful of pages is no guide to what is usual on a site

_usual_meanings: WeakKeyDictionary[Catalogue, NDArray[np.float32]] = WeakKeyDictionary()


def meanings(catalogue: Catalogue, rows: NDArray[np.integer]) -> NDArray[np.float32]:
    """The pages' unit vectors, less what all pages of the site have in common."""
    if catalogue not in _usual_meanings:
        _usual_meanings[catalogue] = catalogue.vectors.sum(axis=0) / np.float32(len(catalogue) + FEW_PAGES)
    vectors = catalogue.vectors[rows]
    centred = (vectors - _usual_meanings[catalogue]) * vectors.any(axis=1, keepdims=True)
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)


def page_likeness(catalogue: Catalogue, rows: NDArray[np.integer]) -> NDArray[np.float32]:
    vectors = meanings(catalogue, rows)
    return vectors @ vectors.T
