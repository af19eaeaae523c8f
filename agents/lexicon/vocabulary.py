"""One language's lemmas, their senses and its names for synsets."""

import math
import sys
from bisect import bisect_left, bisect_right
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from agents.lexicon.store import Store

LANGUAGES = ("en", "it", "es", "pt", "fr")
NOUN, VERB, ADJECTIVE, ADVERB = range(4)
PRIOR_STEP = -0.05
SENSE = np.dtype([("row", "<i4"), ("prior", "u1"), ("case", "u1")])
_PROBABILITIES = [math.exp(prior * PRIOR_STEP) for prior in range(256)]
_KEY_SPELLING = str.maketrans({"-": " ", "_": " ", ".": None, "’": "'"})


class LetterCase(IntEnum):
    LOWER = 0
    CAPITAL = 1
    UPPER = 2
    UNKNOWN = 3  # The first word of a sentence, or any word of a headline in capitals.


def case_of(spelling: str) -> LetterCase:
    if spelling == spelling.lower():
        return LetterCase.LOWER
    return (
        LetterCase.UPPER if len(spelling) > 1 and spelling.removesuffix("s").isupper() else LetterCase.CAPITAL
    )


def key_of(spelling: str) -> str:
    """Return the form under which a lemma is filed: "U.S." under "us", "e-mail" under "e mail"."""
    return spelling.lower() if spelling.isalpha() else spelling.lower().translate(_KEY_SPELLING)


class Vocabulary:
    """A lemma's senses lie together, ordered by part of speech and then by rank.

    `prior * PRIOR_STEP` is the log probability of a sense given its lemma, over all parts of speech.
    """

    def __init__(self, store: Store, language: str) -> None:
        self.language = language
        self._store = store
        self.lemmas = store.trie(f"{language}/lemmas")
        senses = store.array(f"{language}/senses")
        self.rows, self.priors, self.cases = (senses[field] for field in ("row", "prior", "case"))
        self._zipf = store.array(f"{language}/zipf")  # Ten times log10 of uses in a billion words.
        self._labels = store.array(f"{language}/labels")

    @cached_property
    def starts(self) -> NDArray[np.integer]:
        """Each lemma's first sense. A process that only needs labels never builds it."""
        return self._store.lists(f"{self.language}/senses").starts

    def parts_of_speech(self, key: str, pos_starts: list[int]) -> tuple[tuple[int, float, int, int], ...]:
        """Return a lemma's parts of speech, each with its log frequency, first sense and number of senses."""
        lemma = self.lemmas.get(key)
        if lemma is None:
            return ()
        start, stop = self.starts[lemma : lemma + 2].tolist()
        rows, priors = self.rows[start:stop].tolist(), self.priors[start:stop].tolist()
        frequency = int(self._zipf[lemma]) / 10 * math.log(10)
        found, first = [], 0
        while first < len(rows):
            pos = bisect_right(pos_starts, rows[first]) - 1
            last = bisect_left(rows, pos_starts[pos + 1], first)
            share = sum([_PROBABILITIES[prior] for prior in priors[first:last]])
            found.append((pos, frequency + math.log(share), start + first, last - first))
            first = last
        return tuple(found)

    def case_of_sense(self, key: str, row: int) -> int:
        """Return the letter case that a lemma has in a synset."""
        lemma = self.lemmas.get(key)
        senses = slice(0) if lemma is None else slice(*self.starts[lemma : lemma + 2].tolist())
        rows = self.rows[senses].tolist()
        return int(self.cases[senses][rows.index(row)]) if row in rows else LetterCase.UNKNOWN

    def next_words(self, beginning: str) -> frozenset[str]:
        """Return the words that follow `beginning` in an expression."""
        skipped = len(beginning) + 1
        phrases = self.lemmas.keys(beginning + " ")
        return frozenset({sys.intern(phrase[skipped:].partition(" ")[0]) for phrase in phrases})

    def label(self, row: int) -> str:
        """Return this language's name for a synset, or "" if it has none."""
        lemma = int(self._labels[row])
        return self.lemmas.restore_key(lemma) if lemma >= 0 else ""
