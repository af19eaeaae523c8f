"""What a blend learns from: the page that was read next, beside the candidates that were not."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from agents.ragged import Ints
from agents.ranking.blend import Blend, Weights
from agents.ranking.candidates import INPUTS

STRONG_RIVALS = 27
SAMPLED_RIVALS = 12
WIDTH = 1 + STRONG_RIVALS + SAMPLED_RIVALS


@dataclass
class Examples:
    """In time order. The answer is the first of each example's candidates."""

    inputs: NDArray[np.float16]  # (examples, WIDTH, inputs)
    counts: Weights  # (examples, WIDTH): how many candidates each one stands for; 0 for padding
    places: Ints  # in the log

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(self.inputs[chosen], self.counts[chosen], self.places[chosen])

    def scores(self, blend: Blend) -> Weights:
        inputs = self.inputs.reshape(-1, len(INPUTS)).astype(np.float32)
        return blend.scores(inputs.T).reshape(-1, WIDTH)

    def gains(self, blend: Blend) -> Weights:
        """Each answer's discounted gain, as in nDCG, with its rank estimated from the sample."""
        scores = self.scores(blend)
        ranks = ((scores >= scores[:, :1]) * self.counts).sum(axis=1)
        return 1 / np.log2(ranks + 1)


class Collector:
    def __init__(self, room: int) -> None:
        inputs = np.zeros((room, WIDTH, len(INPUTS)), np.float16)
        self._all = Examples(inputs, np.zeros((room, WIDTH), np.float32), np.zeros(room, np.int64))
        self._size = 0

    def add(self, place: int, answer: int, rows: Ints, inputs: Weights) -> None:
        """Keep the strongest rivals and a sample of the rest, weighted up to the number it stands for.

        An answer that no signal nominated could not have been ranked, and teaches nothing.
        """
        order = np.argsort(-Blend.default().scores(inputs))
        is_answer = rows[order] == answer
        if not is_answer.any() or len(rows) < 2:
            return
        strong, rest = np.split(order[~is_answer], [STRONG_RIVALS])
        sampled = np.random.default_rng(place).permutation(rest)[:SAMPLED_RIVALS]
        kept = np.concatenate([order[is_answer], strong, sampled])
        self._all.inputs[self._size, : len(kept)] = inputs[:, kept].T
        self._all.counts[self._size, : len(kept)] = 1
        self._all.counts[self._size, 1 + STRONG_RIVALS : len(kept)] = len(rest) / max(len(sampled), 1)
        self._all.places[self._size] = place
        self._size += 1

    @property
    def examples(self) -> Examples:
        return self._all[: self._size]
