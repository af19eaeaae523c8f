"""Interest areas: the communities of a semantic net, by the Louvain method.

A page puts a clique into the net, and a search over single concepts would mostly find those cliques again.
So each clique is first contracted to one vertex. Two are tied by the concepts that they share in the net,
and by how alike their other concepts are.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.wup.likeness import space_of
from agents.wup.naming import concept_label, naming_concepts
from agents.wup.net import SemanticNet

MOST_AREAS = 6
SMALLEST_SHARE, SMALLEST_SHARE_OF_ONE_PAGE = 0.03, 0.09
ALIKE = 0.25
TIES_A_PAGE = 8
RESOLUTION = 0.35  # below 1, or modularity would split even a single interest


@dataclass(frozen=True, eq=False)
class Area:
    concept: str  # the id of the concept that names it
    share: float  # of the weight of all that teaches the net
    nodes: NDArray[np.intp]
    page_rows: NDArray[np.int32]


def find_areas(net: SemanticNet, previous_names: Collection[str] = ()) -> list[Area]:
    """The net's main areas, largest first. A previous name is kept for as long as it fits well."""
    if not len(net):
        return []
    taught = net.taught()
    groups = _communities(net, taught)
    shares = np.bincount(groups, net.page_weights) / net.page_weights.sum()
    node_groups = ((groups == np.arange(len(shares))[:, None]) * net.page_weights @ taught).argmax(axis=0)
    areas: list[Area] = []
    # Neither another area's name nor a muted word, in any of its senses, may name an area.
    labels = {concept_label(concept, net.catalogue, "en").casefold() for concept in net.muted}
    for group in np.argsort(-shares.round(2), kind="stable").tolist():
        rows, nodes = net.page_rows[groups == group], np.flatnonzero(node_groups == group)
        minor = shares[group] < (SMALLEST_SHARE if len(rows) > 1 else SMALLEST_SHARE_OF_ONE_PAGE)
        if len(areas) == MOST_AREAS or not len(nodes) or (areas and minor):
            continue
        names = naming_concepts(net.catalogue, rows, net.page_weights[groups == group], previous_names)
        for name in names:
            if (label := concept_label(name, net.catalogue, "en").casefold()) not in labels:
                labels.add(label)
                areas.append(Area(name, float(shares[group]), nodes, rows))
                break
    return areas


def _communities(net: SemanticNet, taught: NDArray[np.float32]) -> NDArray[np.intp]:
    """The community of each page's clique."""
    import networkx as nx

    vectors = space_of(net.catalogue).vectors(net.page_rows)
    ties = vectors @ vectors.T + taught @ taught.T - ALIKE
    np.fill_diagonal(ties, 0)
    # Keeping each vertex's strongest ties only makes a long history no slower than its length.
    starts = np.arange(len(ties))[:, None]
    ends = np.argsort(-ties, axis=1, kind="stable")[:, :TIES_A_PAGE]
    arcs = zip(
        starts.repeat(ends.shape[1]).tolist(),
        ends.ravel().tolist(),
        ties[starts, ends].ravel().tolist(),
        strict=True,
    )
    graph = nx.empty_graph(len(ties))
    graph.add_weighted_edges_from(arc for arc in arcs if arc[2] > 0)
    groups = np.zeros(len(ties), np.intp)
    communities = nx.community.louvain_communities(graph, resolution=RESOLUTION, seed=0)
    for group, members in enumerate(sorted(communities, key=min)):
        groups[list(members)] = group
    return groups
