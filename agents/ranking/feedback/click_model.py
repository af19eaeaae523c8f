"""Orders the blend's candidates by the click rate that the sidebar's own clicks lead us to expect."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agents.arrays.ragged import Floats, Ints, Ragged
from agents.corpus.neighbours import UNRELATED
from agents.ranking.context import Context
from agents.ranking.feedback.estimates import Estimates
from agents.ranking.feedback.regression import APPEAL_PRIOR, PAIR_PRIOR
from agents.ranking.signals.base import Mask

RANK_WEIGHT = -0.5  # until clicks say otherwise, the rate falls as this power of the blend's rank
# Thompson sampling, with this share of each posterior's variance. More costs more clicks than it finds.
PAIR_EXPLORATION, APPEAL_EXPLORATION = 0.1, 0.3
PROVEN_CLICKS = 2  # from one page to another, for readers to have shown that the two belong together
NEARLY_AS_ALIKE = 0.5  # as the fifth nearest page: beside close pages, a distant one looks wrong
MEANING_GAP = 0.35  # below that of the five nearest: a bird and a machine may share the word "crane"
FRONT_PAGE_CHOICES = 30
NOMINEES = 25
FAR_BELOW = -1000.0  # lower than the logarithm of any real click rate


@dataclass(frozen=True, eq=False)
class ClickModel:
    weights: Floats  # of the logarithm of the blend's rank, then of each of its inputs; none until fitted
    limits: Floats  # (2, inputs, 1) of what has been shown; beyond them the weights say nothing
    appeal: Floats  # (pages,) a logarithm, like `affinity`
    appeal_evidence: Floats  # (pages,) in clicks
    affinity: Ragged  # source -> targets, highest first
    clicks: Ragged  # source -> targets

    def applies_to(self, context: Context) -> bool:
        return len(self.weights) > 0 and context.current >= 0

    def nominees(self, context: Context) -> Ints:
        targets, affinities = self.affinity.row(context.current)
        nearest, _ = context.content.neighbours.nearest(context.current)
        return np.concatenate([targets[:NOMINEES][affinities[:NOMINEES] > 0], nearest, self.most_appealing])

    @cached_property
    def most_appealing(self) -> Ints:
        return np.argsort(-self.appeal)[:NOMINEES]

    def clicks_on(self, context: Context, rows: Ints) -> Floats:
        return _looked_up(self.clicks, context, rows)

    def estimate(self, context: Context, rows: Ints, scores: Floats, inputs: Floats) -> Estimates:
        """Log click rates. A plainly unrelated page never rises, unless readers have clicked it here."""
        ranks = ranks_of(scores)
        if len(context.request.history) > 1 and not context.request.referrer:
            # The weights were fitted to strangers, and would wash out what the blend knows of this visitor.
            rates = RANK_WEIGHT * np.log1p(ranks)
        else:
            rates = self.weights[0] * np.log1p(ranks) + self.weights[1:] @ inputs.clip(*self.limits)
        fitted = rows < len(self.appeal)  # a page that is newer than the fit is taken for an average one
        rates += self.appeal.take(rows, mode="clip") * fitted + _looked_up(self.affinity, context, rows)
        clicks = self.clicks_on(context, rows)
        fitting = _on_subject(context, rows, ranks) | (clicks >= PROVEN_CLICKS)
        evidence = np.where(fitted, self.appeal_evidence.take(rows, mode="clip"), APPEAL_PRIOR)
        variances = PAIR_EXPLORATION / (PAIR_PRIOR + clicks) + APPEAL_EXPLORATION / evidence
        may_rise = fitting | (ranks < context.request.limit)
        return Estimates(rows, np.where(may_rise, rates, FAR_BELOW - ranks), np.sqrt(variances) * fitting)


_nothing = np.zeros(0, np.float32)
_no_pairs = Ragged.from_lengths(np.zeros(0, np.intp), np.zeros(0, np.int32), _nothing)
UNFITTED = ClickModel(_nothing, _nothing, _nothing, _nothing, _no_pairs, _no_pairs)


def ranks_of(scores: Floats) -> Ints:
    return np.argsort(-scores, kind="stable").argsort()


def _on_subject(context: Context, rows: Ints, ranks: Ints) -> Mask:
    if not context.catalog.recommendable[context.current]:
        return ranks < FRONT_PAGE_CHOICES  # it is no article, so it has no subject
    likeness = context.content.neighbours.likeness(context.current, rows)
    meanings, nearest = context.content.meanings, likeness.argsort()[-5:]
    cosines = meanings.take(rows, axis=0) @ meanings[context.current]
    usual = np.sort(cosines[nearest])[len(nearest) // 2]
    return (likeness >= max(UNRELATED, NEARLY_AS_ALIKE * likeness[nearest[0]])) & (
        cosines >= usual - MEANING_GAP
    )


def _looked_up(pairs: Ragged, context: Context, rows: Ints) -> Floats:
    values = np.zeros(context.size, np.float32)
    np.put(values, *pairs.row(context.current))
    return values[rows]
