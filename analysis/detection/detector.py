"""The fitted detector. Firms fall in five folds, each scored by what the other four taught."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tippee.analysis.correlation import at_lags, lags, sliding_ncc, unit
from tippee.analysis.detection.signals import SIGNS, TRACE_DAYS, Signals
from tippee.kb.arrays import Floats

FOLDS = 5
WATCH_FEATURES = (*SIGNS, "pattern_match")
# What review knows besides: the market's reaction on days 0 and +1, and the stock's liquidity.
HINDSIGHT = ("news_size", "relative_size", "volume_jump", "liquidity", "run_up_to_news")
MAX_LAG = 3


class Likeness(NamedTuple):
    """How like one prosecuted case, by its place in the detector, a trace is."""

    case: int
    ncc: float
    lag: int


@dataclass(frozen=True)
class Detector:
    """A row for each fold of weights (the intercept last), thresholds and mean case patterns.

    Then a row for each case: its trace of abnormal volume before the news, and what it is.
    """

    watch_weights: Floats
    review_weights: Floats
    thresholds: Floats
    templates: Floats
    traces: Floats
    case_tickers: NDArray[np.str_]
    case_dates: NDArray[np.str_]
    case_firms: NDArray[np.str_]
    case_events: NDArray[np.str_]

    def watch_features(self, signals: Signals, fold: int) -> Floats:
        """WATCH_FEATURES, a row a day."""
        match = np.zeros(len(signals.abnormal))
        match[TRACE_DAYS - 1 :] = sliding_ncc(signals.abnormal, self.templates[[fold]])[0]
        return np.column_stack([signals.signs, match])

    def watch(self, features: Floats, fold: int) -> Floats:
        return weighted(features, self.watch_weights[fold])

    def review(self, features: Floats, hindsight: Floats, fold: int) -> Floats:
        return weighted(np.column_stack([features, hindsight]), self.review_weights[fold])

    def nearest(self, traces: Floats, firm: str, count: int = 3) -> list[list[Likeness]]:
        """For each trace, the cases at other firms that it is most like."""
        by_lag = np.tensordot(unit(traces), self._lagged, (1, 2))
        others = np.flatnonzero(self.case_firms != firm)
        closest = others[np.argsort(-by_lag.max(axis=2)[:, others], kind="stable")[:, :count]]
        return [
            [Likeness(c, float(row[c].max()), int(row[c].argmax()) - MAX_LAG) for c in cases]
            for row, cases in zip(by_lag, closest.tolist(), strict=True)
        ]

    @cached_property
    def _lagged(self) -> Floats:
        near = np.abs(lags(TRACE_DAYS)) <= MAX_LAG
        return np.ascontiguousarray(at_lags(unit(self.traces))[:, near])


def fold_of(firm: str) -> int:
    return zlib.crc32(firm.encode()) % FOLDS


def weighted(features: Floats, weights: Floats) -> Floats:
    return np.asarray(features @ weights[:-1] + weights[-1])
