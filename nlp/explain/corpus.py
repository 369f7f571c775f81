"""The releases as a TF-IDF matrix, with the labels that can be learned from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from tippee.kb.arrays import Floats, Indexes, Mask
from tippee.kb.records import Release
from tippee.nlp.classifier import THRESHOLD, insider_probability
from tippee.nlp.explain.terms import terms

KEYWORD = "insider"
# A word that only one release uses tells nothing about any other.
FEWEST_RELEASES = 2
_STOP_WORDS = ENGLISH_STOP_WORDS | {word.capitalize() for word in ENGLISH_STOP_WORDS}


class Labels(NamedTuple):
    number: str
    keyword_in_title: bool
    keyword_in_body: bool
    classified: bool


@dataclass(frozen=True)
class Corpus:
    """A row for each release, by number, and a column for each term, alphabetically."""

    labels: Sequence[Labels]
    terms: NDArray[np.object_]
    idf: Floats
    tfidf: csc_array

    @classmethod
    def without_terms(cls, labels: Sequence[Labels]) -> Self:
        return cls(labels, np.array([], object), np.array([]), csc_array((len(labels), 0)))

    @property
    def keyword(self) -> Mask:
        return np.array([row.keyword_in_title or row.keyword_in_body for row in self.labels], bool)

    @property
    def classified(self) -> Mask:
        return np.array([row.classified for row in self.labels], bool)

    def label(self, variant: str) -> Mask:
        return self.classified if variant == "classifier" else self.keyword

    def columns(self, variant: str) -> Indexes:
        """The terms from which a variant may learn. A name is never one of them."""
        masked = variant == "masked"
        return np.flatnonzero(
            [not (term.istitle() or (masked and KEYWORD in term)) for term in self.terms]
        )


def label_release(release: Release) -> Labels:
    return Labels(
        release.number,
        KEYWORD in release.title.lower(),
        KEYWORD in release.text.lower(),
        bool(insider_probability([release])[0] >= THRESHOLD),
    )


def counted_terms(release: Release) -> list[str]:
    return [term for term in terms(release) if term not in _STOP_WORDS]


def count_terms(releases: Iterable[Release]) -> Corpus:
    """The corpus, made in this process from releases in the order of their numbers."""
    labels = []

    def labelled() -> Iterator[Release]:
        for release in releases:
            labels.append(label_release(release))
            yield release

    vectorizer = CountVectorizer(analyzer=counted_terms, min_df=FEWEST_RELEASES, dtype=np.float32)
    try:
        tfidf = csc_array(vectorizer.fit_transform(labelled()))
    except ValueError:
        # No two releases share a word.
        return Corpus.without_terms(labels)
    uses = np.diff(tfidf.indptr)
    # Spark's formula. That of scikit-learn adds 1.
    idf = np.log((len(labels) + 1) / (uses + 1))
    tfidf.data *= np.repeat(idf, uses)
    return Corpus(labels, vectorizer.get_feature_names_out(), idf, tfidf)
