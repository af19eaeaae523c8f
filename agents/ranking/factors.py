"""Low-rank summaries of who reads what, and of what follows what. They reach pairs that no count has seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, diags_array

from agents.ragged import Ragged
from agents.ranking.log import ANONYMOUS
from agents.ranking.votes import Votes
from agents.wup.history import SESSION_GAP_SECONDS

RANK = 32
PASSES = 3
WINDOW = 5  # pages read later in a sitting that count as following
WINDOW_DECAY = 0.7
DAMPING = 5

Table = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Factors:
    """(pages + 1, RANK) each. The last row is zero, and stands for any page added since."""

    tastes: Table
    sources: Table
    targets: Table

    @classmethod
    def build(cls, profiles: Ragged, votes: Votes, pages: int) -> Self:
        reading = _normalised(profiles.matrix(pages + 1))
        directions, strengths = _leading_directions(reading)
        following = _normalised(_following(votes, pages + 1))
        targets, _ = _leading_directions(following)
        return cls(directions * strengths, following @ targets, targets)


def _following(votes: Votes, pages: int) -> csr_array:
    votes = votes[np.argsort(votes.visitors, kind="stable")]
    clicks = votes[(votes.visitors == ANONYMOUS) & (votes.previous >= 0)]
    parts = [(clicks.previous, clicks.pages, np.ones(len(clicks), np.float32))]
    for steps in range(1, WINDOW + 1):
        earlier, later = votes[:-steps], votes[steps:]
        close = (earlier.visitors == later.visitors) & (later.times - earlier.times <= SESSION_GAP_SECONDS)
        close &= later.visitors != ANONYMOUS
        weights = np.full(close.sum(), WINDOW_DECAY ** (steps - 1), np.float32)
        parts.append((earlier.pages[close], later.pages[close], weights))
    sources, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    return coo_array((weights, (sources, targets)), shape=(pages, pages)).tocsr()


def _normalised(counts: csr_array) -> csr_array:
    rows, columns = ((counts.sum(axis=axis) + DAMPING) ** -0.5 for axis in (1, 0))
    return (diags_array(rows) @ counts @ diags_array(columns)).astype(np.float32)


def _leading_directions(matrix: csr_array) -> tuple[Table, Table]:
    """Right singular vectors and their values, by subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], RANK), np.float32)
    for _ in range(PASSES):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    image = matrix @ basis
    squares, rotation = np.linalg.eigh(image.T @ image)
    # Directions that the matrix does not span are arbitrary.
    strengths = np.sqrt(squares * (squares > 1e-6))
    return basis @ rotation * (strengths > 0), strengths
