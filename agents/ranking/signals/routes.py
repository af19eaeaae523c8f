"""Second-order clicks: where readers went from here who had come the same way, or a similar one."""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.signals.base import Reason, Signal, soft_log
from agents.ranking.signals.next_click import NextClick

SHARPNESS = 5  # how fast a route's say falls with the distance of its origin from the visitor's


class Routes(Signal):
    title = "Routes"
    meaning = "Is where readers go who came to this page the same way"
    features = ("same_route", "similar_route", "route_lift")

    def measure(self, rows: Ints) -> list[Floats]:
        case, paths = self.case, self.case.tables.paths
        targets, _ = paths.routes.row(case.current)
        if not (len(targets) and len(case.sitting)):
            return [np.zeros(len(rows))] * len(self.features)
        origins = paths.route_origins[paths.routes.starts[case.current] :][: len(targets)]
        meanings = case.content.meanings
        way = case.sitting_weights @ meanings[case.sitting]
        say = np.exp(SHARPNESS * (meanings[origins] @ way / max(np.sqrt(way @ way), 1e-6) - 1))
        same, similar, everyone = (
            np.bincount(targets, weights, case.size)[rows]
            for weights in (origins == case.sitting[0], say / say.mean(), None)
        )
        return [np.log1p(same), soft_log(similar, 0.5), np.log((similar + 0.5) / (everyone + 0.5))]

    def reason(self, row: int) -> Reason | None:
        return self.case.signal(NextClick).reason(row)
