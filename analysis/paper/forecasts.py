"""The paper's LSTM, trained on one stock, and its three forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tippee.analysis.lstm import Layer, import_keras
from tippee.analysis.paper import METHODS, WINDOW_DAYS
from tippee.kb.arrays import Days, Floats, Singles
from tippee.kb.bars import Bars
from tippee.kb.errors import TippeeError

# One window to start from, and two to forecast.
MIN_DAYS = 3 * WINDOW_DAYS
_TRAINING_SHARE = 0.8


@dataclass(frozen=True)
class Forecasts:
    """Volume on each day as a change from the volume 50 days before, and the forecasts of it.

    The network was trained on the first `trained_days`. The window forecast ends with the last
    whole window.
    """

    dates: Days
    actual: Floats
    yesterday: Floats
    by_method: dict[str, Floats]
    trained_days: int

    def errors(self) -> dict[str, float | None]:
        """Mean squared errors on the days after training, beside "same as yesterday"."""
        errors: dict[str, float | None] = {}
        for name, forecast in (self.by_method | {"same_as_yesterday": self.yesterday}).items():
            missed = (forecast - self.actual[: len(forecast)])[self.trained_days :]
            errors[name] = float(np.mean(missed**2)) if len(missed) else None
        return errors


def forecast_volume(bars: Bars, seed: int = 0) -> Forecasts:
    """Train on the first four fifths of a stock's days, and forecast all of them three ways."""
    # A change from no volume is undefined, so days without trades are left out.
    traded = bars[bars.volume > 0]
    if len(traded) < MIN_DAYS:
        raise TippeeError(
            f"{bars.ticker} traded on {len(traded)} days; the paper's forecasts need {MIN_DAYS}."
        )
    windows = sliding_window_view(traded.volume, WINDOW_DAYS + 1)
    changes = windows / windows[:, :1] - 1
    inputs, actual = changes[:, :-1].astype(np.float32), changes[:, -1]
    trained_days = int(len(actual) * _TRAINING_SHARE)
    weights = train(inputs[:trained_days], actual[:trained_days], seed).get_weights()
    forecasts = (
        roll_forward(weights, inputs[: len(inputs) - WINDOW_DAYS + 1 : WINDOW_DAYS], WINDOW_DAYS),
        next_day(weights, inputs),
        roll_forward(weights, inputs[:1], len(inputs)),
    )
    by_method = {name: f.ravel().astype(float) for name, f in zip(METHODS, forecasts, strict=True)}
    return Forecasts(traded.dates[WINDOW_DAYS:], actual, changes[:, -2], by_method, trained_days)


def train(windows: Singles, following: Floats, seed: int) -> Any:
    """The Keras model after one epoch. It is reused, so take what you need before the next call."""
    model, untrained = _network(seed)
    for variable, value in untrained:
        variable.assign(value)
    order = np.random.default_rng(seed).permutation(len(windows))
    for start in range(0, len(order), 512):
        batch = order[start : start + 512]
        model.train_on_batch(windows[batch, :, None], following[batch, None].astype(np.float32))
    return model


@cache
def _network(seed: int) -> tuple[Any, list[tuple[Any, Any]]]:
    # Tracing a model takes longer than training it, so one serves every stock.
    keras = import_keras()
    keras.utils.set_random_seed(seed)
    model = keras.Sequential(
        [
            keras.Input((WINDOW_DAYS, 1)),
            keras.layers.LSTM(50, return_sequences=True),
            keras.layers.Dropout(0.2),
            keras.layers.LSTM(100),
            keras.layers.Dropout(0.2),
            keras.layers.Dense(1),
        ]
    )
    model.compile(optimizer="rmsprop", loss="mse")
    model.optimizer.build(model.trainable_variables)
    # These include the state of the dropout's random numbers.
    variables = [*model.variables, *model.optimizer.variables]
    return model, [(variable, variable.numpy()) for variable in variables]


def next_day(weights: Sequence[Singles], windows: Singles) -> Singles:
    """The network's forecast after each window (row)."""
    forecasts = []
    for some in np.array_split(windows, 1 + len(windows) // 256):
        first, second = Layer(weights[:3], len(some)), Layer(weights[3:6], len(some))
        for values in some.T:
            output = second.step(first.step(values[None]))
        forecasts.append(weights[6][:, 0] @ output + weights[7])
    return np.concatenate(forecasts)


def roll_forward(weights: Sequence[Singles], windows: Singles, days: int) -> Singles:
    """Forecast `days` on from each window (row), each from the 50 values or forecasts before it.

    The 50 windows that hold a day all read it in the same step, each at its own depth. So a
    forecast costs one step of a batch, and not 50 steps.
    """
    forecasts = np.empty((len(windows), days), np.float32)
    for window, ahead in zip(windows, forecasts, strict=True):
        first, second = Layer(weights[:3], WINDOW_DAYS), Layer(weights[3:6], WINDOW_DAYS)
        series = np.concatenate([window, ahead])
        for day in range(WINDOW_DAYS + days - 1):
            first.restart(day % WINDOW_DAYS)
            second.restart(day % WINDOW_DAYS)
            output = second.step(first.step(np.full((1, WINDOW_DAYS), series[day])))
            if day + 1 >= WINDOW_DAYS:
                oldest = output[:, (day + 1) % WINDOW_DAYS]
                series[day + 1] = oldest @ weights[6][:, 0] + weights[7][0]
        ahead[:] = series[WINDOW_DAYS:]
    return forecasts
