"""A place for little-read pages, which a blend learned from clicks would never show."""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.blend import Weights
from agents.ranking.candidates import INPUTS
from agents.ranking.case import Case

BONUS = 1.0
MATCH = INPUTS.index("net_nodes_relative")


def discovery_bonus(case: Case, rows: Ints, inputs: Weights) -> Floats:
    little_read = case.readers[rows] + 1 <= case.usual_readers / 4
    return BONUS * little_read * np.sqrt(inputs[MATCH])
