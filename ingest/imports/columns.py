"""The ticker and date columns that most imported tables have."""

import numpy as np
import pandas as pd

from tippee.ingest.files import EMPTY_MARKS
from tippee.ingest.tables import Table
from tippee.kb.names import is_ticker, ticker_key

# The TICKER of I/B/E/S is its own code for a firm, and OFTIC the exchange's.
TICKER = ("oftic", "ticker", "symbol", "ticker symbol", "tic", "tsymbol")
DATE = ("date", "dlycaldt", "datadate", "trade date", "datetime", "timestamp", "day", "data")
# NA is a real ticker.
_NO_TICKER = EMPTY_MARKS - {"NA"} | {"None"}


def tickers(table: Table, *, optional: bool = False) -> pd.Series:
    """Tickers in their one spelling, as categories."""
    cells = table.text(table.find(*TICKER) or "ticker", optional=optional)
    # CRSP's TSYMBOL tells share classes apart, where its TICKER does not.
    if table.find("tsymbol"):
        cells = table.text("tsymbol").replace("", None).fillna(cells)
    codes, written = pd.factorize(cells)
    keys = ["" if text in _NO_TICKER else ticker_key(text) for text in written]
    valid = np.array([is_ticker(key) or (optional and not key) for key in keys], bool)
    table.reject(~valid[codes], "is not a ticker", table.find(*TICKER))
    distinct, places = np.unique(np.array(keys, str), return_inverse=True)
    return pd.Series(pd.Categorical.from_codes(places[codes], pd.Index(distinct)), cells.index)


def required_dates(table: Table, aliases: tuple[str, ...] = DATE) -> pd.Series:
    dates = table.dates(*aliases)
    table.reject(dates.isna(), "it has no date")
    return dates
