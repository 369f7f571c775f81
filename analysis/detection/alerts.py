"""Merge the days over the threshold into alerts, and say why each fired."""

import json

import numpy as np

from tippee.analysis.detection.detector import Detector, fold_of
from tippee.analysis.detection.signals import Signals
from tippee.analysis.detection.tape import USUAL_DAYS
from tippee.kb.arrays import Floats, Indexes
from tippee.kb.store import Row

# Days over the threshold that lie this close together are one alert.
MERGE_DAYS = 5
# A feature is given as a reason if it adds this share of what the strongest adds.
_WORTH_SAYING = 0.25


def find_alerts(
    detector: Detector, signals: Signals, features: Floats, firm: str, since: str = ""
) -> list[Row]:
    """One stock's alerts that last until `since` or later, as rows of the table."""
    tape, fold = signals.tape, fold_of(firm)
    scores, threshold = detector.watch(features, fold), float(detector.thresholds[fold])
    spells = [
        days
        for days in merge_days(np.flatnonzero(signals.scorable & (scores > threshold)))
        if str(tape.dates[days[-1]]) >= since
    ]
    if not spells:
        return []
    peaks = np.array([days[scores[days].argmax()] for days in spells])
    alerts = []
    for days, peak, alike in zip(
        spells, peaks, detector.nearest(signals.traces(peaks), firm), strict=True
    ):
        first, last, peak_date = tape.dates[[days[0], days[-1], peak]].astype(str).tolist()
        nearest = [
            {
                "ticker": str(detector.case_tickers[case]),
                "date": str(detector.case_dates[case]),
                "event_id": str(detector.case_events[case]) or None,
                "ncc": round(ncc, 2),
                "lag": lag,
            }
            for case, ncc, lag in alike
        ]
        usual = slice(peak - USUAL_DAYS, peak)
        turnover = np.exp(np.mean(tape.volume[usual] + tape.price[usual]))
        alerts.append(
            {
                "id": f"{tape.ticker}-{first}",
                "ticker": tape.ticker,
                "first_date": first,
                "last_date": last,
                "peak_date": peak_date,
                "year": int(peak_date[:4]),
                "days": len(days),
                "score": round(float(scores[peak]), 2),
                "threshold": round(threshold, 2),
                "reason": _reason(signals, peak, features[peak], detector.watch_weights[fold]),
                "volume_ratio": round(float(signals.volume_ratio[peak]), 2),
                "run_up": round(float(np.expm1(signals.run_up[peak])), 3),
                "dollar_volume_usd": float(f"{turnover:.3g}"),
                "nearest_event_id": nearest[0]["event_id"] if nearest else None,
                "ncc": nearest[0]["ncc"] if nearest else None,
                "nearest": json.dumps(nearest),
            }
        )
    return alerts


def merge_days(days: Indexes) -> list[Indexes]:
    """Rising positions, split wherever two are more than MERGE_DAYS apart."""
    return np.split(days, np.flatnonzero(np.diff(days) > MERGE_DAYS) + 1) if len(days) else []


def _reason(signals: Signals, day: int, features: Floats, weights: Floats) -> str:
    """A sentence for each feature that mattered, the strongest first."""
    abnormal, _, _, match = features
    move = np.expm1(signals.run_up[day])
    sentences = (
        f"Volume ran {abnormal:.1f} standard deviations above the forecast.",
        f"Volume was {signals.volume_ratio[day]:.1f} times the usual.",
        f"The price {'rose' if move > 0 else 'fell'} {abs(move):.0%} against the market.",
        f"Abnormal volume correlates {match:.2f} with the average prosecuted case's.",
    )
    added = features * weights[:-1]
    strongest = np.argsort(-added)
    said = [n for n in strongest[1:] if added[n] > _WORTH_SAYING * abs(added.max())]
    return " ".join([*(sentences[n] for n in (strongest[0], *said)), "A lead, not evidence."])
