"""The terms that are counted in a release."""

import re

from tippee.kb.records import Release
from tippee.nlp.classifier.model import load_classifier
from tippee.nlp.classifier.words import words

_LOWER_CASE_WORD = re.compile(r"(?<!\S)[^\W\d_A-Z]+")


def terms(release: Release) -> list[str]:
    """Ordinary words in lower case, and names capitalised so that they can be told apart.

    A name is a word that the classifier does not know and the release never puts in lower case.
    """
    known = load_classifier().vocabulary.numbers
    lower_case = set(_LOWER_CASE_WORD.findall(release.text))
    return [
        word if word in lower_case or word in known else word.capitalize()
        for word in words(release)
        if len(word) > 2 and word.isalpha()
    ]
