"""The ticker and date columns that most imported tables have."""

import re

import pandas as pd

from tippee.ingest.tables import Table
from tippee.kb.names import ticker_key

TICKER = ("ticker", "symbol", "ticker symbol", "tic", "tsymbol")
DATE = ("date", "dlycaldt", "trade date", "datetime", "timestamp", "day", "data")
TICKER_SHAPE = re.compile(r"\^?[A-Z0-9][A-Z0-9_=&+$^~-]{0,19}(?<!-)")
# As written, since NA and NAN are real tickers.
_NO_TICKER = ("N/A", "n/a", "#N/A", "nan", "NaN", "NULL", "null", "None")


def tickers(table: Table, *, optional: bool = False) -> pd.Series:
    """Tickers in their one spelling, as categories."""
    cells = table.text(*TICKER, optional=optional)
    # CRSP's TSYMBOL tells share classes apart, where its TICKER does not.
    if table.find("tsymbol"):
        cells = table.text("tsymbol").replace("", None).fillna(cells)
    found = (
        cells.mask(cells.isin(_NO_TICKER), "").astype("category").map(ticker_key).astype("category")
    )
    valid = [t for t in found.cat.categories if TICKER_SHAPE.fullmatch(t) or (optional and not t)]
    table.reject(~found.isin(valid), "is not a ticker", table.find(*TICKER))
    return found


def required_dates(table: Table, aliases: tuple[str, ...] = DATE) -> pd.Series:
    dates = table.dates(*aliases)
    table.reject(dates.isna(), "it has no date")
    return dates
