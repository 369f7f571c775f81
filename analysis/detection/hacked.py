"""The outside check: earnings that hackers saw early, and which of them they traded on."""

import pandas as pd

from tippee.kb.errors import TippeeError
from tippee.kb.names import ticker_key
from tippee.kb.runs import Summary
from tippee.kb.store import Store

_COLUMNS = ("symbol", "date", "hacked", "actual")


def store_hacked(store: Store, hacked: pd.DataFrame) -> Summary:
    """Keep the list, in place of any earlier one."""
    flags = _tidy(hacked).groupby(["ticker", "date"]).max().astype(int)
    rows = flags[flags.any(axis=1)].reset_index()
    store.replace("hacked_earnings", (dict(zip(rows.columns, r, strict=True)) for r in rows.values))
    return {"exposed": int(flags["exposed"].sum()), "traded": int(flags["traded"].sum())}


def _tidy(hacked: pd.DataFrame) -> pd.DataFrame:
    frame = hacked.rename(columns=lambda name: str(name).lower())
    if missing := [name for name in _COLUMNS if name not in frame]:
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
