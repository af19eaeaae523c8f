"""The pages that the blend looks at for one request, and their features."""

import math

import numpy as np
from numpy.typing import NDArray

from agents.ragged import Ints
from agents.ranking.case import Case
from agents.ranking.pulse import DEPARTURES
from agents.ranking.signals import BLENDED, FEATURES
from agents.ranking.signals.base import Mask, best

SMALL_SITE = 100  # with no more pages than this left, all are candidates
FEWEST = 40

# These are the same for every candidate. They let a learned blend trust each signal when it should.
SITUATION = ("on_page", "pages_read", "sitting_length", "trail", "clicks_known", "links_here", "time_away")
INPUTS = [*FEATURES, *SITUATION]


def nominate(case: Case, allowed: Mask) -> Ints:
    if np.count_nonzero(allowed) <= SMALL_SITE:
        return allowed.nonzero()[0]
    chosen = np.zeros(case.size, bool)
    chosen[np.concatenate([rows for kind in BLENDED for rows in case.signal(kind).nominees(allowed)])] = True
    chosen &= allowed
    if np.count_nonzero(chosen) < FEWEST:
        chosen[best(case.content.standing, allowed, FEWEST)] = True
    return chosen.nonzero()[0]


def measure(case: Case, rows: Ints) -> NDArray[np.float32]:
    """(INPUTS, rows). `rows` may not be empty."""
    inputs = np.empty((len(INPUTS), len(rows)), np.float32)
    inputs[: len(FEATURES)] = [values for kind in BLENDED for values in case.signal(kind).measure(rows)]
    inputs[len(FEATURES) :] = np.array(_situation(case))[:, None]
    return inputs


def _situation(case: Case) -> list[float]:
    on_page = case.current >= 0
    away = 0 if case.last_sitting is None else (case.now - case.last_sitting) / 3600
    counts = (
        len(case.earlier),
        len(case.sitting),
        case.trail,
        on_page * case.pulse.counts[DEPARTURES, case.current],
        on_page * case.content.link_counts[case.current],
        away,
    )
    return [on_page, *map(math.log1p, counts)]
