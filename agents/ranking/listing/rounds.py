"""One round of candidates with their scores, by the blend or by a single method."""

from typing import NamedTuple

import numpy as np

from agents.arrays.ragged import Floats, Ints
from agents.ranking.blend.blend import Blend, Weights
from agents.ranking.blend.candidates import measure, nominate
from agents.ranking.context import Context
from agents.ranking.feedback.click_model import ClickModel
from agents.ranking.feedback.estimates import Estimates
from agents.ranking.listing.discovery import discovery_bonus
from agents.ranking.listing.interests import Interests
from agents.ranking.signals import SINGLE
from agents.ranking.signals.base import Mask, best

SPARE = 20


class Round(NamedTuple):
    """`inputs` is None unless the blend has just scored them."""

    rows: Ints
    scores: Floats
    inputs: Weights | None = None

    def estimates(self, context: Context, clicks: ClickModel) -> Estimates:
        if self.inputs is not None and clicks.applies_to(context):
            return clicks.estimate(context, self.rows, self.scores, self.inputs)
        return Estimates(self.rows, self.scores, np.zeros(len(self.rows)))


def blended_round(context: Context, blend: Blend, clicks: ClickModel, allowed: Mask) -> Round:
    nominees = context.signal(Interests).nominees(allowed)
    if clicks.applies_to(context):
        nominees.append(clicks.nominees(context))
    rows = nominate(context, allowed, *nominees)
    inputs = measure(context, rows)
    return Round(rows, blend.scores(inputs) + discovery_bonus(context, blend, rows, inputs), inputs)


def single_round(context: Context, method: str, allowed: Mask) -> Round:
    """One signal's choice. Ties, and pages on which it has no opinion, go by readers."""
    scores, count = context.signal(SINGLE[method]).scores(), context.request.limit + SPARE
    rows = best(scores, allowed, count)
    if not len(rows):
        rows = best(context.readers + 1, allowed, count)
    rows = rows[np.argsort(-context.readers[rows], kind="stable")]
    return Round(rows, np.maximum(scores[rows], 0))
