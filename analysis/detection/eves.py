"""Measure a stock on the eve of each piece of its news, and in hindsight after it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tippee.analysis.detection.detector import HINDSIGHT
from tippee.analysis.detection.news import Item
from tippee.analysis.detection.signals import RECENT_DAYS, Signals
from tippee.analysis.news_features import news_features
from tippee.kb.arrays import Floats, Indexes
from tippee.kb.bars import Bars, trading_positions


@dataclass(frozen=True)
class Eves:
    """The news that can be scored, the last traded day before each, and what was measured."""

    items: list[Item]
    days: Indexes
    measures: dict[str, Floats]

    @property
    def hindsight(self) -> Floats:
        return np.column_stack([self.measures[name] for name in HINDSIGHT])


def measure_eves(bars: Bars, index: Bars, signals: Signals, items: Sequence[Item]) -> Eves:
    tape, dates = signals.tape, np.array([item.date for item in items], "datetime64[D]")
    news_days = trading_positions(tape.dates, dates)
    kept = np.flatnonzero(news_days > 0)
    kept = kept[signals.scorable[news_days[kept] - 1]]
    eve, known = news_days[kept] - 1, news_features(bars, index, dates[kept])
    # None of these uses the LSTM, which is told of listed news and so could give away the rest.
    volume = np.append(tape.volume, np.nan)
    before = volume[eve[:, None] - np.arange(3 * RECENT_DAYS)]
    recent, earlier = before[:, :RECENT_DAYS].mean(axis=1), before[:, RECENT_DAYS:].mean(axis=1)
    volatility, run_up = signals.volatility[eve], signals.run_up[eve]
    towards_news = run_up * np.sign(known["reaction"]) / (volatility * np.sqrt(RECENT_DAYS))
    measures = {
        "reaction": known["reaction"],
        "news_size": known["news_size"],
        "liquidity": known["liquidity"],
        "relative_size": np.log(0.5 + np.abs(known["reaction"]) / volatility),
        "volume_jump": np.maximum(volume[eve + 1], volume[eve + 2])
        - tape.usual_volume[eve + 1 - RECENT_DAYS],
        "run_up_to_news": np.clip(towards_news, -3, 3),
        "run_up": run_up,
        "volume_rise": recent - earlier,
    }
    return Eves([items[n] for n in kept.tolist()], eve, measures)
