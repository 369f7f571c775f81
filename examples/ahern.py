"""Recompute Ahern's 2017 findings on who tips whom, and on what a tip is worth.

Usage: python examples/ahern.py cases.db
"""

import sys

import numpy as np
import pandas as pd

from tippee.kb import KnowledgeBase

PUBLISHED = {"family": 0.23, "friend": 0.35, "business": 0.35}


def leak_to_news(event):
    """The return of a bet the right way, from the leak to the day after the news."""
    bars = event.bars(before=500, after=1)
    before_leak = bars[bars["date"] < event.learned]
    if before_leak.empty or 1 not in bars.index or before_leak.index[-1] >= 0:
        return None
    close = bars["close"]
    direction = np.sign(close[1] / close[-1] - 1)
    start = before_leak.index[-1]
    return {"return": direction * (close[1] / close[start] - 1), "days": -start - 1}


with KnowledgeBase(sys.argv[1]) as kb:
    if kb.simulated:
        print("Simulated data.")
    ties = kb.tips.frame().drop_duplicates(["tipper_id", "tippee_id"])["relation"]
    leaks = [
        leak_to_news(event)
        for event in kb.events
        if event.learned_precision == "day"
        and event.announced_basis != "inferred"
        and event.same_as is None
    ]

shares = ties.replace("romantic", "family").value_counts(normalize=True)
print(f"{len(ties)} alleged ties; {shares.get('unknown', 0):.0%} of no stated kind")
for relation, published in PUBLISHED.items():
    print(f"  {relation}: {shares.get(relation, 0):.0%} (Ahern: {published:.0%})")

leaks = pd.DataFrame(filter(None, leaks), columns=["return", "days"]).dropna()
print(f"{len(leaks)} events with a stated leak day and bars")
print(f"  return from leak to news: {leaks['return'].mean():.0%} (Ahern: 35%)")
print(f"  trading days from leak to news: {leaks['days'].mean():.0f} (Ahern: 21)")
