"""Time forecasting and matching beside what a user would otherwise write, in CPU seconds.

Usage: python benchmarks/detection.py ../shared
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import stumpy
from numpy.lib.stride_tricks import sliding_window_view
from threadpoolctl import threadpool_limits

from tippee.analysis.correlation import peak_ncc, sliding_ncc
from tippee.analysis.paper import WINDOW_DAYS
from tippee.analysis.paper.forecasts import roll_forward, train

PREDICT_CALLS = 40


def timed(work, repeats=3):
    """The best time of several, the first of which warms up, and the result."""
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return min(seconds), result


def compare(name, peer_rate, own_rate):
    return {
        f"{name}_peer_per_s": peer_rate,
        f"{name}_tippee_per_s": own_rate,
        f"{name}_speedup": own_rate / peer_rate,
    }


def forecasts(volume):
    """The whole-history forecast, where each day waits for the one before."""
    windows = sliding_window_view(volume, WINDOW_DAYS + 1)
    changes = (windows / windows[:, :1] - 1).astype(np.float32)
    model = train(changes[:, :-1], changes[:, -1], seed=0)

    def predict_loop():
        days = list(changes[0, :-1])
        for _ in range(PREDICT_CALLS):
            window = np.array(days[-WINDOW_DAYS:])[None, :, None]
            days.append(model.predict(window, verbose=0)[0, 0])
        return days[WINDOW_DAYS:]

    peer, expected = timed(predict_loop, repeats=2)
    own, found = timed(lambda: roll_forward(model.get_weights(), changes[:1, :-1], len(changes)))
    np.testing.assert_allclose(found[0, :PREDICT_CALLS], expected, atol=1e-4)
    return compare("forecast_steps", PREDICT_CALLS / peer, len(changes) / own)


def all_lags(series, patterns):
    windows = sliding_window_view(series, WINDOW_DAYS)

    def correlate_loop():
        return [
            [
                np.correlate(x, y, "full").max() / (np.linalg.norm(x) * np.linalg.norm(y))
                for y in patterns
            ]
            for x in windows
        ]

    peer, expected = timed(correlate_loop)
    own, found = timed(lambda: peak_ncc(windows, patterns), repeats=5)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    return compare("all_lag_comparisons", found.size / peer, found.size / own)


def zero_lag(name, series, patterns):
    """STUMPY removes each stretch's mean and Tippee does not; the sliding products are the same."""

    def mass():
        means, deviations = stumpy.core.compute_mean_std(series, WINDOW_DAYS)
        return [stumpy.mass(pattern, series, means, deviations) for pattern in patterns]

    peer, _ = timed(mass)
    own, found = timed(lambda: sliding_ncc(series, patterns))
    return compare(name, found.size / peer, found.size / own)


def run(shared: Path) -> dict[str, float]:
    folder = shared / "data" / "anomalous"
    lines = (folder / "patterns.csv").read_text().splitlines()
    patterns = [np.array(line.split(","), float) for line in lines]
    whole = np.array([pattern for pattern in patterns if len(pattern) == WINDOW_DAYS])
    bars = pd.read_parquet(shared / "data" / "market" / "bars" / "a-c.parquet", columns=["volume"])
    long_series = np.log1p(bars["volume"].to_numpy(float)[:1_000_000])
    with threadpool_limits(1):
        return (
            forecasts(np.loadtxt(folder / "volumes" / "wfc.csv"))
            | all_lags(np.loadtxt(folder / "wfc_day.csv"), whole)
            | zero_lag("zero_lag_one_pattern", long_series, whole[:1])
            | zero_lag("zero_lag_four_patterns", long_series, whole)
        )


if __name__ == "__main__":
    for name, value in run(Path(sys.argv[1])).items():
        print(f"{name:44}{value:16,.1f}")
