"""Chooses a synset for each word of a passage."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from agents.lexicon.lexicon import Lexicon
from agents.lexicon.vocabulary import NOUN, PRIOR_STEP, Vocabulary
from agents.reading.evidence import WIDE, Memory, cosines
from agents.reading.parts_of_speech import tag_english, tag_romance
from agents.reading.passage import Choices, Passage
from agents.reading.resnik import resnik_scores
from agents.reading.sense_model import SenseModel

METHODS = ("context", "resnik")
# The cost, in log odds, of a word's case (row) for a sense written in lower case, capitalised or in capitals.
CASE_COSTS = np.array([[0, 4, 6], [2.5, 0, 4], [6, 4, 0], [0, 0.5, 4]], dtype=np.float32)
RANK_COST = 0.3
AGREEMENT = np.array([2.0, 0.3, 1.0, 0.3], dtype=np.float32)  # By part of speech.
CONTEXT_WEIGHT = 4.0


class SenseChooser:
    def __init__(self, lexicon: Lexicon, vocabulary: Vocabulary) -> None:
        self._lexicon = lexicon
        self._vocabulary = vocabulary

    def choose(self, passage: Passage, method: str) -> NDArray[np.intp]:
        """Return each word's sense as its number in the vocabulary, or -1."""
        records = passage.records
        senses = np.full(len(passage), -1)
        places = np.flatnonzero(records["sizes"].any(axis=1) & ~records["stop"])
        if not len(places):
            return senses
        pos = self._tag(passage, places)
        senses[places] = records["starts"][places, pos]
        unsettled = (records["sizes"][places, pos] > 1) | (method == "resnik")
        if unsettled.any():
            choices = Choices.of(passage, places[unsettled], pos[unsettled], self._vocabulary)
            scores = (
                resnik_scores(choices, self._lexicon) if method == "resnik" else self._score(passage, choices)
            )
            senses[choices.places] = choices.senses[choices.best(scores)]
        return senses

    def _tag(self, passage: Passage, places: NDArray[np.intp]) -> NDArray[np.intp]:
        if self._vocabulary.language != "en":
            return tag_romance(passage, places, self._vocabulary.language)
        return tag_english(passage, places, self._tagger)

    def _score(self, passage: Passage, choices: Choices) -> NDArray[np.floating]:
        if self._vocabulary.language == "en":
            scores = self._model.scores(passage, choices) - RANK_COST * np.log1p(choices.ranks)
        else:
            context = passage.nearby(choices.places, WIDE) + passage.topic(choices.places)
            likeness = cosines(self._lexicon.vectors(choices.rows), context, choices)
            scores = self._vocabulary.priors[choices.senses] * PRIOR_STEP + CONTEXT_WEIGHT * likeness
        cases = passage.cases[choices.places][choices.owners]
        is_noun = choices.pos[choices.owners] == NOUN
        scores -= CASE_COSTS[cases, self._vocabulary.cases[choices.senses]] * is_noun
        return _one_sense_per_text(choices, choices.log_softmax(scores), cases)

    @cached_property
    def _tagger(self) -> dict[str, NDArray[np.float32]]:
        return self._lexicon.store.arrays("senses/tagger")

    @cached_property
    def _model(self) -> SenseModel:
        store = self._lexicon.store
        return SenseModel(self._lexicon, Memory.load(store), store.arrays("senses/model"))


def _one_sense_per_text(choices: Choices, scores: NDArray, cases: NDArray[np.uint8]) -> NDArray:
    """Add to each use of a word the mean opinion of all its uses in the same letter case."""
    _, groups, sizes = np.unique(choices.senses * 4 + cases, return_inverse=True, return_counts=True)
    return scores + AGREEMENT[choices.pos[choices.owners]] * (np.bincount(groups, scores) / sizes)[groups]
