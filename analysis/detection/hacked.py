"""The outside check: earnings that hackers saw early, and which of them they traded on."""

import hashlib

import pandas as pd

from tippee.kb.errors import TippeeError
from tippee.kb.names import ticker_key

COLUMNS = ("symbol", "date", "hacked", "actual")


def label_hacked(scores: pd.DataFrame, hacked: pd.DataFrame) -> pd.DataFrame:
    """The scores, with whether each announcement was `exposed` and whether it was `traded` on."""
    labels = _tidy(hacked).groupby(["ticker", "date"]).max()
    flags = labels.reindex(pd.MultiIndex.from_frame(scores[["ticker", "date"]]), fill_value=False)
    return scores.assign(exposed=flags["exposed"].to_numpy(), traded=flags["traded"].to_numpy())


def digest(hacked: pd.DataFrame) -> str:
    return hashlib.sha256(_tidy(hacked).to_csv(index=False).encode()).hexdigest()[:20]


def _tidy(hacked: pd.DataFrame) -> pd.DataFrame:
    frame = hacked.rename(columns=lambda name: str(name).lower())
    if missing := [name for name in COLUMNS if name not in frame]:
        raise TippeeError(f"The list of hacked earnings has no column {', '.join(missing)}.")
    frame = frame.dropna(subset=["symbol", "date"])
    return pd.DataFrame(
        {
            "ticker": frame["symbol"].astype(str).map(ticker_key),
            "date": pd.to_datetime(frame["date"]).dt.strftime("%Y-%m-%d"),
            "exposed": frame["hacked"] == 1,
            "traded": frame["actual"] == 1,
        }
    )
