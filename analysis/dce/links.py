"""Links from a linear index to a log probability, with two derivatives, exact in both tails."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from tippee.kb.arrays import Floats

# Below this index the logit's and the cloglog's log probability is a straight line.
_LINEAR_BELOW = -40.0
# Above this one the cloglog's probability is within 1e-280 of 1.
_CLOGLOG_CERTAIN = 6.5


class Link(NamedTuple):
    # The log probability at an index, its slope and its curvature.
    log_probability: Callable[[Floats], tuple[Floats, Floats, Floats]]
    index_of: Callable[[float], float]


def _logit(index: Floats) -> tuple[Floats, Floats, Floats]:
    curved = np.maximum(index, _LINEAR_BELOW)
    odds_against = np.exp(-curved)
    minus_probability = -1 / (1 + odds_against)
    curvature = odds_against * minus_probability
    slope = -curvature
    curvature *= -minus_probability
    return index - curved - np.log1p(odds_against), slope, curvature


def _probit(index: Floats) -> tuple[Floats, Floats, Floats]:
    slope = np.sqrt(2 / np.pi) / special.erfcx(-index / np.sqrt(2))
    return special.log_ndtr(index), slope, -slope * (index + slope)


def _cloglog(index: Floats) -> tuple[Floats, Floats, Floats]:
    hazard = np.exp(np.clip(index, _LINEAR_BELOW, _CLOGLOG_CERTAIN))
    odds_against = 1 / np.expm1(hazard)
    slope = hazard * odds_against
    value = np.minimum(index - _LINEAR_BELOW, 0) - np.log1p(odds_against)
    return value, slope, slope * (1 - hazard - slope)


LINKS = {
    "logit": Link(_logit, lambda p: float(special.logit(p))),
    "probit": Link(_probit, lambda p: float(special.ndtri(p))),
    "cloglog": Link(_cloglog, lambda p: float(np.log(-np.log1p(-p)))),
}


class LogProbability(NamedTuple):
    """Each row's log probability, and its derivatives by the equations' indices.

    Equations are numbered. A derivative that is left out is zero, and a pair is in rising order.
    """

    value: Floats
    first: dict[int, Floats]
    second: dict[tuple[int, int], Floats]
