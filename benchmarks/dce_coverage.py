"""How often DCE's 95% intervals hold the true crime rate, and what it calls identified.

python benchmarks/dce_coverage.py [MARKETS]
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from tippee.analysis.dce import DCE, simulate_market
from tippee.analysis.dce.simulation import CRIME, DETECTION
from tippee.kb.progress import show_progress, track

# From a seed: the model to fit and the true crime rate.
Design = Callable[[int], tuple[DCE, float]]


def model_of(market: pd.DataFrame, crime=CRIME, detection=DETECTION, **options):
    model = DCE(market, "prosecuted", crime, detection, **options)
    return model, market["true_crime_probability"].mean()


def sampled_controls(seed: int):
    market = simulate_market(20_000, seed)
    chosen = np.random.default_rng(seed).random(len(market)) < 0.1
    sample = market[chosen | (market["prosecuted"] == 1)]
    sample = sample.assign(weight=np.where(sample["prosecuted"], 1, 10))
    return model_of(sample, weights="weight")[0], market["true_crime_probability"].mean()


def repeated_rows(seed: int):
    """The strongest dependence there can be: each firm's rows are copies of one."""
    market = simulate_market(5_000, seed).rename_axis("firm").reset_index()
    return model_of(pd.concat([market] * 3, ignore_index=True), cluster="firm")


def half_unmatched(seed: int):
    market = simulate_market(seed=seed)
    market["prosecuted"] *= np.random.default_rng(seed).random(len(market)) < 0.5
    return model_of(market)


def same_variables(seed: int):
    both = f"{CRIME} + {DETECTION}"
    return model_of(simulate_market(seed=seed), both, both)


def idle_exclusion(seed: int):
    market = simulate_market(seed=seed)
    market["noise"] = np.random.default_rng(seed).normal(size=len(market))
    return model_of(market, detection="noise + liquidity")


def false_exclusions(seed: int):
    """Every variable bears on both equations, though the formulas say otherwise."""
    market, random = simulate_market(seed=seed), np.random.default_rng(seed)
    first = 0.9 * market["info_value"] + 0.6 * market["leakage"]
    second = 1.2 * market["surveillance_signal"] + 0.7 * market["reg_resources"]
    crime, detection = expit(-1.5 + first + second / 2), expit(-1.8 + second + first / 2)
    prosecuted = random.random(len(market)) < crime * detection
    return model_of(market.assign(prosecuted=prosecuted, true_crime_probability=crime))


DESIGNS: dict[str, Design] = {
    "tutorial": lambda seed: model_of(simulate_market(seed=seed)),
    "few prosecutions: 1,900 rows": lambda seed: model_of(simulate_market(1_900, seed)),
    "few prosecutions: rare detection": lambda seed: model_of(
        simulate_market(10_000, seed, intercepts=(-1.5, -4.22))
    ),
    "sampled controls": sampled_controls,
    "clustered": repeated_rows,
}
# Models that are wrong, for which a fifth as many markets are enough.
FAULTY_DESIGNS: dict[str, Design] = {
    "half the prosecutions unmatched": half_unmatched,
    "same variables in both": same_variables,
    "idle exclusion": idle_exclusion,
    "false exclusions": false_exclusions,
}


def study(design: Design, markets: int, name: str) -> dict[str, float]:
    rows = []
    for seed in track(range(1, markets + 1), name):
        model, truth = design(seed)
        results = model.fit()
        rate, (low, high) = results.crime_rate, results.profile_interval()
        covers = rate.low <= truth <= rate.high
        rows.append(
            {
                "prosecutions": len(model.sample.prosecuted),
                "truth": truth,
                "identified": results.identified,
                "covers": covers,
                "profile covers": low <= truth <= high,
                "covers if identified": covers if results.identified else np.nan,
                "estimate": rate.estimate,
            }
        )
    return pd.DataFrame(rows, dtype=float).mean().to_dict()


if __name__ == "__main__":
    show_progress()
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    for title, market_design in (DESIGNS | FAULTY_DESIGNS).items():
        figures = study(market_design, size if title in DESIGNS else max(size // 5, 1), title)
        print(f"{title}:", ", ".join(f"{k} {v:.3f}" for k, v in figures.items()), flush=True)
