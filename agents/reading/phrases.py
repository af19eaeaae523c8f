"""Text as a list of words, in which "black holes" and "New York" are one word each."""

from functools import lru_cache
from itertools import chain, count, product

from agents.lexicon.vocabulary import ADJECTIVE, ADVERB, NOUN, VERB, LetterCase
from agents.reading.lemmas import ALL_POS
from agents.reading.tokens import pieces, tokenise
from agents.reading.words import NO_ENTRY, Dictionary, Entry, Word

CACHED_TOKENS = 10_000
LONGEST_PHRASE = 5
PARTICLES = frozenset({"up", "down", "out", "off", "over"})


class WordFinder:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._words_in = lru_cache(CACHED_TOKENS)(self._split)
        self._phrase = lru_cache(CACHED_TOKENS // 4)(self._look_up_phrase)

    def words(self, text: str) -> list[Word]:
        """Return the words of clean text, taking the longest expression at each place."""
        single = list(chain.from_iterable(map(self._words_in, tokenise(text))))
        beginnings = [
            place
            for place, word, following in zip(count(), single, single[1:])
            if word.next_words and not word.next_words.isdisjoint(following.forms)
        ]
        words: list[Word] = []
        done = 0
        for place in beginnings:
            if place >= done and (found := self._longest_phrase(single[place : place + LONGEST_PHRASE])):
                phrase, length = found
                words += single[done:place]
                words.append(phrase)
                done = place + length
        return words + single[done:]

    def word(self, surface: str) -> Word:
        """What the dictionary says of one word, from the cache where that has it whole."""
        return self._words_in(surface)[0] if surface.isalpha() else self.dictionary.word(surface)

    def _split(self, token: str) -> tuple[Word, ...]:
        words = []
        for piece in pieces(token, self.dictionary.language):
            word = self.dictionary.word(piece)
            if word.pos < 0 and not word.stop and "-" in piece:
                parts = [found for part in piece.split("-") if part for found in self._words_in(part)]
                words += parts if _is_loose_compound(parts) else [word]
            else:
                words.append(word)
        return tuple(words)

    def _longest_phrase(self, words: list[Word]) -> tuple[Word, int] | None:
        best = None
        surfaces: tuple[str, ...] = (words[0].surface,)
        next_words = words[0].next_words
        for word in words[1:]:
            if next_words.isdisjoint(word.forms):
                break
            surfaces += (word.surface,)
            phrase, next_words = self._phrase(surfaces)
            best = (phrase, len(surfaces)) if phrase else best
        return best

    def _look_up_phrase(self, surfaces: tuple[str, ...]) -> tuple[Word | None, frozenset[str]]:
        """Return the expression that these words make, if any, and the words that may lengthen it."""
        dictionary = self.dictionary
        words = list(map(self.word, surfaces))
        keys = [" ".join(forms) for forms in product(*[word.forms[:3] for word in words])]
        entries = dictionary.best_entries([(key, ALL_POS, 0.0) for key in keys])
        entries = [
            entry if entry[3] and self._is_meant(words, entry, pos) else NO_ENTRY
            for pos, entry in enumerate(entries)
        ]
        if entries == [NO_ENTRY] * 4:
            return None, dictionary.next_words(keys)
        surface = " ".join(surfaces).replace(" '", "'")
        phrase = dictionary.word_of(surface, keys[0], entries, stop=False)
        return phrase, phrase.next_words

    def _is_meant(self, words: list[Word], entry: Entry, pos: int) -> bool:
        """Many listed expressions occur by chance: "work in", "kind of", "the city", "a white house"."""
        first, last, lemma = words[0], words[-1], entry[1]
        if pos == VERB:
            whole = last.key in PARTICLES or not last.stop
            return first.pos == VERB and not first.stop and whole and lemma.endswith(last.key)
        if pos == ADJECTIVE:
            return last.case != LetterCase.LOWER and self.dictionary.has_case(entry, LetterCase.CAPITAL)
        if pos == ADVERB:
            return first.stop and lemma.startswith(first.key) and lemma.endswith(last.key) and not last.stop
        if first.stop and LetterCase.LOWER in (first.case, last.case):
            return False
        if last.stop and last.case == LetterCase.LOWER and not last.key.isdigit():
            return False
        if (
            len(words) == 2
            and first.case == last.case == LetterCase.LOWER
            and not self.dictionary.has_case(entry, LetterCase.LOWER)
        ):
            return False
        # In English only "heads of state" and its like inflect their first word.
        return (
            self.dictionary.language != "en"
            or lemma.startswith(first.key + " ")
            or (len(words) > 2 and first.pos == NOUN)
        )


def _is_loose_compound(parts: list[Word]) -> bool:
    """Tell "carbon-rich" and "Google-owned", which are two words, from "COVID-19" and "scikit-learn"."""
    if len(parts) < 2 or (len(parts) == 2 and parts[0].case != LetterCase.LOWER and parts[1].key.isdigit()):
        return False
    if all(part.pos >= 0 or part.stop for part in parts):
        return True
    return parts[0].case != LetterCase.LOWER and (parts[-1].case == LetterCase.LOWER or parts[-1].pos > NOUN)
