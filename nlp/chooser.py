"""The small model that chooses among candidates: a probability for each dict of features.

A logistic regression reads all the features. Boosted trees read the frequent ones and the
regression's score. A last logistic step, fitted out of fold, makes the two a calibrated
probability. Predicting needs only NumPy; `chooser_fitting` does the fitting.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tippee.nlp.model_files import models_folder

Features = Mapping[str, float]
Floats = NDArray[np.float64]
_ROWS_AT_ONCE = 2_000


@dataclass(frozen=True)
class Chooser:
    """The first `tree_width` of `features` are the trees' columns; the linear score is one more."""

    features: NDArray[np.str_]
    weights: Floats
    tree_width: NDArray[np.intp]
    # Complete binary trees, one a row, with node i's children at 2i + 1 and 2i + 2.
    split_columns: NDArray[np.intp]
    thresholds: Floats
    leaves: Floats
    # The weights of the linear score and of the trees' score, and the intercept.
    calibration: Floats

    def probabilities(self, rows: Sequence[Features]) -> list[float]:
        found: list[float] = []
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            linear, trees = self._scores(rows[start : start + _ROWS_AT_ONCE])
            logit = self.calibration[0] * linear + self.calibration[1] * trees + self.calibration[2]
            # Rounded, so that the order in which features were added up leaves no trace.
            found += (1 / (1 + np.exp(-np.clip(logit, -9, 9)))).round(4).tolist()
        return found

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{f.name: getattr(self, f.name) for f in fields(self)})
        load_chooser.cache_clear()

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features.tolist())}

    def _scores(self, rows: Sequence[Features]) -> tuple[Floats, Floats]:
        columns = np.fromiter(
            map(self._columns.get, chain.from_iterable(rows), repeat(-1)), np.intp
        )
        values = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64)
        owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        known = columns >= 0
        columns, values, owners = columns[known], values[known], owners[known]
        terms = self.weights[columns] * squash(values)
        linear = np.bincount(owners, terms, len(rows)).astype(np.float64)
        if not len(self.leaves):
            return linear, np.zeros(len(rows))
        table = np.zeros((len(rows), int(self.tree_width) + 1))
        frequent = columns < self.tree_width
        table[owners[frequent], columns[frequent]] = values[frequent]
        table[:, -1] = linear
        return linear, self._walk_trees(table)

    def _walk_trees(self, table: Floats) -> Floats:
        count, splits = self.split_columns.shape
        roots = np.arange(count) * splits
        row_starts = np.arange(len(table))[:, None] * table.shape[1]
        nodes = np.zeros((len(table), count), np.intp)
        for _ in range(splits.bit_length()):
            at = nodes + roots
            right = table.take(row_starts + self.split_columns.take(at)) > self.thresholds.take(at)
            nodes = 2 * nodes + 1 + right
        reached = self.leaves.take(nodes - splits + np.arange(count) * (splits + 1))
        return np.asarray(reached.sum(axis=1), np.float64)


def squash(values: Floats) -> Floats:
    """Keeps 0 and 1, and stops a count or a distance from swamping the regression."""
    return np.asarray(np.sign(values) * np.log2(1 + np.abs(values)))


@cache
def load_chooser(name: str) -> Chooser:
    """The model in `<name>.npz` of the models' folder."""
    with np.load(models_folder() / f"{name}.npz") as arrays:
        return Chooser(**arrays)
