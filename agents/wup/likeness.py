"""How alike two pages of a site are.

A page's vector has two parts. One comes from which concepts go together on this site (latent semantic
analysis), and knows its names and jargon. The other is the lexicon's, and needs no other pages.
"""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from agents.catalogue import Catalogue

Vectors = NDArray[np.float32]

SAMPLE_PAGES = 4000  # more add cost and no accuracy
MOST_THEMES = 64
PAGES_A_THEME = 4
POWER_STEPS = 2
FLATTENING = 0.3  # a page's lesser concepts say nearly as much about its field as its leading ones
LEXICON_PART = 0.5
FEW_PAGES = 10  # a handful of pages is no guide to what is usual on a site


class Space:
    def __init__(self, catalogue: Catalogue) -> None:
        # Not the catalogue itself, which would then never leave the cache.
        self._concepts, self._lexical = catalogue.concepts, catalogue.vectors
        live = np.flatnonzero(~catalogue.gone)
        sample = live[
            np.argsort(catalogue.keys[live])[:SAMPLE_PAGES]
        ]  # keys are hashes: a steady random draw
        shared = np.bincount(self._concepts.take(sample).items, minlength=len(catalogue.concept_ids)) > 1
        self._places = (np.cumsum(shared) * shared).astype(np.int32)  # 0 for a concept of one page only
        self._width = int(shared.sum()) + 1

        pages = self._flattened(sample)
        self._themes = _leading_directions(pages, min(MOST_THEMES, len(sample) // PAGES_A_THEME))
        parts = _unit(pages @ self._themes), self._lexical[sample]
        self._usual = [part.sum(axis=0) / np.float32(len(sample) + FEW_PAGES) for part in parts]
        vectors = self.vectors(sample)
        self._covariance = vectors.T @ vectors / np.float32(max(len(sample), 1))

    def vectors(self, rows: NDArray[np.integer]) -> Vectors:
        """Unit vectors, less what all pages have in common. Zero for a page that we know nothing about."""
        thematic, lexical = (
            _unit(part - usual) * part.any(axis=1, keepdims=True)
            for part, usual in zip(
                (_unit(self._flattened(rows) @ self._themes), self._lexical[rows]), self._usual, strict=True
            )
        )
        return _unit(np.hstack([thematic, LEXICON_PART * lexical]))

    def overlap(self, rows: NDArray[np.integer]) -> Vectors:
        """Cosines (pages, pages) of the concepts themselves, which hold even in a site's most usual field."""
        pages = self._flattened(rows)
        used, places = np.unique(pages.indices, return_inverse=True)
        narrow = csr_array((pages.data, places, pages.indptr), shape=(len(rows), len(used)))
        return narrow @ narrow.toarray().T

    def chance(self, vectors: Vectors) -> NDArray[np.float32]:
        """The spread of each vector's cosine with pages taken at random: wider in a crowded field."""
        return np.sqrt(np.maximum(((vectors @ self._covariance) * vectors).sum(axis=1), 1e-6))

    def _flattened(self, rows: NDArray[np.integer]) -> csr_array:
        pages = self._concepts.take(rows)
        places = self._places[pages.items]
        values, owners = pages.values**FLATTENING * (places > 0), pages.owners()
        values /= np.sqrt(np.bincount(owners, values**2, len(rows)) + 1e-9)[owners]
        return csr_array((values, places, pages.starts.astype(np.int32)), shape=(len(rows), self._width))


_spaces: WeakKeyDictionary[Catalogue, Space] = WeakKeyDictionary()


def space_of(catalogue: Catalogue) -> Space:
    """Fitted on first use, which is never during a page view."""
    if catalogue not in _spaces:
        _spaces[catalogue] = Space(catalogue)
    return _spaces[catalogue]


def _leading_directions(pages: csr_array, count: int) -> Vectors:
    """An orthonormal basis (concepts, count) close to the leading singular vectors, by power iteration."""
    basis = np.random.default_rng(0).standard_normal((pages.shape[0], count), np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(pages @ (pages.T @ basis))[0]
    directions = pages.T @ basis
    strengths, turn = np.linalg.eigh(directions.T @ directions)
    real = strengths > 1e-3  # a repetitive site has fewer directions than were asked for
    return (directions @ (turn[:, real] / np.sqrt(strengths[real]))).astype(np.float32)


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)), 1e-6)
