"""Fit the detector's weights and thresholds, nested and grouped by firm."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from tippee.analysis.correlation import unit
from tippee.analysis.detection.detector import FOLDS, Detector, fold_of, weighted
from tippee.kb.arrays import Floats, Mask

# With fewer cases than this, every feature keeps the same weight.
MIN_CASES = 20
# In logits for a standard deviation. Cases pull a weight from the prior, but never below the
# floor: more volume must not make a stock look cleaner.
_PRIOR, _FLOOR = 0.2, 0.02
_PENALTIES = (3, 30, 300)
_MAX_CONTROLS = 15_000


@dataclass(frozen=True)
class Examples:
    """News (ticker, date, firm, role, event_id), with a row in each array for each piece."""

    news: pd.DataFrame
    signs: Floats
    traces: Floats
    hindsight: Floats


def fit_detector(examples: Examples, false_alarm_rate: float, seed: int = 0) -> Detector:
    news, shapes = examples.news, unit(examples.traces)
    case = (news["role"] == "case").to_numpy()
    folds = np.array([fold_of(firm) for firm in news["firm"]])
    sampled = case | (np.random.default_rng(seed).random(len(news)) < _MAX_CONTROLS / len(news))
    reviewable = np.isfinite(examples.hindsight).all(axis=1)

    def template(*left_out: int) -> Floats:
        return unit(shapes[case & ~np.isin(folds, left_out)].sum(axis=0))

    watch_weights, review_weights, thresholds = [], [], []
    for fold in range(FOLDS):
        # A firm that is alone in the base can only be measured against itself.
        seen = folds != fold if (~case & (folds != fold)).any() else np.ones(len(news), bool)
        # A training row meets no pattern of its own fold either, or patterns would seem perfect.
        templates = np.array([template(fold, inner) for inner in range(FOLDS)])
        watch = np.column_stack([examples.signs, (shapes * templates[folds]).sum(axis=1)])
        review = np.column_stack([watch, examples.hindsight])
        rows = seen & sampled
        watch_weights.append(_fit_weights(watch[rows], case[rows], folds[rows]))
        rows &= reviewable
        review_weights.append(_fit_weights(review[rows], case[rows], folds[rows]))
        watch[:, -1] = shapes @ template(fold)
        controls = weighted(watch[seen & ~case], watch_weights[-1])
        thresholds.append(np.quantile(controls, 1 - false_alarm_rate))
    cases = news[case].fillna({"event_id": ""})
    return Detector(
        np.array(watch_weights),
        np.array(review_weights),
        np.array(thresholds),
        np.array([template(fold) for fold in range(FOLDS)]),
        examples.traces[case],
        *(np.array(cases[name].tolist(), str) for name in ("ticker", "date", "firm", "event_id")),
    )


def _fit_weights(features: Floats, case: Mask, folds: NDArray[np.int64]) -> Floats:
    """Weights that give the controls' scores a mean of 0 and a standard deviation of 1."""
    controls = features[~case]
    if len(controls) < 2:
        return np.full(features.shape[1] + 1, np.nan)
    centre, scale = controls.mean(axis=0), controls.std(axis=0)
    scale[scale < 1e-9] = np.inf
    standard = (features - centre) / scale
    slopes = np.full(len(scale), _PRIOR)
    if case.sum() >= MIN_CASES and len(np.unique(folds[case])) > 1:
        penalty = min(_PENALTIES, key=lambda p: _held_out_loss(standard, case, folds, p))
        slopes = _logit(standard, case, penalty)[:-1]
    slopes = slopes / scale / max(float(np.std(standard[~case] @ slopes)), 1e-9)
    return np.append(slopes, -centre @ slopes)


def _held_out_loss(features: Floats, case: Mask, folds: NDArray[np.int64], penalty: float) -> float:
    total = 0.0
    for fold in np.unique(folds):
        held = folds == fold
        weights = _logit(features[~held], case[~held], penalty)
        total += _loss(weighted(features[held], weights), case[held])
    return total


def _logit(features: Floats, case: Mask, penalty: float) -> Floats:
    """A logistic regression whose slopes are drawn towards the prior."""

    def objective(weights: Floats) -> tuple[float, Floats]:
        logits, departure = weighted(features, weights), weights[:-1] - _PRIOR
        residuals = expit(logits) - case
        slopes: Floats = residuals @ features + penalty * departure
        gradient: Floats = np.append(slopes, float(residuals.sum()))
        return _loss(logits, case) + penalty * float(departure @ departure) / 2, gradient

    count = features.shape[1]
    start = np.append(np.full(count, _PRIOR), np.log(case.mean()))
    bounds = [*[(_FLOOR, np.inf)] * count, (-np.inf, np.inf)]
    return minimize(objective, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-7).x


def _loss(logits: Floats, case: Mask) -> float:
    return float(np.logaddexp(0, logits).sum() - logits[case].sum())
