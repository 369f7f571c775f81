"""Run a trained Keras LSTM in NumPy, so that only training needs TensorFlow."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tippee.kb.arrays import Singles


class Layer:
    """One Keras LSTM layer, stepping many sequences at once. A sequence is a column.

    Its gates are sigmoids that rise to `widest`.
    """

    def __init__(self, weights: Sequence[Singles], sequences: int, widest: float = 1) -> None:
        kernel, recurrent, bias = weights
        self._half_open = widest / 2
        self._units = len(recurrent)
        # sigmoid(x) is (1 + tanh(x / 2)) / 2, so one tanh serves all four gates.
        halved = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), self._units)
        self._matrix = np.ascontiguousarray((np.vstack([recurrent, kernel, bias]) * halved).T)
        self._state = np.zeros((self._matrix.shape[1], sequences), np.float32)
        self._state[-1] = 1
        self._cells = np.zeros((self._units, sequences), np.float32)

    def step(self, inputs: Singles) -> Singles:
        """Feed one day to the first sequences, a column of `inputs` each; return their outputs."""
        state, cells = self._state[:, : inputs.shape[1]], self._cells[:, : inputs.shape[1]]
        state[self._units : -1] = inputs
        gates = self._matrix @ state
        np.tanh(gates, out=gates)
        admit, keep, candidate, emit = gates.reshape(4, self._units, -1)
        for gate in (admit, keep, emit):
            gate += 1
        cells *= keep
        cells += admit * candidate
        cells *= self._half_open
        emit *= self._half_open
        return np.multiply(emit, np.tanh(cells), out=state[: self._units])

    def restart(self, sequence: int) -> None:
        self._state[: self._units, sequence] = self._cells[:, sequence] = 0


@cache
def import_keras() -> Any:
    """Keras on TensorFlow, without the notices that TensorFlow prints as it loads."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    import keras

    return keras
