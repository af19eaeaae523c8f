"""Rows that were left out, and why."""

from collections import Counter


class Skips:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._examples: dict[str, tuple[int, str]] = {}

    def add(self, reason: str, line: int, value: str = "") -> None:
        self.counts[reason] += 1
        if reason not in self._examples or line < self._examples[reason][0]:
            self._examples[reason] = (line, value)

    def describe(self) -> list[str]:
        """One sentence a reason, the commonest first."""
        sentences = []
        for reason, count in self.counts.most_common():
            line, value = self._examples[reason]
            example = f": {value[:60]!r}" if value else ""
            rows = "1 row" if count == 1 else f"{count:,} rows"
            sentences.append(f"Skipped {rows}: {reason} (first on line {line}{example}).")
        return sentences
