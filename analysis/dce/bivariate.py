"""The log probability of both crime and detection when their errors are correlated normals."""

import numpy as np
from scipy import special

from tippee.analysis.dce.links import LINKS, LogProbability
from tippee.kb.arrays import Floats

MAX_CORRELATION = 0.999
# Owen's formula is exact to 1e-16 in absolute terms, which is too coarse this near to 0 or 1.
_TAIL = 1e-6
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(64)
# The tail's integral stops where its integrand has fallen by this many logs.
_DECAY = 36
_LOG_ROOT_TWO_PI = np.log(2 * np.pi) / 2


def correlation(index: float) -> float:
    """The correlation that an unbounded parameter stands for."""
    return float(MAX_CORRELATION * np.tanh(index))


def correlation_slope(index: float) -> float:
    return float(MAX_CORRELATION * (1 - np.tanh(index) ** 2))


def log_joint(a: Floats, b: Floats, index: float) -> LogProbability:
    """log P(U < a, V < b), with derivatives by a, b and the index of the correlation."""
    rho, stretch = correlation(index), correlation_slope(index)
    variance = 1 - rho**2
    value = log_cdf(a, b, rho)

    def slope(x: Floats, other: Floats) -> Floats:
        conditional = special.log_ndtr((other - rho * x) / np.sqrt(variance))
        return np.asarray(np.exp(conditional - x**2 / 2 - _LOG_ROOT_TWO_PI - value))

    by_a, by_b = slope(a, b), slope(b, a)
    distance = (a**2 - 2 * rho * a * b + b**2) / variance
    by_rho = np.exp(-distance / 2 - value) / (2 * np.pi * np.sqrt(variance))
    twice_by_rho = by_rho * ((rho + a * b - rho * distance) / variance - by_rho)
    by_index = by_rho * stretch
    return LogProbability(
        value,
        {0: by_a, 1: by_b, 2: by_index},
        {
            (0, 0): -by_a * (a + by_a) - rho * by_rho,
            (1, 1): -by_b * (b + by_b) - rho * by_rho,
            (0, 1): by_rho - by_a * by_b,
            (0, 2): -by_index * ((a - rho * b) / variance + by_a),
            (1, 2): -by_index * ((b - rho * a) / variance + by_b),
            (2, 2): twice_by_rho * stretch**2 - 2 * np.tanh(index) * by_index,
        },
    )


def log_cdf(a: Floats, b: Floats, rho: float) -> Floats:
    """The log of the standard bivariate normal distribution function."""
    probability = _owen(a, b, rho)
    value: Floats = np.log(np.maximum(probability, _TAIL))
    if (low := probability < _TAIL).any():
        value[low] = _log_lower_tail(a[low], b[low], rho)
    if (high := probability > 1 - _TAIL).any():
        neither = np.exp(_log_lower_tail(-a[high], -b[high], rho))
        value[high] = np.log1p(neither - special.ndtr(-a[high]) - special.ndtr(-b[high]))
    return value


def _owen(a: Floats, b: Floats, rho: float) -> Floats:
    a, b = (np.where(np.abs(x) < 1e-100, 1e-100, x) for x in (a, b))
    spread = np.sqrt(1 - rho**2)
    return np.asarray(
        (special.ndtr(a) + special.ndtr(b) - ((a < 0) != (b < 0))) / 2
        - special.owens_t(a, (b - rho * a) / (a * spread))
        - special.owens_t(b, (a - rho * b) / (b * spread))
    )


def _log_lower_tail(a: Floats, b: Floats, rho: float) -> Floats:
    """Integrate the lesser variable's density times the other's conditional probability."""
    lesser, greater = np.minimum(a, b), np.maximum(a, b)
    spread = np.sqrt(1 - rho**2)
    _, slope, curvature = LINKS["probit"].log_probability((greater - rho * lesser) / spread)
    # The log integrand falls at least as fast as a parabola with this slope and bend.
    fall = -lesser - slope * rho / spread
    bend = 1 - curvature * (min(rho, 0) / spread) ** 2
    half_width = _DECAY / (fall + np.sqrt(fall**2 + 2 * bend * _DECAY))
    x = lesser[:, None] - half_width[:, None] * (_NODES + 1)
    integrand = special.log_ndtr((greater[:, None] - rho * x) / spread) - x**2 / 2
    total = special.logsumexp(integrand, b=_NODE_WEIGHTS, axis=1)
    return np.asarray(total + np.log(half_width) - _LOG_ROOT_TWO_PI)
