"""Normalized cross-correlation (NCC): no mean is removed, and a silent signal scores 0.

At lag k it is the sum of x[i + k] * y[i] over the product of the two Euclidean norms, so a
positive lag means that x comes later than y.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from tippee.kb.arrays import Floats

# Products are taken in blocks of about this many numbers, which stay in the processor's cache.
_BLOCK = 200_000
_PATTERNS_AT_ONCE = 8


def unit(signals: ArrayLike) -> Floats:
    """Each signal along the last axis, scaled to length 1."""
    values = np.asarray(signals, dtype=np.float64)
    norms = np.sqrt(np.einsum("...i,...i->...", values, values))[..., None]
    return np.asarray(values / np.where(norms > 0, norms, 1))


def lags(length: int) -> NDArray[np.int64]:
    """Every lag at which two signals of this length overlap."""
    return np.arange(1 - length, length)


def ncc_by_lag(signals: ArrayLike, pattern: ArrayLike) -> Floats:
    """The NCC of one signal, or of each row, with a pattern of its length, at each of `lags`."""
    return unit(signals) @ at_lags(unit(pattern)).T


def peak_ncc(signals: ArrayLike, patterns: ArrayLike) -> Floats:
    """The highest NCC over the lags, for each signal (row) and pattern (column), to 1e-6."""
    columns = np.ascontiguousarray(unit(signals).T, dtype=np.float32)
    shifted = at_lags(unit(patterns).astype(np.float32))
    length, count = columns.shape
    peaks = np.empty((len(shifted), count), np.float32)
    for first in range(0, len(shifted), _PATTERNS_AT_ONCE):
        some = shifted[first : first + _PATTERNS_AT_ONCE]
        rows = some.reshape(-1, length)
        step = max(1, _BLOCK // len(rows))
        for start in range(0, count, step):
            products = (rows @ columns[:, start : start + step]).reshape(*some.shape[:2], -1)
            products.max(axis=1, out=peaks[first : first + len(some), start : start + step])
    return peaks.T


def sliding_ncc(series: ArrayLike, patterns: ArrayLike) -> Floats:
    """The NCC at lag 0 of each pattern (row) with each stretch of a series (column), to 1e-6."""
    shapes = unit(patterns).astype(np.float32)
    values, length = np.asarray(series, dtype=np.float32), shapes.shape[1]
    matches = np.empty((len(shapes), max(0, len(values) - length + 1)), np.float32)
    step = _BLOCK // length
    for start in range(0, matches.shape[1], step):
        block = values[start : start + step + length - 1]
        # A stretch to a column: each row is then one plain copy.
        stretches = sliding_window_view(block, len(block) - length + 1).copy()
        norms = np.sqrt(np.einsum("ij,ij->j", stretches, stretches))
        np.divide(
            shapes @ stretches, np.where(norms > 0, norms, 1), out=matches[:, start : start + step]
        )
    return matches


def at_lags(patterns: Floats) -> Floats:
    """Each pattern as it lies under a signal at each of `lags`: (..., lag, day)."""
    length = patterns.shape[-1]
    padded = np.zeros((*patterns.shape[:-1], 3 * length - 2), patterns.dtype)
    padded[..., length - 1 : 2 * length - 1] = patterns
    return sliding_window_view(padded, length, axis=-1)[..., ::-1, :]
