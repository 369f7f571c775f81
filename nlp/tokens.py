"""spaCy's English tokenizer, asked only about what it has not seen before."""

from functools import cache
from itertools import chain
from typing import Any

_MAX_REMEMBERED = 200_000
# The tokens of each run of characters between spaces.
_remembered: dict[str, list[str]] = {}


def tokenize(text: str) -> list[str]:
    """Several times faster than spaCy alone, whose own cache holds only 10,000 entries."""
    global _remembered
    if len(_remembered) > _MAX_REMEMBERED:
        _remembered = {}
    chunks, known = text.split(), _remembered
    unseen = set(chunks).difference(known)
    known.update({chunk: [chunk] for chunk in unseen if chunk.isalpha()})
    if punctuated := [chunk for chunk in unseen if not chunk.isalpha()]:
        pieces: list[str] = []
        for token in _tokenizer()(" ".join(punctuated) + " "):
            pieces.append(token.text)
            if token.whitespace_:
                known["".join(pieces)], pieces = pieces, []
    return list(chain.from_iterable(map(known.__getitem__, chunks)))


@cache
def _tokenizer() -> Any:
    from spacy.lang.en import English

    tokenizer: Any = English().tokenizer
    tokenizer.url_match = None
    return tokenizer
