"""Read stocks from the knowledge base as tapes, and forecast them in batches."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tippee.analysis.detection.forecaster import HISTORY_DAYS, Forecast, Forecaster
from tippee.analysis.detection.tape import Market, News, Tape
from tippee.kb.bars import Bars, load_bars
from tippee.kb.records import MARKET_INDEX
from tippee.kb.store import Store

_SCHEDULED = "earnings"
# Enough stocks side by side to keep the LSTM's steps efficient, in about 100 MB.
_BATCH = 192


class Stock(NamedTuple):
    bars: Bars
    forecast: Forecast


class Stocks:
    """The stocks of one knowledge base."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.index = load_bars(store, MARKET_INDEX)
        self._market = Market(self.index)

    def tape(self, bars: Bars) -> Tape:
        rows = self._store.connection.execute(
            "SELECT date, kind FROM announcements WHERE ticker = ?", [bars.ticker]
        ).fetchall()
        listed = np.array([day for day, _ in rows], "datetime64[D]")
        scheduled = np.array([kind == _SCHEDULED for _, kind in rows], bool)
        return self._market.tape(bars, News(listed, listed[scheduled]))

    def forecast(
        self, forecaster: Forecaster, since: Mapping[str, str], until: str = "9999"
    ) -> Iterator[list[Stock]]:
        """Batches of stocks, each with enough bars for true forecasts from its day in `since`."""
        tickers = list(since)
        for first in range(0, len(tickers), _BATCH):
            batch = [
                load_bars(self._store, ticker, self._history_start(ticker, since[ticker]), until)
                for ticker in tickers[first : first + _BATCH]
            ]
            forecasts = forecaster.forecast([self.tape(bars) for bars in batch])
            yield [Stock(*pair) for pair in zip(batch, forecasts, strict=True)]

    def _history_start(self, ticker: str, day: str) -> str:
        start = self._store.value(
            "SELECT date FROM bars WHERE ticker = ? AND date < ? AND volume > 0"
            " ORDER BY date DESC LIMIT 1 OFFSET ?",
            [ticker, day, HISTORY_DAYS],
        )
        return str(start or "")
