"""One language's lemmas, their senses and its names for synsets."""

from enum import IntEnum
from functools import cached_property

import marisa_trie
import numpy as np

from agents.lexicon.store import Store

LANGUAGES = ("en", "it", "es", "pt", "fr")
NOUN, VERB, ADJECTIVE, ADVERB = range(4)
PRIOR_STEP = -0.05
SENSE = np.dtype([("row", "<i4"), ("prior", "u1"), ("case", "u1")])
_KEY_SPELLING = str.maketrans({"-": " ", "_": " ", ".": None, "’": "'"})


class Case(IntEnum):
    LOWER = 0
    CAPITAL = 1
    UPPER = 2
    UNKNOWN = 3  # The first word of a sentence, or any word of a headline in capitals.


def case_of(spelling: str) -> Case:
    if spelling == spelling.lower():
        return Case.LOWER
    return Case.UPPER if len(spelling) > 1 and spelling.removesuffix("s").isupper() else Case.CAPITAL


def key_of(spelling: str) -> str:
    """Return the form under which a lemma is filed: "U.S." under "us", "e-mail" under "e mail"."""
    return spelling.lower().translate(_KEY_SPELLING)


class Vocabulary:
    """A lemma's senses lie together, ordered by part of speech and then by rank.

    `prior * PRIOR_STEP` is the log probability of a sense given its lemma, over all parts of speech.
    """

    def __init__(self, store: Store, language: str) -> None:
        self.language = language
        self._store = store
        self.lemmas = store.trie(f"{language}/lemmas")
        senses = store.lists(f"{language}/senses")
        self.starts = senses.starts
        self.rows, self.priors, self.cases = (senses.values[field] for field in ("row", "prior", "case"))
        self.zipf = store.array(f"{language}/zipf")  # Ten times log10 of uses in a billion words.
        self._labels = store.array(f"{language}/labels")

    def senses(self, key: str) -> range:
        lemma = self.lemmas.get(key)
        return range(0) if lemma is None else range(self.starts[lemma], self.starts[lemma + 1])

    def next_words(self, key: str) -> frozenset[str]:
        """Return the second words of the expressions that begin with `key`."""
        return frozenset(phrase.split(" ", 2)[1] for phrase in self.lemmas.keys(key + " "))

    def label(self, row: int) -> str:
        """Return this language's name for a synset, or "" if it has none."""
        lemma = int(self._labels[row])
        return self.lemmas.restore_key(lemma) if lemma >= 0 else ""

    def plural(self, label: str) -> str:
        for entry in self._plurals.keys(label + "\t"):
            _, dropped, ending = entry.split("\t")
            return label[: len(label) - int(dropped)] + ending
        return label

    @cached_property
    def _plurals(self) -> marisa_trie.Trie:
        return self._store.trie(f"{self.language}/plurals")
