"""Tells names from the words that they look like: Apple is no fruit, and Kevin Bacon no philosopher."""

import numpy as np
from numpy.typing import NDArray

from agents.lexicon.lexicon import INSTANCE, PERSON, Lexicon
from agents.lexicon.vocabulary import NOUN, Case, Vocabulary
from agents.reading.passage import Passage
from agents.reading.words import Word

NO_SYNSET, PART_OF_NAME = -1, -2
# The cosine between a sense and the rest of its passage that is weak and strong support for it.
PLAUSIBLE, CONVINCING = 0.12, 0.3
COMMON_WORD = 9.5  # A log frequency: about 13 uses in a million words.


class NameFinder:
    def __init__(self, lexicon: Lexicon, vocabulary: Vocabulary) -> None:
        self._lexicon = lexicon
        self._vocabulary = vocabulary
        names = lexicon.store.json("names")
        self._given_names, self._brands = frozenset(names["given"]), frozenset(names["brands"])
        categories = lexicon.store.json("synsets/categories")
        self._bodies_and_places = {categories.index("noun.group"), categories.index("noun.location")}

    def synsets(self, passage: Passage, senses: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return each word's row: NO_SYNSET for a term, PART_OF_NAME for the given name before one."""
        rows = np.where(senses >= 0, self._vocabulary.rows[senses], NO_SYNSET).astype(np.intp)
        flags = np.where(rows >= 0, self._lexicon.flags[rows], 0)
        places = np.flatnonzero(
            ((passage.cases != Case.LOWER) | (flags & PERSON > 0)) & ~passage.records["stop"]
        )
        fits = np.einsum("ij,ij->i", self._lexicon.vectors(rows[places]), passage.topic(places)).tolist()
        cases = passage.cases.tolist()
        surnames = self._surnames(passage, places.tolist(), cases, rows)
        facts = zip(
            places.tolist(),
            rows[places].tolist(),
            flags[places].tolist(),
            self._vocabulary.cases[senses[places]].tolist(),
            self._lexicon.categories[rows[places]].tolist(),
            fits,
            strict=True,
        )
        for place, row, flag, sense_case, category, fit in facts:
            word = passage.words[place]
            if row != PART_OF_NAME and word.key in surnames:
                rows[place] = surnames[word.key]
            elif row >= 0 and fit < self._support_needed(word, cases[place], sense_case, flag, category):
                rows[place] = NO_SYNSET
        return rows

    def _surnames(
        self, passage: Passage, places: list[int], cases: list[int], rows: NDArray
    ) -> dict[str, int]:
        """Map the surname of each person who is named in full to their row, and mark given names."""
        surnames: dict[str, int] = {}
        words = passage.words
        for place in places:
            word = words[place]
            if " " in word.surface:
                if rows[place] >= 0 and self._lexicon.flags[rows[place]] & PERSON:
                    surnames[word.key.rpartition(" ")[2]] = rows[place]
            elif word.key in self._given_names and word.case == Case.CAPITAL and place + 1 < len(words):
                surname = words[place + 1]
                unusual = surname.pos < 0 or surname.key in self._brands
                if surname.case == Case.CAPITAL and not surname.stop and " " not in surname.surface:
                    if unusual or cases[place + 1] == Case.CAPITAL:
                        rows[place] = PART_OF_NAME
                        surnames.setdefault(surname.key, NO_SYNSET)
        return surnames

    def _support_needed(self, word: Word, case: int, sense_case: int, flags: int, category: int) -> float:
        """Return how well the passage must fit a sense for the word not to be a name of its own."""
        if " " in word.surface:
            return -1
        if word.key in self._brands or (flags & PERSON and word.key in self._given_names):
            return CONVINCING
        if flags & PERSON:
            return PLAUSIBLE
        well_known = flags & INSTANCE or category in self._bodies_and_places
        if case == Case.UPPER and len(word.key) <= 5:
            return CONVINCING if sense_case == Case.LOWER else -1 if well_known else 0
        if case != Case.CAPITAL or sense_case != Case.LOWER:
            return -1
        if word.key in self._given_names:
            return CONVINCING
        return (
            -1 if well_known or word.pos != NOUN or word.entries[NOUN].frequency > COMMON_WORD else PLAUSIBLE
        )
