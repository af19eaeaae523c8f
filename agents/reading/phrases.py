"""Text as a list of words, in which "black holes" and "New York" are one word each."""

from functools import lru_cache
from itertools import chain, product

from agents.lexicon.vocabulary import ADVERB, NOUN, VERB, Case
from agents.reading.tokens import pieces, tokenise
from agents.reading.words import NO_ENTRY, Dictionary, Word

CACHED_WORDS = 100_000
LONGEST_PHRASE = 5


class WordFinder:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._words_in = lru_cache(CACHED_WORDS)(self._split)
        self._phrase = lru_cache(CACHED_WORDS // 5)(self._look_up_phrase)

    def words(self, text: str) -> list[Word]:
        """Return the words of clean text, taking the longest expression at each place."""
        single = list(chain.from_iterable(map(self._words_in, tokenise(text))))
        openings = [
            place
            for place, (word, following) in enumerate(zip(single, single[1:], strict=False))
            if word.next_words and not word.next_words.isdisjoint(following.forms)
        ]
        words: list[Word] = []
        done = 0
        for place in openings:
            if place >= done and (found := self._longest_phrase(single[place : place + LONGEST_PHRASE])):
                phrase, length = found
                words += single[done:place]
                words.append(phrase)
                done = place + length
        return words + single[done:]

    def _split(self, token: str) -> tuple[Word, ...]:
        words = []
        for piece in pieces(token, self.dictionary.language):
            word = self.dictionary.word(piece)
            parts = [self.dictionary.word(part) for part in piece.split("-")] if "-" in piece[1:] else []
            words += parts if word.pos < 0 and parts and _is_loose_compound(parts) else [word]
        return tuple(words)

    def _longest_phrase(self, words: list[Word]) -> tuple[Word, int] | None:
        best = None
        surfaces: tuple[str, ...] = (words[0].surface,)
        for word in words[1:]:
            surfaces += (word.surface,)
            phrase, may_go_on = self._phrase(surfaces)
            best = (phrase, len(surfaces)) if phrase else best
            if not may_go_on:
                break
        return best

    def _look_up_phrase(self, surfaces: tuple[str, ...]) -> tuple[Word | None, bool]:
        """Return the expression that these words make, if any, and whether a longer one begins so."""
        dictionary = self.dictionary
        assert dictionary.vocabulary
        words = [(self._words_in(surface) or (dictionary.word(surface),))[0] for surface in surfaces]
        first, last = words[0], words[-1]
        keys = [" ".join(forms) for forms in product(*(word.forms[:3] for word in words))]
        may_go_on = any(next(dictionary.vocabulary.lemmas.iterkeys(key + " "), None) for key in keys)
        entries = dictionary.best_entries(keys[0], [(key, range(4)) for key in keys])
        # "work on" is no verb in "his work on", nor is "the city" London or "a white house" Washington's.
        if first.pos != VERB or not entries[VERB].lemma.endswith(last.key):
            entries[VERB] = NO_ENTRY
        noun = entries[NOUN]
        in_lower_case = all(word.case == Case.LOWER for word in words)
        changed_head = dictionary.language == "en" and not noun.lemma.startswith(first.key + " ")
        if (
            (first.stop and (first.case == Case.LOWER or last.case == Case.LOWER))
            or (last.stop and last.case == Case.LOWER and not last.key.isdigit())
            or (in_lower_case and len(words) == 2 and not dictionary.has_case(noun, Case.LOWER))
            or (changed_head and (len(words) == 2 or first.pos != NOUN))
        ):
            entries[NOUN] = NO_ENTRY
        if first.stop and not entries[ADVERB].size and not entries[NOUN].size:
            return None, may_go_on
        if not any(entry.size for entry in entries):
            return None, may_go_on
        surface = " ".join(surfaces).replace(" '", "'")
        return dictionary.word_of(surface, keys[0], entries, stop=False), may_go_on


def _is_loose_compound(parts: list[Word]) -> bool:
    """Tell "carbon-rich" and "20-year", which are two words, from "COVID-19" and "scikit-learn"."""
    if parts[-1].key.isdigit() and len(parts) == 2 and parts[0].case != Case.LOWER:
        return False
    return parts[0].case != Case.LOWER or all(part.pos >= 0 or part.stop for part in parts)
