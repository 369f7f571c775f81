"""The trained classifier: a weight for each feature, stored as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tippee.kb.records import Release
from tippee.nlp.classifier.features import Vocabulary

SHIPPED = Path(__file__).parents[1] / "models" / "classifier.npz"
THRESHOLD = 0.5


@dataclass(frozen=True)
class Classifier:
    vocabulary: Vocabulary
    features: NDArray[np.int64]
    weights: NDArray[np.float32]
    bias: float

    def probability(self, releases: Sequence[Release]) -> NDArray[np.float64]:
        scores = np.full(len(releases), self.bias)
        for i, release in enumerate(releases):
            columns, values = self.vocabulary.values(release, self.features)
            scores[i] += (self.weights[columns] * values).sum()
        return 1 / (1 + np.exp(-scores))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            words=self.vocabulary.known,
            features=self.features,
            weights=self.weights,
            bias=self.bias,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            vocabulary = Vocabulary(saved["words"].tolist())
            return cls(vocabulary, saved["features"], saved["weights"], float(saved["bias"]))


def insider_probability(releases: Sequence[Release]) -> NDArray[np.float64]:
    """For each document, the calibrated probability that it reports an insider-trading matter."""
    return _shipped().probability(releases)


@cache
def _shipped() -> Classifier:
    return Classifier.load(SHIPPED)
