"""From scores to a list that a person wants: filtered first, then filled."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.blend import Blend, Weights
from agents.ranking.candidates import measure, nominate
from agents.ranking.case import Case
from agents.ranking.discovery import discovery_bonus
from agents.ranking.duplicates import distinct, varied
from agents.ranking.methods import BLEND
from agents.ranking.signals import SINGLE
from agents.ranking.signals.base import Mask, best
from agents.wup.muting import unwanted

ROUNDS = 4  # of candidates, on a site so repetitive that one round leaves the list short
SPARE = 20


class Round(NamedTuple):
    """Candidates and how they were judged. `inputs` is None for a single method."""

    rows: Ints
    scores: Floats
    inputs: Weights | None = None


@dataclass
class Listing:
    rows: list[int] = field(default_factory=list)
    pinned: int = 0  # how many of the first rows the owner pinned
    rounds: list[Round] = field(default_factory=list)


def compose(case: Case, method: str, blend: Blend) -> Listing:
    limit, listing = case.request.limit, Listing()
    current = [case.current] if case.current >= 0 else []
    # Someone who has just arrived on no article is shown the breadth of the site.
    stranger = method == BLEND and not current and len(case.request.history) <= 1 and not len(case.earlier)

    def take(rows: Ints, count: int) -> None:
        listing.rows += distinct(case.tables, current + listing.rows, _wanted(case, rows).tolist(), count)

    if len(pinned := case.content.pinned):
        take(pinned[case.unread[pinned]], (limit + 1) // 2)
        listing.pinned = len(listing.rows)
    for judged in _rounds(case, method, blend, listing.rows):
        listing.rounds.append(judged)
        ranked = judged.rows[np.argsort(-judged.scores, kind="stable")]
        take(varied(case.tables, ranked) if stranger else ranked, limit - len(listing.rows))
        if len(listing.rows) >= limit:
            break
    return listing


def _rounds(case: Case, method: str, blend: Blend, taken: list[int]) -> Iterator[Round]:
    """Unread pages first. Pages already read come only when those have run out."""
    for unread in (True, False):
        allowed = case.unread.copy() if unread else case.eligible & ~case.unread
        allowed[taken] = False
        for attempt in range(ROUNDS):
            if attempt == 1:
                # The visitor's choices emptied the first round, so apply them to the whole site.
                left = allowed.nonzero()[0]
                allowed[left[unwanted(case.request.history, case.catalogue, left)]] = False
            if not allowed.any():
                break
            judged = _blended(case, blend, allowed) if method == BLEND else _single(case, method, allowed)
            yield judged
            allowed[judged.rows] = False


def _blended(case: Case, blend: Blend, allowed: Mask) -> Round:
    rows = nominate(case, allowed)
    inputs = measure(case, rows)
    return Round(rows, blend.scores(inputs) + discovery_bonus(case, rows, inputs), inputs)


def _single(case: Case, method: str, allowed: Mask) -> Round:
    """One signal's choice. Ties, and pages on which it has no opinion, go by readers."""
    scores, count = case.signal(SINGLE[method]).scores(), case.request.limit + SPARE
    rows = best(scores, allowed, count)
    if not len(rows):
        rows = best(case.readers + 1, allowed, count)
    rows = rows[np.argsort(-case.readers[rows], kind="stable")]
    return Round(rows, np.maximum(scores[rows], 0))


def _wanted(case: Case, rows: Ints) -> Ints:
    choices = case.request.history.choices
    if not (choices.muted or choices.not_interested):
        return rows
    return rows[~unwanted(case.request.history, case.catalogue, rows)]
