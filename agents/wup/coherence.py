"""Finds the pages of a history that do not fit the rest, as after a borrowed laptop or a stray link.

The default keeps DCBM's outline (see `dcbm`), and changes its measure and its threshold. A page is
compared with its nearest pages only, so that a second interest supports itself, and the threshold follows
the spread of the profile's own scores.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.catalogue import Catalogue
from agents.wup import dcbm
from agents.wup.history import History, among
from agents.wup.likeness import page_likeness
from agents.wup.net import live_rows

FEWEST_PAGES = 8
NEIGHBOURS = 3


@dataclass(frozen=True)
class Policy:
    measure: str = "nearest"  # or "wu-palmer", or "off"
    alpha: float = 0.015  # for "wu-palmer"
    r: float = dcbm.REMOVAL_AREA


@dataclass(frozen=True)
class Coherence:
    """Each array has one value for each page of the history."""

    scores: NDArray[np.float64]  # NaN for a page that was not compared
    threshold: float | None
    protected: NDArray[np.bool_]
    incoherent: NDArray[np.bool_]


def assess(history: History, catalogue: Catalogue, policy: Policy) -> Coherence:
    """Judges every page afresh, so one that was set aside comes back when later reading supports it."""
    rows = live_rows(history, catalogue)
    compared = np.flatnonzero((rows >= 0) & ~among(history.pages, history.choices.not_interested))
    scores, threshold = np.full(len(history), np.nan), None
    protected = np.ones(len(history), np.bool_)
    if policy.measure != "off" and len(compared) >= FEWEST_PAGES:
        if policy.measure == "wu-palmer":
            scores[compared] = dcbm.global_similarity(leading_concepts(catalogue, rows[compared]))
            threshold = dcbm.tolerance(scores, policy.alpha) if np.isfinite(scores).any() else None
        else:
            scores[compared] = nearest_support(catalogue, rows[compared])
            threshold = 0.5 * float(np.nanmedian(scores))
        protected[compared] = ~dcbm.in_removal_area(len(compared), policy.r)
    protected |= among(history.pages, history.choices.restored)
    return Coherence(scores, threshold, protected, ~protected & (scores < (threshold or 0)))


def leading_concepts(catalogue: Catalogue, rows: NDArray[np.int32]) -> list[list[str]]:
    leading = catalogue.top_concepts[rows].tolist()
    return [[catalogue.concept_ids[column] for column in page if column >= 0] for page in leading]


def nearest_support(catalogue: Catalogue, rows: NDArray[np.int32]) -> NDArray[np.float64]:
    likeness = page_likeness(catalogue, rows)
    np.fill_diagonal(likeness, -np.inf)
    return np.sort(likeness, axis=1)[:, -NEIGHBOURS:].mean(axis=1, dtype=np.float64)
