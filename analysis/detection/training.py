"""Train the pooled LSTM on a market's earlier years, and judge it on the later ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tippee.analysis.detection.forecaster import (
    HAR_INPUTS,
    MIN_SPREAD,
    WIDEST_GATE,
    Forecaster,
    daily_inputs,
)
from tippee.analysis.detection.tape import Tape, delayed
from tippee.analysis.lstm import import_keras
from tippee.kb.arrays import Floats, Singles
from tippee.kb.progress import track

MIN_DAYS = 500
_TRAINING_SHARE = 0.7
_UNITS = 24
_STRETCH_DAYS = 128
_STRETCHES_A_STEP = 32
_EPOCHS = 3
_MAX_STEPS = 3000
_REGRESSION_ROWS = 1_000_000


def train_forecaster(tapes: Sequence[Tape], seed: int = 0) -> tuple[Forecaster, dict[str, Any]]:
    """The model, and its mean squared error on the later days beside simpler forecasts'."""
    days = np.sort(np.concatenate([tape.dates[tape.settled] for tape in tapes]))
    last_trained = days[int(len(days) * _TRAINING_SHARE)]
    inputs, targets = _stretches(tapes, last_trained)
    counted = targets[..., 1] > 0
    rows, shifts = inputs[counted], targets[counted, 0]
    har, linear = _regress(rows[:, :HAR_INPUTS], shifts), _regress(rows, shifts)
    miss = float(np.std(rows @ linear[:-1].astype(np.float32) - shifts))
    forecaster = _fit(inputs, targets, linear, miss, seed)
    facts = {"tickers": len(tapes), "trained_until": str(last_trained), "trained_days": len(rows)}
    return forecaster, facts | _judge(forecaster, har, linear, tapes, last_trained)


def _stretches(tapes: Sequence[Tape], until: np.datetime64) -> tuple[Singles, Singles]:
    """Inputs in stretches of equal length, and for each day its target and whether it counts."""
    pieces = []
    for tape in tapes:
        table = np.column_stack([daily_inputs(tape), tape.volume - tape.usual_volume, tape.settled])
        early = table[tape.dates <= until].astype(np.float32)
        pieces.append(np.pad(early, ((0, -len(early) % _STRETCH_DAYS), (0, 0))))
    stretches = np.concatenate(pieces).reshape(-1, _STRETCH_DAYS, pieces[0].shape[1])
    return stretches[..., :-2], stretches[..., -2:]


def _regress(inputs: Singles, targets: Singles) -> Floats:
    """Least-squares slopes, then the intercept."""
    every = 1 + len(inputs) // _REGRESSION_ROWS
    inputs, targets = inputs[::every], targets[::every]
    design = np.column_stack([inputs, np.ones(len(inputs))])
    return np.asarray(np.linalg.lstsq(design.T @ design, design.T @ targets, rcond=1e-9)[0])


def _fit(inputs: Singles, targets: Singles, linear: Floats, miss: float, seed: int) -> Forecaster:
    keras = import_keras()
    keras.utils.set_random_seed(seed)
    days = keras.Input(inputs.shape[1:])
    lstm = keras.layers.LSTM(
        _UNITS,
        recurrent_activation=lambda gate: WIDEST_GATE * keras.ops.sigmoid(gate),
        return_sequences=True,
    )
    dense = keras.layers.Dense(2)
    model = keras.Model(days, dense(keras.layers.concatenate([lstm(days), days])))
    # Starting from the regression leaves the LSTM only the rest to learn, which small data allows.
    start = np.zeros(dense.kernel.shape)
    start[_UNITS:, 0] = linear[:-1]
    dense.set_weights([start, np.array([linear[-1], np.log(max(miss - MIN_SPREAD, MIN_SPREAD))])])

    def loss(target: Any, output: Any) -> Any:
        squared = (target[..., 0] - output[..., 0]) ** 2
        spread = MIN_SPREAD + keras.ops.exp(output[..., 1])
        # The mean is fitted by least squares; the likelihood fits only the spread around it.
        surprise = keras.ops.log(spread) + keras.ops.stop_gradient(squared) / (2 * spread**2)
        return target[..., 1] * (squared + 0.2 * surprise)

    steps = min(_MAX_STEPS, 1 + _EPOCHS * len(inputs) // _STRETCHES_A_STEP)
    rate = keras.optimizers.schedules.CosineDecay(0.01, steps)
    model.compile(optimizer=keras.optimizers.Adam(rate, global_clipnorm=1.0), loss=loss)
    batches = np.random.default_rng(seed).integers(len(inputs), size=(steps, _STRETCHES_A_STEP))
    for batch in track(batches, "Training the LSTM", steps):
        model.train_on_batch(inputs[batch], targets[batch])
    return Forecaster(*lstm.get_weights(), *dense.get_weights())


def _judge(
    forecaster: Forecaster, har: Floats, linear: Floats, tapes: Sequence[Tape], after: np.datetime64
) -> dict[str, Any]:
    totals, count, covered = np.zeros(4), 0, 0
    for first in range(0, len(tapes), 256):
        for forecast in forecaster.forecast(tapes[first : first + 256]):
            tape = forecast.tape
            inputs, later = daily_inputs(tape), tape.settled & (tape.dates > after)
            rivals = [
                tape.usual_volume + inputs[:, : len(w) - 1] @ w[:-1] + w[-1] for w in (har, linear)
            ]
            guesses = np.array([forecast.expected, delayed(tape.volume), *rivals])
            totals += ((guesses - tape.volume)[:, later] ** 2).sum(axis=1)
            count += int(later.sum())
            covered += int((np.abs(forecast.abnormal[later]) < 1.96).sum())
    names = ("lstm", "same_as_yesterday", "har", "har_with_all_inputs")
    return {
        "judged_days": count,
        "mse": dict(zip(names, (totals / count).tolist(), strict=True)) if count else None,
        "inside_95_percent_band": covered / count if count else None,
    }
