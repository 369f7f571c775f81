"""A logistic model over the words of a document."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tippee.kb.records import Release
from tippee.nlp.classifier.words import words

MODEL = Path(__file__).parents[1] / "models" / "classifier.npz"


@cache
def _weights() -> tuple[dict[str, float], float]:
    with np.load(MODEL) as saved:
        weights = dict(zip(saved["words"].tolist(), saved["weights"].tolist(), strict=True))
        return weights, float(saved["bias"])


def insider_probability(releases: Sequence[Release]) -> NDArray[np.float64]:
    """For each document, the probability that it reports an insider-trading matter."""
    weights, bias = _weights()
    scores = [
        sum(weights[word] for word in weights.keys() & words(f"{release.title}\n{release.text}"))
        for release in releases
    ]
    return 1 / (1 + np.exp(-(np.array(scores, dtype=float) + bias)))
