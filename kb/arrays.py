"""The kinds of NumPy array that the stages work on, and two steps that daily series share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Singles = NDArray[np.float32]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Days = NDArray[np.datetime64]


def log_or_nan(values: Floats) -> Floats:
    """Logarithms, with NaN for a day without a price or a trade."""
    return np.log(np.where(values > 0, values, np.nan))


def around(values: Floats, centres: Indexes, offsets: ArrayLike) -> Floats:
    """A row for each centre, of the values at these offsets. NaN past the ends, or if it is -1."""
    wanted = centres[:, None] + np.asarray(offsets)
    known = (centres[:, None] >= 0) & (wanted >= 0) & (wanted < len(values))
    return np.append(values, np.nan)[np.where(known, wanted, -1)]
