"""Everything that a ranker looks up, built together and stored together."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from agents.catalogue import Catalogue, Entry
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

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        catalogue = self.catalogue.with_entries(entries)
        content = Content.build(catalogue)
        return replace(self, catalogue=catalogue, content=content, pulse=self.pulse.resized(len(catalogue)))
