"""Fit a `Chooser` with scikit-learn."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from tippee.kb.arrays import Floats, Indexes, Mask
from tippee.kb.errors import TippeeError
from tippee.nlp.chooser import Chooser, squash
from tippee.nlp.features import Features, regrouped

FOLDS = 5


@dataclass(frozen=True)
class Settings:
    """With no `trees`, the chooser is a calibrated logistic regression."""

    regularisation: float = 0.3  # scikit-learn's C: smaller is stronger
    trees: int = 120
    depth: int = 4
    learning_rate: float = 0.07
    tree_features: int = 200
    # A feature must occur in this many groups, which keeps out what is peculiar to one case.
    min_groups: int = 3


WORDING = Settings(regularisation=0.5, trees=0)
CHOICE = Settings(regularisation=0.04, trees=160, learning_rate=0.04, tree_features=120)

# What a label says of a mention: the labelled value that it has, "" if it may be of the same
# kind all the same (a later trade, a part of the total), or None if it is not.
Claim = str | float | None


@dataclass(frozen=True)
class Fitter:
    """Fits and saves choosers. Its methods take one list for each release, and return for each
    the probabilities from models that never saw its group.
    """

    groups: Sequence[str]
    folder: Path

    def fit(
        self,
        name: str,
        rows: Iterable[Sequence[Features]],
        truths: Iterable[Sequence[bool]],
        settings: Settings,
    ) -> list[list[float]]:
        batches = list(rows)
        chooser, chances = fit_chooser(
            list(chain(*batches)),
            list(chain(*truths)),
            [group for group, batch in zip(self.groups, batches, strict=True) for _ in batch],
            settings,
        )
        chooser.save(self.folder / f"{name}.npz")
        return regrouped(chances, batches)

    def fit_mentions(
        self, name: str, rows: list[list[Features]], claims: list[list[Claim]], likely: float
    ) -> list[list[float]]:
        """Labels give values, not places, so a first fit decides which mentions state them.

        A mention that it scores above `likely` counts without a label to show it.
        """
        scores = self.fit(name, rows, ([bool(claim) for claim in own] for own in claims), WORDING)
        return self.fit(name, rows, map(partial(_settle, likely), claims, scores), WORDING)


def fit_chooser(
    rows: Sequence[Features],
    chosen: Sequence[bool],
    groups: Sequence[str],
    settings: Settings = Settings(),
) -> tuple[Chooser, list[float]]:
    """The model, and for each row the probability from models that never saw its group."""
    truth = np.array(chosen, bool)
    folds = np.array([zlib.crc32(group.encode()) % FOLDS for group in groups])
    if any(len(set(truth[folds != fold])) < 2 for fold in range(FOLDS)):
        raise TippeeError("There are too few labelled releases to train on.")
    features, matrix = _matrix(rows, groups, settings)
    squashed = matrix.copy()
    squashed.data = squash(squashed.data)
    held_out = [folds == fold for fold in np.unique(folds)]

    scores = np.zeros((len(rows), 2))
    for held in held_out:
        scores[held, 0] = squashed[held] @ _weights(squashed[~held], truth[~held], settings)
    width = min(settings.tree_features, len(features))
    trees = []
    if settings.trees:
        table = np.column_stack([matrix[:, :width].toarray(), scores[:, 0]])
        for held in held_out:
            model = _boost(table[~held], truth[~held], settings)
            scores[held, 1] = model.decision_function(table[held]) - model._baseline_prediction[0]
        trees = [tree.nodes for (tree,) in _boost(table, truth, settings)._predictors]

    calibrator = LogisticRegression().fit(scores, truth)
    chooser = Chooser(
        features,
        _weights(squashed, truth, settings).astype(np.float32),
        np.array(width),
        *_complete_trees(trees, settings.depth),
        calibration=np.append(calibrator.coef_[0], calibrator.intercept_),
    )
    return chooser, calibrator.predict_proba(scores)[:, 1].tolist()


def _matrix(
    rows: Sequence[Features], groups: Sequence[str], settings: Settings
) -> tuple[NDArray[np.str_], Any]:
    """The features that enough groups have, the most widespread first, and their values."""
    seen_in = defaultdict(set)
    for row, group in zip(rows, groups, strict=True):
        for feature in row:
            seen_in[feature].add(group)
    vectorizer = DictVectorizer()
    matrix = sparse.csr_matrix(vectorizer.fit_transform(rows))
    features = np.array(vectorizer.feature_names_)
    spread = np.array([len(seen_in[feature]) for feature in vectorizer.feature_names_])
    # Features named without "=" are the designed ones, which the trees should always get.
    lexical = np.char.find(features, "=") >= 0
    order = np.lexsort((-spread, lexical))
    order = order[spread[order] >= settings.min_groups]
    matrix = matrix[:, order]
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return features[order], matrix


def _weights(matrix: Any, truth: Mask, settings: Settings) -> Floats:
    model = LogisticRegression(C=settings.regularisation, solver="liblinear", random_state=0)
    return np.asarray(model.fit(matrix, truth).coef_[0])


def _boost(table: Floats, truth: Mask, settings: Settings) -> Any:
    return HistGradientBoostingClassifier(
        max_iter=settings.trees,
        max_depth=settings.depth,
        max_leaf_nodes=None,
        learning_rate=settings.learning_rate,
        l2_regularization=1.0,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(table, truth)


def _complete_trees(trees: list[Any], depth: int) -> tuple[Indexes, Floats, Floats]:
    """Pad every tree to the full depth, so that all can be walked in step."""
    splits = 2**depth - 1
    columns = np.zeros((len(trees), splits), np.intp)
    thresholds = np.full((len(trees), splits), np.inf)
    leaves = np.zeros((len(trees), splits + 1))
    for t, nodes in enumerate(trees):
        pending = [(0, nodes[0])]
        while pending:
            place, node = pending.pop()
            if place >= splits:
                leaves[t, place - splits] = node["value"]
            elif node["is_leaf"]:
                pending.append((2 * place + 1, node))
            else:
                columns[t, place] = node["feature_idx"]
                thresholds[t, place] = node["num_threshold"]
                pending += [
                    (2 * place + 1, nodes[node["left"]]),
                    (2 * place + 2, nodes[node["right"]]),
                ]
    return columns, thresholds, leaves


def _settle(likely: float, claims: list[Claim], scores: list[float]) -> list[bool]:
    """Each labelled value is stated at its likeliest mention, and wherever else it seems to be."""
    best = {
        claim: score
        for score, claim in sorted(zip(scores, claims, strict=True), key=lambda p: p[0])
    }
    return [
        claim is not None and (score > likely or (bool(claim) and score == best[claim]))
        for claim, score in zip(claims, scores, strict=True)
    ]
