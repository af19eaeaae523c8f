"""Everything that a ranker looks up, built together and stored together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from agents.catalogue import Catalogue, Entry
from agents.keys import page_key
from agents.ranking.content import Content
from agents.ranking.neighbourhoods import Neighbourhoods
from agents.ranking.paths import Paths
from agents.ranking.pulse import Pulse
from agents.ranking.subjects import Subjects
from agents.ranking.votes import Votes


@dataclass(frozen=True, eq=False)
class Tables:
    catalogue: Catalogue
    content: Content
    paths: Paths
    subjects: Subjects
    neighbourhoods: Neighbourhoods
    pulse: Pulse

    @classmethod
    def build(cls, catalogue: Catalogue, content: Content, votes: Votes) -> Self:
        pages = len(catalogue)
        slow = Paths.build(votes, pages), Subjects.build(votes, content), Neighbourhoods.build(votes, pages)
        return cls(catalogue, content, *slow, Pulse.build(votes, content))

    def with_entries(self, entries: Sequence[Entry]) -> Self:
        catalogue = self.catalogue.with_entries(entries)
        rows = np.flatnonzero(np.isin(catalogue.keys, [page_key(entry.url) for entry in entries]))
        content = self.content.changed(self.catalogue, catalogue, rows)
        return replace(self, catalogue=catalogue, content=content, pulse=self.pulse.resized(len(catalogue)))
