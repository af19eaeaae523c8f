"""Interest areas: the communities of a semantic net."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.wup.likeness import space_of
from agents.wup.naming import naming_concepts
from agents.wup.net import SemanticNet

MOST_AREAS = 6
SMALLEST_SHARE = 0.04
ALIKE = 0.35
RESOLUTION = 0.5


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
    groups = _communities(net)
    shares = np.bincount(groups, net.page_weights) / net.page_weights.sum()
    taught = net.taught() * net.page_weights[:, None]
    node_groups = ((groups == np.arange(len(shares))[:, None]) @ taught).argmax(axis=0)
    areas: list[Area] = []
    for group in np.argsort(-shares, kind="stable").tolist():
        if len(areas) == MOST_AREAS or (areas and shares[group] < SMALLEST_SHARE):
            break
        rows, nodes = net.page_rows[groups == group], np.flatnonzero(node_groups == group)
        taken = {area.concept for area in areas}
        names = naming_concepts(net.catalogue, rows, net.page_weights[groups == group], previous_names)
        name = next((name for name in names if name not in taken), None)
        if name and len(nodes):
            areas.append(Area(name, float(shares[group]), nodes, rows))
    return areas


def concepts_of(net: SemanticNet, rows: list[int]) -> frozenset[str]:
    """The concepts that these pages teach more than the others do, also those too weak for the net."""
    catalogue = net.catalogue
    columns, places = np.unique(catalogue.top_concepts[net.page_rows].ravel(), return_inverse=True)
    votes = np.where(np.isin(net.page_rows, rows), net.page_weights, -net.page_weights)
    balance = np.bincount(places, (catalogue.top_weights[net.page_rows] * votes[:, None]).ravel())
    return frozenset(catalogue.concept_ids[column] for column in columns[balance > 0].tolist())


def _communities(net: SemanticNet) -> NDArray[np.intp]:
    import networkx as nx

    vectors = space_of(net.catalogue).vectors(net.page_rows)
    likeness = vectors @ vectors.T
    starts, ends = np.nonzero(np.triu(likeness > ALIKE, 1))
    graph = nx.empty_graph(len(likeness))
    graph.add_weighted_edges_from(
        zip(starts.tolist(), ends.tolist(), likeness[starts, ends].tolist(), strict=True)
    )
    groups = np.zeros(len(likeness), np.intp)
    for group, members in enumerate(nx.community.louvain_communities(graph, resolution=RESOLUTION, seed=0)):
        groups[list(members)] = group
    return groups
