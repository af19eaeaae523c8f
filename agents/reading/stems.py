"""Stems: one spelling for all the forms of a word."""

import importlib
import sys
from collections.abc import Callable
from functools import lru_cache

SNOWBALL_LANGUAGES = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "nn": "norwegian",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}
OTHER_SCRIPTS = {"ar", "bg", "bn", "el", "fa", "he", "hi", "ja", "ko", "ru", "ta", "th", "uk", "ur", "zh"}
CAPITALISES_NOUNS = {"de", "lb"}
PREFIX_LETTERS = 6  # stand in for a stem where Snowball has no rules
STEM_LETTERS = 5  # enough to know a word again in most of its forms, with no stemmer
CACHED_WORDS = 10_000


@lru_cache(maxsize=8)
def stemmer_for(language: str) -> Callable[[str], str]:
    """The stem of a lower-case word. A word in Latin letters amid another script is taken for English."""
    _import_nltk()
    from nltk.stem.snowball import SnowballStemmer

    own = SnowballStemmer(SNOWBALL_LANGUAGES[language]).stem if language in SNOWBALL_LANGUAGES else None
    english = SnowballStemmer("english").stem

    @lru_cache(CACHED_WORDS)
    def stem(word: str) -> str:
        if not word.isalpha() and any(map(str.isdigit, word)):
            return word
        if word.isascii() and language in OTHER_SCRIPTS:
            return english(word)
        return (own(word) or word) if own else word[:PREFIX_LETTERS]

    return stem


def term_of(word: str, language: str) -> str:
    """One name for a word's forms, in a language that has no wordnet.

    What looks like an international name stays whole, and so is the same term in every language.
    """
    lower = word.lower()
    named = language in OTHER_SCRIPTS or (word != lower and language not in CAPITALISES_NOUNS)
    return lower if (named and word.isascii()) or not word.isalpha() else stemmer_for(language)(lower)


def _import_nltk() -> None:
    """Only a process that reads pages pays for it.

    NLTK imports SciPy's statistics if it can, for one test that we never use. They take 45 MB and a second.
    """
    hidden = sys.modules.setdefault("scipy.stats", None) is None  # type: ignore[arg-type]
    try:
        importlib.import_module("nltk")
    finally:
        if hidden:
            del sys.modules["scipy.stats"]
