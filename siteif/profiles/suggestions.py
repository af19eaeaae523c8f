"""Pages worth reading in each of a visitor's interest areas."""

import time
from dataclasses import replace

import numpy as np

from agents.keys import NO_PAGE
from agents.ranking.ranker import Ranker
from agents.ranking.request import Recommendation, Request
from siteif.profiles.user_model import UserModel

PAGES_AN_AREA = 4


def suggestions_by_area(model: UserModel, ranker: Ranker, language: str) -> list[list[Recommendation]]:
    """Ranks by Semantic Network Value as if the visitor had read in one area only. No page comes twice."""
    history, catalogue = model.history, ranker.catalogue
    languages = {language, *(model.net.catalogue.languages[row] for row in model.net.page_rows.tolist())}
    lists: list[list[Recommendation]] = []
    shown: set[int] = set()
    for area in model.areas:
        inside = np.isin(history.pages, [page.key for page in area.pages])
        request = Request(
            history=replace(history, pages=history.pages[inside], times=history.times[inside]),
            page=NO_PAGE,
            now=time.time(),
            limit=PAGES_AN_AREA + len(shown),
            languages=tuple(sorted(languages)),
            method="semantic-net",
            half_life_days=model.half_life_days,
            label_language=language,
        )
        # Pinned and merely popular pages fill a sidebar, but they are no part of an area.
        columns = model.net.columns[[concept.node for concept in area.concepts]]
        fitting = [
            page
            for page in ranker.recommend(request)
            if page.row not in shown and np.isin(catalogue.top_concepts[page.row], columns).any()
        ]
        lists.append(fitting[:PAGES_AN_AREA])
        shown.update(page.row for page in lists[-1])
    return lists
