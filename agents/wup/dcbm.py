"""Dynamic Coherence-Based Modeling (Saia, Boratto and Carta, KDIR 2014), as published.

The paper's Equation 9 subtracts alpha and its Algorithm 1 adds it: we follow the equation. Algorithm 1
also never gets past a least coherent item that is too recent to remove: we skip that item and go on.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.lexicon.lexicon import open_lexicon
from agents.lexicon.similarity import wu_palmer

PARTS_OF_SPEECH = ("-n", "-v")  # the two that WordNet arranges by is-a
REMOVAL_AREA = 0.9  # r, as in the paper's experiments


def global_similarity(items: Sequence[Sequence[str]]) -> NDArray[np.float64]:
    """GS of each item (its concept ids) with the merged synsets of the others; NaN if it has no pair.

    Equation 4       sim(x, y) = 2A / (B + C + 2A), after Wu and Palmer
    Equations 10-11  Z = the pairs (x in X, y in Y) that have the same part of speech
    Equation 12      sim(X, Y) = sum over Z of sim(x, y) / |Z|
    """
    totals, pairs = np.zeros(len(items)), np.zeros(len(items))
    for suffix in PARTS_OF_SPEECH:
        members = [_synsets(item, suffix) for item in items]
        synsets, holders = np.unique(np.concatenate([np.empty(0, np.intp), *members]), return_counts=True)
        if not len(synsets):
            continue
        similarity = wu_palmer(synsets, synsets)
        with_all = similarity.sum(axis=1, dtype=np.float64)
        for item, member in enumerate(members):
            own = synsets.searchsorted(member)
            only_here = own[holders[own] == 1]  # all that the rest of the profile lacks
            totals[item] += with_all[own].sum() - similarity[np.ix_(own, only_here)].sum(dtype=np.float64)
            pairs[item] += len(own) * (len(synsets) - len(only_here))
    return np.divide(totals, pairs, out=np.full(len(items), np.nan), where=pairs > 0)


def _synsets(item: Sequence[str], suffix: str) -> NDArray[np.integer]:
    rows = open_lexicon().rows([concept for concept in item if concept.endswith(suffix)])
    return np.unique(rows[rows >= 0])


def minimum_global_coherence(similarities: NDArray[np.float64]) -> tuple[int, float]:
    """The least coherent item and its GS. Equation 5: MGC = min over y of sim(y, Y without y)."""
    item = int(np.nanargmin(similarities))
    return item, float(similarities[item])


def tolerance(similarities: NDArray[np.float64], alpha: float) -> float:
    """Equations 8 and 9: an item is incoherent (rho = 1) if its GS is below mean(GS) - alpha."""
    return float(np.nanmean(similarities)) - alpha


def in_removal_area(items: int, r: float = REMOVAL_AREA) -> NDArray[np.bool_]:
    """Algorithm 1's `i < r * n`, with items numbered from 1, oldest first."""
    return np.arange(1, items + 1) < r * items


def dcbm(similarities: NDArray[np.float64], alpha: float, r: float = REMOVAL_AREA) -> NDArray[np.bool_]:
    """Algorithm 1: which items, given their GS oldest first, leave the profile.

    The paper takes out the MGC item again and again, but computes GS and its mean only once, so one
    comparison removes the same items.
    """
    return in_removal_area(len(similarities), r) & (similarities < tolerance(similarities, alpha))
