"""Where what visitors want and what the site offers do not meet."""

from typing import Any

import numpy as np
from django.db.models import Count
from numpy.typing import NDArray

from agents.catalogue import Catalogue
from siteif.catalog.models import Site
from siteif.profiles.models import Interest

LISTED = 12
ABOUT = 10  # a page is about its leading concepts
FEWEST_VISITORS = 2
LITTLE_READ = 0.25  # of the average page's visits


def find_gaps(site: Site, catalogue: Catalogue, visits: NDArray[np.integer]) -> dict[str, Any]:
    """`visits` is by catalogue row."""
    demand = _visitors_by_concept(site, catalogue)
    if not demand.any():
        return {}
    return {"wanted": underserved(catalogue, demand), "overlooked": overlooked(catalogue, demand, visits)}


def underserved(catalogue: Catalogue, demand: NDArray[np.integer]) -> list[dict[str, Any]]:
    """The concepts with most interested visitors for each page about them, one for each subject."""
    leading = catalogue.top_concepts[catalogue.recommendable, :ABOUT]
    supply = np.bincount(leading[leading >= 0], minlength=len(demand))
    wanted = np.flatnonzero((demand >= FEWEST_VISITORS) & (demand > supply))
    found: list[dict[str, Any]] = []
    covered = np.zeros(len(catalogue), bool)
    for column in wanted[np.argsort(-demand[wanted] / (supply[wanted] + 1), kind="stable")][
        : 20 * LISTED
    ].tolist():
        # One much-read page teaches a dozen concepts, which would fill the list with a single gap.
        teaching = (catalogue.top_concepts[:, :ABOUT] == column).any(axis=1)
        if len(found) < LISTED and (teaching & ~covered).any():
            covered |= teaching
            counts = {"visitors": int(demand[column]), "pages": int(supply[column])}
            found.append(
                {"label": catalogue.label(column), "concept": catalogue.concept_ids[column], **counts}
            )
    return found


def overlooked(
    catalogue: Catalogue, demand: NDArray[np.integer], visits: NDArray[np.integer]
) -> list[dict[str, Any]]:
    """The little-read pages whose concepts interest most visitors, in a language that they read."""
    shared = np.append(np.where(demand >= FEWEST_VISITORS, demand, 0), 0)  # the last is for padding
    languages = np.unique(catalogue.languages, return_inverse=True)[1]
    audience = np.bincount(languages, visits)[languages]
    shares = catalogue.top_weights**2 * shared[catalogue.top_concepts] * audience[:, None]
    appeal = shares.sum(axis=1) * (catalogue.recommendable & (visits <= LITTLE_READ * visits.mean()))
    found = []
    for row in np.argsort(-appeal, kind="stable")[: min(LISTED, np.count_nonzero(appeal))].tolist():
        column = int(catalogue.top_concepts[row, shares[row].argmax()])
        interest = {"label": catalogue.label(column), "visitors": int(demand[column])}
        found.append({"key": int(catalogue.keys[row]), "visits": int(visits[row]), **interest})
    return found


def _visitors_by_concept(site: Site, catalogue: Catalogue) -> NDArray[np.int64]:
    demand = np.zeros(len(catalogue.concept_ids), np.int64)
    counts = Interest.objects.filter(site=site, kind="concept").values_list("concept").annotate(Count("pk"))
    for concept, visitors in counts.order_by():
        if (column := catalogue.concept_columns.get(concept)) is not None:
            demand[column] = visitors
    return demand
