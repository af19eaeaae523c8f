"""A listing as recommendations: each page's reason and, on request, what each signal added to its score."""

from math import isnan

import numpy as np

from agents.ranking.blend.blend import Blend
from agents.ranking.context import Context
from agents.ranking.listing.discovery import discovery_bonus
from agents.ranking.listing.listing import Listing
from agents.ranking.listing.reasons import reasons_for
from agents.ranking.request import Recommendation
from agents.ranking.signals import BLENDED, SINGLE
from agents.ranking.signals.base import Signal
from agents.ranking.signals.popularity import Popularity
from agents.ranking.signals.semantic_network_value import SemanticNetworkValue

Lifts = dict[type[Signal], float]


def explain(context: Context, listing: Listing, blend: Blend) -> list[Recommendation]:
    catalog = context.catalog
    lifts = _lifts(context, listing, blend) if context.request.explain else {}
    recommendations = []
    for row, reason in zip(listing.rows, reasons_for(context, listing.rows, listing.pinned), strict=True):
        signals = {kind.title: lift for kind, lift in lifts.get(row, {}).items()}
        page = catalog.urls[row], catalog.titles[row], catalog.images[row]
        published = None if isnan(date := catalog.published.item(row)) else date
        recommendations.append(
            Recommendation(row, *page, reason, signals, catalog.descriptions[row], published)
        )
    return recommendations


def _lifts(context: Context, listing: Listing, blend: Blend) -> dict[int, Lifts]:
    """How far each signal lifted each listed page above the usual candidate."""
    lifts: dict[int, Lifts] = {}
    for judged in listing.rounds:
        place_of = {row: place for place, row in enumerate(judged.rows.tolist())}
        rows = [row for row in listing.rows if row in place_of]
        places = [place_of[row] for row in rows]
        if judged.inputs is None:
            single = SINGLE[context.request.method]
            for row, score in zip(rows, judged.scores[places].tolist(), strict=True):
                lifts[row] = {single: score} if score > 0 else {Popularity: 1.0}
        elif rows:
            inputs = judged.inputs[:, places]
            by_signal = blend.contributions(inputs, judged.inputs.mean(axis=1))
            by_signal[BLENDED.index(SemanticNetworkValue)] += discovery_bonus(
                context, blend, np.array(rows), inputs
            )
            for row, page in zip(rows, by_signal.T.tolist(), strict=True):
                lifts[row] = dict(zip(BLENDED, page, strict=True))
    return lifts
