"""Semantic Network Value: how well a page fits the visitor's net.

The SiteIF paper describes it without a formula. This one is ours. With x(p, c) the weight of concept
c in page p, which has unit length, so that a long page gains nothing:

    SNV(p) = ( sum over c of node(c) x(p, c)
               + ARC_SHARE * sum over c < d of arc(c, d) sqrt(x(p, c) x(p, d)) ) / max(|nodes|, 1)

The arcs reward a page that joins concepts as the visitor's pages joined them.
"""

import numpy as np

from agents.ragged import Floats, Ints
from agents.ranking.case import Case
from agents.ranking.signals.base import Mask, Reason, Signal, best, relative
from agents.ranking.signals.matching import CLOSE_MEANING, concept_match, concept_table, telling_concepts
from agents.wup.net import ARC_CONCEPTS

ARC_SHARE = 0.25
LOOKED_UP = 40  # the net's strongest nodes find the pages worth valuing
SHORTLIST = 100


class SemanticNetworkValue(Signal):
    title = "Interests"
    features = ("net_nodes", "net_nodes_relative", "net_arcs", "net_meaning", "nearest_meaning")

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        net = case.net
        self.scale = 1 / max(float(np.sqrt(net.weights @ net.weights)), 1)
        self.table = concept_table(case.catalogue, net.columns, net.weights * self.scale)

    def node_values(self, rows: Ints) -> Floats:
        return concept_match(self.case.catalogue, rows, self.table)

    def arc_values(self, rows: Ints) -> Floats:
        catalogue, net = self.case.catalogue, self.case.net
        nodes = net.nodes_of(catalogue.top_concepts.take(rows, axis=0)[:, :ARC_CONCEPTS])
        roots = np.zeros((len(rows), len(net) + 1), np.float32)  # the last column takes the -1s
        roots[np.arange(len(rows))[:, None], nodes] = np.sqrt(
            catalogue.top_weights.take(rows, axis=0)[:, :ARC_CONCEPTS]
        )
        roots = roots[:, :-1]
        return np.vecdot(roots @ net.arcs, roots) * (self.scale / 2)

    def _shortlist(self, allowed: Mask, count: int) -> Ints:
        case, net = self.case, self.case.net
        strongest = net.weights.argsort()[-LOOKED_UP:]
        rough = case.content.postings.total(net.columns[strongest], net.weights[strongest], case.size)
        return best(rough, allowed, count)

    def scores(self) -> Floats:
        rows, scores = self._shortlist(self.case.unread, SHORTLIST), np.zeros(self.case.size)
        scores[rows] = self.node_values(rows) + ARC_SHARE * self.arc_values(rows)
        return scores

    def nominees(self, allowed: Mask) -> list[Ints]:
        return [self._shortlist(allowed, 15)]

    def measure(self, rows: Ints) -> list[Floats]:
        case, meanings = self.case, self.case.content.meanings
        nodes = self.node_values(rows)
        closeness = meanings[case.earlier] @ meanings.take(rows, axis=0).T
        return [
            np.sqrt(nodes),
            relative(nodes, 0.05),
            np.sqrt(self.arc_values(rows)),
            case.earlier_weights @ closeness / max(case.earlier_weights.sum(), 1),
            closeness.max(axis=0, initial=0),
        ]

    def reason(self, row: int) -> Reason | None:
        case = self.case
        concepts = telling_concepts(case.catalogue, row, self.table[case.catalogue.top_concepts[row]], 0.005)
        if concepts:
            return Reason("interest", concepts)
        closeness = case.content.meanings[case.earlier] @ case.content.meanings[row]
        if closeness.max(initial=0) < CLOSE_MEANING:
            return None
        return Reason("like", page=int(case.earlier[closeness.argmax()]))
