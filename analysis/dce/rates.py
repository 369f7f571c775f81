"""A rate with its interval, and how one is written."""

from typing import NamedTuple


class Rate(NamedTuple):
    """`estimate` is None when the model is not identified: the range is then the answer."""

    estimate: float | None
    low: float
    high: float

    def inverse(self) -> "Rate":
        return Rate(self.estimate and 1 / self.estimate, 1 / self.high, 1 / self.low)


def percent(share: float) -> str:
    """With at least two significant digits, since prosecutions are rare."""
    if share == 1:
        return "100%"
    return f"{share:.1%}" if share >= 0.01 else f"{100 * share:.2g}%"
