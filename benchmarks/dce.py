"""DCE's speed beside the tutorial's way: L-BFGS-B on the likelihood, with numerical gradients.

The tutorial's way gives coefficients only. Tippee's fit also builds the designs from formulas,
tries ten starts, finds the crime rate's profile interval and checks identification.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from tippee.analysis.dce import DCE, simulate_market
from tippee.analysis.dce.simulation import CRIME, DETECTION

DRAWS = 1000


def arrays(market: pd.DataFrame) -> list[np.ndarray]:
    designs = [
        np.column_stack([np.ones(len(market)), *(market[name] for name in formula.split(" + "))])
        for formula in (CRIME, DETECTION)
    ]
    return [*designs, market["prosecuted"].to_numpy()]


def fit_by_differences(crime: np.ndarray, detection: np.ndarray, outcome: np.ndarray) -> float:
    def loss(parameters: np.ndarray) -> float:
        first, second = np.split(parameters, 2)
        chance = 1 / (1 + np.exp(-(crime @ first))) / (1 + np.exp(-(detection @ second)))
        chance = chance.clip(1e-12, 1 - 1e-12)
        return -(outcome * np.log(chance) + (1 - outcome) * np.log(1 - chance)).sum()

    start = np.tile([-1.0, 0, 0, 0], 2)
    return -minimize(loss, start, method="L-BFGS-B", options={"ftol": 1e-10}).fun


def bootstrap_by_refitting(columns: list[np.ndarray]) -> None:
    random, rows = np.random.default_rng(0), len(columns[0])
    for _ in range(DRAWS):
        drawn = random.integers(rows, size=rows)
        fit_by_differences(*(column[drawn] for column in columns))


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


# Idle BLAS threads spin, which would count against the peer.
@threadpool_limits.wrap(limits=1)
def run(shared: Path) -> dict[str, float]:
    def fit(market: pd.DataFrame):
        return DCE(market, "prosecuted", CRIME, DETECTION).fit()

    small, large = simulate_market(), simulate_market(1_000_000)
    assert abs(fit(large).log_likelihood - fit_by_differences(*arrays(large))) < 0.01
    seconds = {
        "bootstrap": (
            cpu_seconds(lambda: bootstrap_by_refitting(arrays(small))),
            cpu_seconds(lambda: fit(small).bootstrap(DRAWS)),
        ),
        "million_rows": (
            cpu_seconds(lambda: fit_by_differences(*arrays(large)), repeats=3),
            cpu_seconds(lambda: fit(large), repeats=3),
        ),
    }
    figures = {}
    for name, (tutorial, tippee) in seconds.items():
        figures[f"{name}_tutorial_seconds"] = tutorial
        figures[f"{name}_tippee_seconds"] = tippee
        figures[f"{name}_speedup"] = tutorial / tippee
    return figures


if __name__ == "__main__":
    for label, figure in run(Path(*sys.argv[1:2])).items():
        print(f"{label.replace('_', ' ')}: {figure:.2f}")
