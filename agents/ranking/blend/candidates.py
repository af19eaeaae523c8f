"""The pages that the blend looks at for one request, and their features."""

import math

import numpy as np
from numpy.typing import NDArray

from agents.arrays.ragged import Ints
from agents.ranking.context import Context
from agents.ranking.signals import BLENDED, FEATURES
from agents.ranking.signals.base import Mask, best
from agents.ranking.signals.freshness import OLD
from agents.ranking.tables.counters import HALF_LIVES
from agents.ranking.tables.log import DAY, HOUR
from agents.ranking.tuning import NOMINEES, SMALL_SITE

# These are the same for every candidate. They let a learned blend trust each signal when it should.
SITUATION = (
    "on_page",
    "pages_read",
    "sitting_length",
    "links_followed",
    "links_here",
    "time_away",
    "page_age",
    "page_trend",
)
INPUTS = [*FEATURES, *SITUATION]


def nominate(context: Context, allowed: Mask, *also: Ints) -> Ints:
    """The allowed pages that the signals propose, and those of `also`, ascending."""
    if np.count_nonzero(allowed) <= SMALL_SITE:
        return allowed.nonzero()[0]
    chosen = np.zeros(context.size, bool)
    nominees = [rows for kind in BLENDED for rows in context.signal(kind).nominees(allowed)]
    chosen[np.concatenate(nominees)] = True
    chosen &= allowed
    if np.count_nonzero(chosen) < 3 * NOMINEES:
        chosen[best(context.content.pagerank, allowed, 3 * NOMINEES)] = True
    for rows in also:
        chosen[rows] = allowed[rows]
    return chosen.nonzero()[0]


def measure(context: Context, rows: Ints) -> NDArray[np.float32]:
    """(INPUTS, rows). `rows` may not be empty."""
    inputs = np.empty((len(INPUTS), len(rows)), np.float32)
    inputs[: len(FEATURES)] = [values for kind in BLENDED for values in context.signal(kind).measure(rows)]
    inputs[len(FEATURES) :] = np.array(_situation(context))[:, None]
    return inputs


def _situation(context: Context) -> list[float]:
    on_page, steps = context.current >= 0, len(context.sitting)
    away = 0 if context.last_sitting is None else (context.now - context.last_sitting) / HOUR
    counts = (
        len(context.earlier),
        steps,
        context.reached_by_link[:steps].cumprod().sum() if on_page and steps else 0,
        on_page * context.content.link_counts[context.current],
        away,
        on_page * np.fmin(abs(context.now - context.catalog.published[context.current]), OLD) / HOUR,
        on_page * context.counters.trends(np.array([context.current]), context.now)[HALF_LIVES == DAY][0, 0],
    )
    return [on_page, *map(math.log1p, counts)]
