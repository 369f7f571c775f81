"""Fetch the saved models, and fit them first where they are missing or outgrown."""

import zlib
from collections.abc import Mapping

import numpy as np
import pandas as pd

from tippee.analysis.detection.detector import Detector
from tippee.analysis.detection.eves import measure_eves
from tippee.analysis.detection.fitting import Examples, fit_detector
from tippee.analysis.detection.forecaster import Forecaster
from tippee.analysis.detection.news import Item
from tippee.analysis.detection.saved import Saved, load_model, save_model
from tippee.analysis.detection.signals import read_signals
from tippee.analysis.detection.stocks import Stocks
from tippee.analysis.detection.tape import USUAL_DAYS
from tippee.analysis.detection.training import MIN_DAYS, train_forecaster
from tippee.kb.bars import load_bars
from tippee.kb.progress import progress, track
from tippee.kb.store import Store

# A sample of this many bounds the time and memory of training, however large the market.
_TRAINING_STOCKS = 1500
# With fewer announcements than this, ordinary days join them as controls.
_MIN_ANNOUNCEMENTS = 500
_ORDINARY_DAYS = 20_000
_MIN_CONTROLS = 100


def prepare_forecaster(
    store: Store, stocks: Stocks, run_id: int, seed: int = 0, retrain: bool = False
) -> Saved[Forecaster] | None:
    """The saved LSTM, trained anew once the bars have doubled. None if there are too few."""
    days = dict(
        store.connection.execute("SELECT ticker, days FROM series WHERE ticker NOT LIKE '^%'")
    )
    saved, bars = load_model(store, Forecaster), sum(days.values())
    if saved and not retrain and saved.facts["seed"] == seed and bars < 2 * saved.facts["bars"]:
        return saved
    long_enough = [ticker for ticker in days if days[ticker] > USUAL_DAYS]
    chosen = sorted(long_enough, key=lambda t: (zlib.crc32(f"{t} {seed}".encode()), t))
    tapes = [
        stocks.tape(load_bars(store, ticker))
        for ticker in track(chosen[:_TRAINING_STOCKS], "Reading bars")
    ]
    if sum(int(tape.settled.sum()) for tape in tapes) < MIN_DAYS:
        return None
    forecaster, facts = train_forecaster(tapes, seed)
    return save_model(store, forecaster, facts | {"bars": bars, "seed": seed}, run_id)


def prepare_detector(
    store: Store,
    stocks: Stocks,
    forecaster: Saved[Forecaster],
    firms: Mapping[str, str],
    items: Mapping[str, list[Item]],
    false_alarm_rate: float,
    run_id: int,
) -> Saved[Detector] | None:
    """The saved detector, fitted anew if the cases changed or the controls did by a quarter."""
    extent = {row["ticker"]: row for row in store.query("SELECT * FROM series")}
    covered = [
        (ticker, item)
        for ticker in sorted(items)
        for item in items[ticker]
        if extent[ticker]["first_date"] < item.date <= extent[ticker]["last_date"]
    ]
    announcements = sum(item.role == "control" for _, item in covered)
    basis = {
        "forecaster": forecaster.digest,
        "false_alarm_rate": false_alarm_rate,
        "cases": [[t, firms[t], i.date, i.event_id] for t, i in covered if i.role == "case"],
    }
    saved = load_model(store, Detector)
    if saved and saved.facts["basis"] == basis:
        before = saved.facts["announcements"]
        if abs(announcements - before) <= before / 4:
            return saved

    if not firms:
        return None
    few = announcements < _MIN_ANNOUNCEMENTS
    spacing = 1 + sum(extent[ticker]["days"] for ticker in firms) // _ORDINARY_DAYS
    examples = _measure(stocks, forecaster.model, firms, items, spacing if few else None)
    cases, controls = (int((examples.news["role"] == role).sum()) for role in ("case", "control"))
    if controls < _MIN_CONTROLS:
        return None
    facts = {
        "basis": basis,
        "announcements": announcements,
        "cases": cases,
        "controls": controls,
        "controls_are": "ordinary days" if few else "announcements",
    }
    detector = fit_detector(examples, false_alarm_rate, forecaster.facts["seed"])
    return save_model(store, detector, facts, run_id)


def _measure(
    stocks: Stocks,
    forecaster: Forecaster,
    firms: Mapping[str, str],
    items: Mapping[str, list[Item]],
    spacing: int | None,
) -> Examples:
    """The eve of every case and control, and with a `spacing` that of ordinary days too."""
    since = dict.fromkeys(firms, "") if spacing else {t: items[t][0].date for t in sorted(items)}
    rows, arrays = [], []
    with progress("Measuring cases and controls", len(since)) as advance:
        for batch in stocks.forecast(forecaster, since):
            for bars, forecast in batch:
                news = [item for item in items.get(bars.ticker, ()) if item.role != "excluded"]
                if spacing:
                    news += [
                        Item(str(day), "", "control") for day in forecast.tape.dates[::spacing]
                    ]
                signals = read_signals(forecast)
                eves = measure_eves(bars, stocks.index, signals, news)
                rows += [(bars.ticker, firms[bars.ticker], *item) for item in eves.items]
                arrays.append((signals.signs[eves.days], signals.traces(eves.days), eves.hindsight))
            advance(len(batch))
    frame = pd.DataFrame(rows, columns=["ticker", "firm", *Item._fields])
    return Examples(frame, *map(np.concatenate, zip(*arrays, strict=True)))
