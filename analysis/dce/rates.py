"""A rate with its interval."""

from typing import NamedTuple


class Rate(NamedTuple):
    """`estimate` is None when the model is not identified: the range is then the answer."""

    estimate: float | None
    low: float
    high: float

    def inverse(self) -> "Rate":
        return Rate(self.estimate and 1 / self.estimate, 1 / self.high, 1 / self.low)
