"""How good some pages are thought to be for one list, and how unsure that is."""

from typing import NamedTuple

import numpy as np

from agents.arrays.ragged import Floats, Ints

_random = np.random.default_rng()


class Estimates(NamedTuple):
    rows: Ints
    means: Floats
    deviations: Floats  # zero where there is nothing to find out

    def ordered(self, *, explore: bool) -> Ints:
        """`rows`, best first. To `explore` is Thompson sampling: they go by a draw from each estimate."""
        values = self.means
        if explore and self.deviations.any():
            values = values + self.deviations * _random.standard_normal(len(values))
        return self.rows[np.argsort(-values, kind="stable")]
