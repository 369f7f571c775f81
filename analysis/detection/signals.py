"""The daily signs of informed trading that the watch score is made of. None looks ahead."""

from dataclasses import dataclass

import numpy as np

from tippee.analysis.detection.forecaster import Forecast
from tippee.analysis.detection.tape import USUAL_DAYS, Tape, delayed, trailing_mean
from tippee.kb.arrays import Floats, Indexes, Mask

RECENT_DAYS = 10
TRACE_DAYS = 20
# The signs that need no pattern, in the order of the columns of `Signals.signs`.
SIGNS = ("abnormal_volume", "volume_level", "price_move")
# Trading on the day of public news and the next two is a reaction to it.
_REACTION_DAYS = 3
# A day that moves the price this many deviations, on this many times the volume, is public news.
_NEWS_MOVE, _NEWS_VOLUME = 5, 3
# In standard deviations: no single day may make an alert.
_DAY_LIMIT = 3


@dataclass(frozen=True)
class Signals:
    """A stock's days, each summed up over the last ten, or over those since its last news."""

    tape: Tape
    # Enough history, and no public news in the last three days.
    scorable: Mask
    signs: Floats
    # The LSTM's surprise on each day, limited, and nil where it is a reaction to news.
    abnormal: Floats
    volume_ratio: Floats
    run_up: Floats
    volatility: Floats

    def traces(self, days: Indexes) -> Floats:
        """Abnormal volume in the 20 days that end with each of these."""
        return np.take(self.abnormal, days[:, None] + np.arange(1 - TRACE_DAYS, 1))


def read_signals(forecast: Forecast) -> Signals:
    tape = forecast.tape
    volume = tape.volume - tape.market_volume
    # The usual ends before the recent days begin, so that a build-up does not hide itself.
    usual = delayed(trailing_mean(volume, USUAL_DAYS), RECENT_DAYS)
    noise = 0.05 + _usual_deviation(volume)
    volatility = 0.002 + _usual_deviation(tape.excess_return)

    jumped = (np.abs(tape.excess_return) > _NEWS_MOVE * volatility) & (
        volume - usual > np.log(_NEWS_VOLUME)
    )
    day = np.arange(len(tape))
    last_news = np.maximum.accumulate(np.where(jumped | (tape.news > 0), day, -_REACTION_DAYS))
    quiet_days = np.clip(day - last_news - _REACTION_DAYS + 1, 0, RECENT_DAYS)

    def recent_sum(values: Floats) -> Floats:
        totals = np.append(0, np.cumsum(values))
        return np.asarray(totals[1:] - totals[day + 1 - quiet_days])

    abnormal = np.clip(forecast.abnormal, -_DAY_LIMIT, _DAY_LIMIT) * (quiet_days > 0)
    extra_volume, run_up = recent_sum(volume) - quiet_days * usual, recent_sum(tape.excess_return)
    signs = np.column_stack(
        [
            recent_sum(abnormal) / np.sqrt(RECENT_DAYS),
            np.clip(extra_volume / (noise * RECENT_DAYS), -4, 4),
            np.minimum(np.abs(run_up) / (volatility * np.sqrt(RECENT_DAYS)), 4),
        ]
    )
    ratio = np.exp(extra_volume / np.maximum(quiet_days, 1))
    return Signals(
        tape, tape.settled & (quiet_days > 0), signs, abnormal, ratio, run_up, volatility
    )


def _usual_deviation(values: Floats) -> Floats:
    variance = trailing_mean(values**2, USUAL_DAYS) - trailing_mean(values, USUAL_DAYS) ** 2
    return delayed(np.sqrt(np.maximum(variance, 0)), RECENT_DAYS)
