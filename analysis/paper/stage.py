"""Run the paper's method on chosen tickers of the knowledge base, and store its hits."""

from collections import Counter
from collections.abc import Sequence

from tippee.analysis.paper import METHODS, THRESHOLD
from tippee.analysis.paper.forecasts import MIN_DAYS, forecast_volume
from tippee.analysis.paper.matching import anomalous
from tippee.analysis.patterns import cut_patterns, load_patterns
from tippee.kb.bars import Bars, known_ticker, load_bars
from tippee.kb.progress import track
from tippee.kb.runs import Summary, run_stage
from tippee.kb.store import Store


def detect_as_published(
    store: Store, tickers: Sequence[str] = (), threshold: float = THRESHOLD, seed: int = 0
) -> Summary:
    """Forecast each ticker, by default each that has a pattern, and match every pattern to it."""
    named = sorted({known_ticker(store, ticker) for ticker in tickers})
    cut_patterns(store)

    def work(run_id: int) -> Summary:
        patterns = load_patterns(store)
        names = ["actual", *(pattern.id for pattern in patterns)]
        chosen = named or sorted({pattern.ticker for pattern in patterns})
        table: Counter[tuple[int, int]] = Counter()
        by_ticker, too_short = {}, []
        for ticker in track(chosen, "Forecasting and matching"):
            bars = _bars_as_published(store, ticker)
            if (bars.volume > 0).sum() < MIN_DAYS:
                too_short.append(ticker)
                continue
            made = forecast_volume(bars, seed)
            forecasts = [made.by_method[method] for method in METHODS]
            hits = anomalous(made.actual, forecasts, [p.change for p in patterns], threshold)
            dates = made.dates.astype(str).tolist()
            rows = (
                (
                    *(ticker, METHODS[hit.method - 1], hit.window, names[hit.pattern], hit.day),
                    *(dates[hit.start], round(hit.ncc, 5), hit.lag, run_id),
                )
                for hit in hits
            )
            with store.transaction():
                store.delete("paper_hits", ticker=ticker)
                store.upsert_tuples("paper_hits", rows)
            table.update((hit.pattern, hit.method) for hit in hits)
            by_ticker[ticker] = len(hits)
        note = "Clean firms get such hits too: `tippee evaluate` measures what they are worth."
        return {
            "tickers": len(by_ticker),
            "too_short": too_short,
            "patterns": len(patterns),
            "hits": table.total(),
            "by_ticker": by_ticker,
            "by_pattern": {
                name: {method: table[p, m] for m, method in enumerate(METHODS, 1)}
                for p, name in enumerate(names)
            },
            "note": note if patterns else "No prosecuted event has bars, so there are no patterns.",
        }

    settings = {"tickers": named, "threshold": threshold, "seed": seed}
    return run_stage(store, "detect-paper", settings, work, depends_on=("patterns", "series"))


def _bars_as_published(store: Store, ticker: str) -> Bars:
    """From three months before a case company's first event; all of any other's."""
    since = store.value(
        "SELECT date(min(anchor_date), '-3 months') FROM patterns WHERE ticker = ?", [ticker]
    )
    bars = load_bars(store, ticker, since or "")
    return bars if (bars.volume > 0).sum() >= MIN_DAYS else load_bars(store, ticker)
