"""What a visitor has told us outright. It outranks everything that is learned."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self


@dataclass(frozen=True)
class Choices:
    muted_concepts: frozenset[str] = frozenset()
    # Each area under the concept that named it, so that it can be unmuted as one.
    muted_areas: Mapping[str, frozenset[str]] = field(default_factory=dict)
    not_interested: frozenset[int] = frozenset()  # page keys
    restored: frozenset[int] = frozenset()  # page keys that are never set aside

    @cached_property
    def muted(self) -> frozenset[str]:
        """Every muted concept id, whether alone or as part of an area."""
        return self.muted_concepts.union(*self.muted_areas.values())

    def to_json(self) -> dict[str, Any]:
        stored = {
            "muted_concepts": sorted(self.muted_concepts),
            "muted_areas": {name: sorted(concepts) for name, concepts in sorted(self.muted_areas.items())},
            "not_interested": sorted(self.not_interested),
            "restored": sorted(self.restored),
        }
        return {kind: chosen for kind, chosen in stored.items() if chosen}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            frozenset(stored.get("muted_concepts", ())),
            {name: frozenset(concepts) for name, concepts in stored.get("muted_areas", {}).items()},
            frozenset(stored.get("not_interested", ())),
            frozenset(stored.get("restored", ())),
        )
