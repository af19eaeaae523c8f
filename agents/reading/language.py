"""Which language a page is in."""

from functools import cache
from typing import TYPE_CHECKING

from agents.lexicon.lexicon import primary_language
from agents.lexicon.vocabulary import LANGUAGES

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

SAMPLE_LENGTH = 500
# In log odds. A few words fit many languages, and then one that we can read is the best bet.
HEAD_START = dict.fromkeys(LANGUAGES, 6.0) | {"en": 10.0}


def language_of(declared: str | None, title: str, text: str) -> str:
    """Return the declared language's primary tag, else the identified one, or "" for no words."""
    if language := primary_language(declared):
        return language
    middle = max(len(text) - SAMPLE_LENGTH, 0) // 2  # The ends of a page hold its menus and credits.
    sample = f"{title[:SAMPLE_LENGTH]} {text[middle : middle + SAMPLE_LENGTH]}"
    if not any(map(str.isalpha, sample)):
        return ""
    scores = _identifier().rank(sample.lower())
    return primary_language(max(scores, key=lambda score: score[1] + HEAD_START.get(score[0], 0))[0])


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
