"""The weighting that needs a whole site: what is on every page says little about any."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from agents.lexicon.lexicon import open_lexicon


def rarity(page_counts: NDArray[np.integer], pages: int) -> NDArray[np.float32]:
    """Inverse document frequency of concepts found on `page_counts` of a site's `pages`."""
    return np.log((pages + 1) / (np.maximum(page_counts, 1) - 0.5)).astype(np.float32)


def page_vectors(weights: csr_array, concept_ids: Sequence[str]) -> NDArray[np.float32]:
    """Unit vectors (pages, dimensions) from site-weighted concepts (pages, concepts)."""
    lexicon = open_lexicon()
    rows = lexicon.rows(concept_ids)
    known = np.flatnonzero(rows >= 0)
    vectors = weights[:, known] @ lexicon.vectors(rows[known])
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)).astype(np.float32)
