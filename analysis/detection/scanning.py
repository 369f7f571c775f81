"""Score every day and announcement that is new or whose inputs changed, and store the results."""

import hashlib
from collections.abc import Callable, Mapping
from datetime import date, timedelta

import numpy as np

from tippee.analysis.detection.alerts import find_alerts
from tippee.analysis.detection.detector import WATCH_FEATURES, Detector, fold_of
from tippee.analysis.detection.eves import Eves, measure_eves
from tippee.analysis.detection.forecaster import Forecaster
from tippee.analysis.detection.news import Item
from tippee.analysis.detection.saved import Saved
from tippee.analysis.detection.signals import read_signals
from tippee.analysis.detection.stocks import Stocks
from tippee.kb.arrays import Floats
from tippee.kb.progress import progress
from tippee.kb.records import MARKET_INDEX
from tippee.kb.schema import TABLES
from tippee.kb.store import Row, Store

# A stock's last days stay open to news that is listed late and reactions that are not yet in.
_OPEN = timedelta(days=14)
_STORED_MEASURES = (
    *("reaction", "news_size", "liquidity"),
    *("run_up", "volume_rise", "abnormal_volume", "pattern_match"),
)


def scan(
    store: Store,
    stocks: Stocks,
    forecaster: Forecaster,
    detector: Saved[Detector],
    firms: Mapping[str, str],
    items: Mapping[str, list[Item]],
    run_id: int,
) -> int:
    """Bring alerts and announcement scores up to date; return how many tickers needed it."""
    since, marks = _plan(store, detector.digest, firms, items)
    with progress("Scanning the market", len(since)) as advance:
        for batch in stocks.forecast(forecaster, since):
            with store.transaction():
                for bars, forecast in batch:
                    ticker, signals = bars.ticker, read_signals(forecast)
                    firm, start = firms[ticker], since[ticker]
                    features = detector.model.watch_features(signals, fold_of(firm))
                    alerts = find_alerts(detector.model, signals, features, firm, start)
                    scores = []
                    if news := [item for item in items.get(ticker, ()) if item.date >= start]:
                        eves = measure_eves(bars, stocks.index, signals, news)
                        scores = _score(detector.model, eves, features[eves.days], firm)
                    own = {"ticker": ticker, "run_id": run_id}
                    _replace_since(store, "alerts", "last_date", start, own, alerts)
                    _replace_since(store, "announcement_scores", "date", start, own, scores)
                    store.upsert("scanned_series", [marks[ticker]])
            advance(len(batch))
    with store.transaction():
        for ticker in set(store.column("SELECT ticker FROM scanned_series")) - set(firms):
            for table in ("alerts", "announcement_scores", "scanned_series"):
                store.delete(table, ticker=ticker)
    return len(since)


def _replace_since(
    store: Store, table: str, column: str, since: str, own: Row, rows: list[Row]
) -> None:
    """Make one ticker's rows from a day on exactly `rows`."""
    key = ", ".join(TABLES[table].key)
    stale = f"SELECT {key} FROM {table} WHERE ticker = ? AND {column} >= ?"
    for old in store.query(stale, [own["ticker"], since]):
        store.delete(table, **old)
    if rows:
        store.upsert(table, [row | own for row in rows])


def _plan(
    store: Store, fit: str, firms: Mapping[str, str], items: Mapping[str, list[Item]]
) -> tuple[dict[str, str], dict[str, Row]]:
    """The day from which each changed ticker must be scored, and the mark to leave after that."""
    series = {row["ticker"]: row for row in store.query("SELECT * FROM series ORDER BY days")}
    scanned = {row["ticker"]: row for row in store.query("SELECT * FROM scanned_series")}
    index = series.get(MARKET_INDEX, {})
    market = (index.get("first_date"), index.get("restated"))
    since, marks = {}, {}
    for ticker in (ticker for ticker in series if ticker in firms):
        own, old, news = series[ticker], scanned.get(ticker), items.get(ticker, [])
        # Days that the index has not reached are scored again when it does.
        last = min(own["last_date"], index.get("last_date", "9999"))
        open_from = str(date.fromisoformat(last) - _OPEN)
        past = _checksums((fit, market, firms[ticker], own["first_date"], own["restated"]), news)
        whole = f"{past('9999')} {own['revision']} {last}"
        if old and old["whole"] == whole:
            continue
        marks[ticker] = {
            "ticker": ticker,
            "open_from": open_from,
            "past": past(open_from),
            "whole": whole,
        }
        since[ticker] = ""
        if old and old["past"] == past(old["open_from"]):
            running = store.column(
                "SELECT first_date FROM alerts WHERE ticker = ? AND last_date >= ?",
                [ticker, old["open_from"]],
            )
            since[ticker] = min([old["open_from"], *running])
    return since, marks


def _checksums(basis: tuple[object, ...], news: list[Item]) -> Callable[[str], str]:
    def before(day: str) -> str:
        earlier = [tuple(item) for item in news if item.date < day]
        return hashlib.sha256(repr((basis, earlier)).encode()).hexdigest()[:16]

    return before


def _score(detector: Detector, eves: Eves, features: Floats, firm: str) -> list[Row]:
    fold = fold_of(firm)
    watch = detector.watch(features, fold)
    named = dict(zip(WATCH_FEATURES, features.T, strict=True)) | eves.measures
    columns = {
        "watch": watch,
        "review": detector.review(features, eves.hindsight, fold),
    } | {name: named[name] for name in _STORED_MEASURES}
    # SQLite stores NaN as null.
    numbers = np.round(np.column_stack([*columns.values()]), 4).tolist()
    return [
        {"date": item.date, "kind": item.kind, "role": item.role, "event_id": item.event_id}
        | {"firm": firm, "over_threshold": int(over)}
        | dict(zip(columns, row, strict=True))
        for item, over, row in zip(
            eves.items, watch > detector.thresholds[fold], numbers, strict=True
        )
    ]
