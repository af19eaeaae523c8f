"""Learns a site's click model from what its sidebar showed."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from agents.arrays.ragged import Floats, Ragged
from agents.ranking.blend.blend import Blend
from agents.ranking.blend.candidates import measure, nominate
from agents.ranking.context import Context
from agents.ranking.feedback.click_model import RANK_WEIGHT, UNFITTED, ClickModel, ranks_of
from agents.ranking.feedback.impressions import Impressions
from agents.ranking.feedback.pairs import Pairs
from agents.ranking.feedback.regression import PAIR_PRIOR, fit_rates
from agents.ranking.request import Request
from agents.ranking.tables.tables import Tables

FEWEST_CLICKS = 40  # several times what one address may send, and fewer would be mostly noise
BORROWED_SCALE = 5  # brings what a pair borrows, mostly small, to the scale of the other features
NEIGHBOURS = 20  # of each page in the graph of clicks


def learn_clicks(tables: Tables, blend: Blend, impressions: Impressions, now: float) -> ClickModel:
    pages = len(tables.catalog)
    if np.count_nonzero(impressions.clicked) < FEWEST_CLICKS or not pages:
        return UNFITTED
    pairs = Pairs.of(tables.catalog, impressions, now)
    if pairs.clicks.sum() < FEWEST_CLICKS:
        return UNFITTED

    def matrix(values: Floats) -> csr_array:
        return csr_array((values, (pairs.sources, pairs.targets)), shape=(pages, pages))

    features, spread = _features(tables, blend, pairs, now)
    limits = np.array([features[:, 1:].min(axis=0), features[:, 1:].max(axis=0)], np.float32)
    scales = np.append([1], np.maximum(spread, (limits[1] - limits[0]) / 4) + 1e-3)
    features = (features - features.mean(axis=0)) / scales
    usual = np.append(RANK_WEIGHT, np.zeros(len(scales) - 1))
    first = fit_rates(pairs, features, usual, pages)

    # Few pairs are shown often, so each also borrows from the reverse pair, and from pairs two clicks apart.
    borrowed = [matrix(_surprise(pairs, first.expected)).T.tocsr(), _two_steps(matrix(pairs.clicks))]
    extra = [BORROWED_SCALE * each[pairs.sources, pairs.targets] for each in borrowed]
    fit = fit_rates(pairs, np.column_stack([features, *extra]), np.append(usual, [0, 0]), pages)
    reverse, two_steps = BORROWED_SCALE * fit.weights[-2:]
    affinity = (
        matrix(_surprise(pairs, fit.expected)) + reverse * borrowed[0] + two_steps * borrowed[1]
    ).tocoo()
    fit.weights[0] = min(fit.weights[0], 0)  # a lower rank is never a merit
    order = np.argsort(-affinity.data, kind="stable")
    return ClickModel(
        weights=(fit.weights[:-2] / scales).astype(np.float32),
        limits=limits[:, :, None],
        appeal=np.log(fit.appeal).astype(np.float32),
        appeal_evidence=fit.appeal_evidence.astype(np.float32),
        affinity=Ragged.grouped(
            affinity.row[order], affinity.col[order], affinity.data[order].astype(np.float32), pages
        ),
        clicks=Ragged.of(matrix(pairs.clicks)),
    )


def _features(tables: Tables, blend: Blend, pairs: Pairs, now: float) -> tuple[Floats, Floats]:
    """Each pair's log rank and inputs for a stranger, and how much each input varies among candidates."""
    sources, starts = np.unique(pairs.sources, return_index=True)
    parts, variances = [], []
    for source, targets in zip(sources.tolist(), np.split(pairs.targets, starts[1:]), strict=True):
        context = Context(tables, Request.of_stranger(int(tables.catalog.keys[source]), now))
        rows = np.union1d(nominate(context, context.unread), targets)
        inputs = measure(context, rows)
        variances.append(inputs.var(axis=1))
        parts.append(
            np.vstack([np.log1p(ranks_of(blend.scores(inputs))), inputs]).T[rows.searchsorted(targets)]
        )
    return np.concatenate(parts), np.sqrt(np.mean(variances, axis=0))


def _surprise(pairs: Pairs, expected: Floats) -> Floats:
    """The logarithm of each pair's posterior affinity."""
    return np.log((PAIR_PRIOR + pairs.clicks) / (PAIR_PRIOR + expected))


def _two_steps(clicks: csr_array) -> csr_array:
    """How strongly two pages are joined through a third, by clicks in either direction."""
    steps = clicks.copy()
    steps.data /= steps.data + PAIR_PRIOR
    steps = Ragged.of((steps + steps.T).tocsr()).strongest(NEIGHBOURS).matrix(clicks.shape[1])
    damping = diags_array(1 / np.sqrt(1 + steps.sum(axis=1)))
    paths = Ragged.of((damping @ steps @ steps @ damping).tocsr()).strongest(3 * NEIGHBOURS)
    return (3 * paths.matrix(clicks.shape[1])).log1p()
