"""The dictionary forms that a written word may stand for."""

from collections.abc import Iterator, Mapping, Sequence

from agents.lexicon.vocabulary import ADJECTIVE, NOUN, VERB

ALL_POS = (0, 1, 2, 3)
Guess = tuple[str, Sequence[int]]  # A lemma, and the parts of speech that it may have.


def _endings(rules: str) -> list[tuple[str, ...]]:
    return [tuple(rule.split(">")) for rule in rules.split()]


_ENGLISH_ENDINGS = {
    NOUN: _endings("s> ses>s xes>x zes>z ches>ch shes>sh oes>o men>man ies>y"),
    VERB: _endings("s> ies>y es> ed>e ed> ing>e ing>"),
    ADJECTIVE: _endings("er> est> er>e est>e"),
}
PLURAL_ENDINGS = {
    "it": _endings("i>o i>e e>a i>a chi>co ghi>go che>ca ghe>ga i>io ce>cia ge>gia"),
    "es": _endings("s> es> ces>z ones>ón anes>án eses>és ines>ín"),
    "pt": _endings("s> es> ões>ão ães>ão ais>al éis>el eis>el óis>ol ns>m is>il eses>ês"),
    "fr": _endings("s> x> aux>al aux>ail"),
}
_FEMININE_ENDINGS = {
    "it": _endings("a>o e>o che>co"),
    "es": _endings("a>o as>o ora>or oras>or esa>és esas>és"),
    "pt": _endings("a>o as>o ora>or oras>or esa>ês esas>ês eia>eu eias>eu"),
    "fr": _endings("e> es> nne>n nnes>n lle>l lles>l ive>if ives>if euse>eux euses>eux ère>er ères>er"),
}


def english_lemmas(key: str, irregular: Mapping[str, list[tuple[str, int]]]) -> Iterator[Guess]:
    yield key, ALL_POS
    listed = irregular.get(key, [])
    for lemma, pos in listed:
        yield lemma, (pos,)
    if len(key) > 3 and not key.endswith("ss"):
        for pos, endings in _ENGLISH_ENDINGS.items():
            if all(pos != listed_pos for _, listed_pos in listed):
                yield from ((lemma, (pos,)) for lemma in _stripped(key, endings))


def romance_lemmas(key: str, language: str) -> Iterator[Guess]:
    yield key, ALL_POS
    if len(key) > 3:
        yield from ((lemma, (NOUN, ADJECTIVE)) for lemma in _stripped(key, PLURAL_ENDINGS[language]))
        yield from ((lemma, (ADJECTIVE,)) for lemma in _stripped(key, _FEMININE_ENDINGS[language]))
    yield dictionary_lemma(key, language), (NOUN, VERB, ADJECTIVE)


def dictionary_lemma(word: str, language: str) -> str:
    """Return the word's lemma in lower case, or the word where the language has no dictionary."""
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return (simplemma.lemmatize(word, language) if word and language in SUPPORTED_LANGUAGES else word).lower()


def _stripped(key: str, endings: list[tuple[str, ...]]) -> list[str]:
    return [key[: -len(old)] + new for old, new in endings if key.endswith(old)]
