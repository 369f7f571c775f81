import json

import numpy as np
import pytest

from tippee.analysis import anomalous
from tippee.analysis.paper import METHODS
from tippee.analysis.paper.forecasts import forecast_volume, next_day, roll_forward, train
from tippee.analysis.paper.stage import detect_as_published
from tippee.analysis.patterns import cut_patterns
from tippee.kb.bars import Bars, store_bars
from tippee.kb.errors import TippeeError

DAYS = np.busday_offset("2015-01-05", np.arange(400))


def stock(volume=None, days=DAYS):
    volume = 1000.0 + np.arange(len(DAYS)) if volume is None else volume
    kept = np.isin(DAYS, days)
    return Bars("ACME", DAYS[kept], np.ones(kept.sum()), volume[kept])


@pytest.mark.parametrize(
    ("company", "count"), [("amsc", 162), ("bp", 337), ("google", 339), ("wfc", 265)]
)
def test_the_hits_are_exactly_the_authors(shared, company, count):
    folder = shared / "data" / "anomalous"
    actual, *forecasts = (np.loadtxt(folder / f"{company}_{n}.csv") for n in ("actual", *METHODS))
    lines = (folder / "patterns.csv").read_text().splitlines()
    hits = anomalous(actual, forecasts, [np.array(line.split(","), float) for line in lines])
    theirs = np.loadtxt(folder / f"{company}_hits.csv", int, delimiter=",").tolist()
    assert [[hit.method, hit.window, hit.pattern, hit.day] for hit in hits] == theirs
    assert len(hits) == count


def test_a_hit_has_its_place_and_best_lag():
    pattern, silence, forecast = np.zeros(30), np.zeros(150), np.zeros(150)
    pattern[[0, 29]] = forecast[[60, 89]] = 3, -4
    hits = anomalous(np.roll(forecast, -2), [silence, forecast, silence], [pattern], 0.9)
    assert [(*hit[:4], hit.lag, hit.start) for hit in hits] == [
        (2, 2, 0, 0, 2, 50),
        (2, 2, 1, 11, 0, 60),
    ]
    assert [hit.ncc for hit in hits] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("forecasts", "pattern", "message"),
    [
        ([np.ones(60)] * 2, [1], "three forecasts"),
        ([np.ones(60)] * 3, [1, np.nan], "Pattern 1 must be one row"),
        ([np.ones(60)] * 3, np.ones(51), "Pattern 1 has 51 days"),
        ([np.ones((2, 50))] * 3, [1], "The window forecast must be one row"),
    ],
)
def test_bad_input_is_named(forecasts, pattern, message):
    with pytest.raises(TippeeError, match=message):
        anomalous(np.ones(60), forecasts, [pattern])


def test_numpy_forecasts_are_those_of_keras():
    windows = np.random.default_rng(0).normal(size=(600, 50)).astype(np.float32)
    model = train(windows, windows[:, -1], seed=0)
    weights, series = model.get_weights(), list(windows[0])
    assert model.count_params() == 70_901
    expected = model.predict_on_batch(windows[..., None])[:, 0]
    np.testing.assert_allclose(next_day(weights, windows), expected, atol=1e-5)
    for _ in range(60):
        series.append(model.predict_on_batch(np.array(series[-50:])[None, :, None])[0, 0])
    np.testing.assert_allclose(roll_forward(weights, windows[:1], 60)[0], series[50:], atol=1e-5)


def test_forecasts_are_seeded_and_blind_to_the_future():
    volume = np.random.default_rng(0).lognormal(10, 0.3, len(DAYS))
    first = forecast_volume(stock(volume))
    second = forecast_volume(stock(np.where(np.arange(len(DAYS)) < 380, volume, 1)))
    assert first.actual[0] == pytest.approx(volume[50] / volume[0] - 1)
    for method in METHODS:
        np.testing.assert_array_equal(first.by_method[method][:331], second.by_method[method][:331])
    assert first.by_method["day"][331] != second.by_method["day"][331]


def zeroed(days):
    volume = stock().volume
    volume[days] = 0
    return volume


@pytest.mark.parametrize(
    ("bars", "dates", "expected"),
    [
        (stock(), {"learned": 100, "first_trade": 101, "announced": 110}, ("learned", 75, 50)),
        (stock(), {"first_trade": 101, "announced": 110}, ("first_trade", 76, 50)),
        (stock(), {"announced": 110}, ("announced", 85, 50)),
        (stock(), {"learned": 5}, ("learned", 0, 30)),
        (stock(zeroed([75, 76, 90])), {"learned": 100}, ("learned", 77, 48)),
        (stock(days=np.delete(DAYS, range(110, 130))), {"learned": 100}, ("learned", 75, 35)),
        (stock(zeroed(slice(60, 120))), {"learned": 100}, "too_little_trading"),
        (stock(days=DAYS[95:105]), {"learned": 100}, "too_little_trading"),
        (stock(days=DAYS[200:]), {"learned": 100}, "no_bars"),
        (stock(), {}, "no_day"),
    ],
)
def test_patterns(store, add_event, bars, dates, expected):
    store_bars(store, bars, "test")
    stated = {"learned": "2015-05"} | {name: str(DAYS[day]) for name, day in dates.items()}
    add_event(store, "one", "ACME", **stated)
    summary = cut_patterns(store)
    if isinstance(expected, str):
        assert (summary["patterns"], summary["left_out"]) == (0, {expected: 1})
        return
    anchor, first, days = expected
    [row] = store.query("SELECT * FROM patterns")
    assert (row["anchor"], row["first_date"], row["days"]) == (anchor, str(DAYS[first]), days)
    assert row["anchor_day"] == dates[anchor] - first
    assert json.loads(row["change"])[:2] == pytest.approx([0, 1 / (1000 + first)], abs=1e-6)
    assert cut_patterns(store)["up_to_date"]


def test_hits_are_stored_with_their_dates(store, add_event):
    store_bars(store, stock(), "test")
    add_event(store, "one", "ACME", learned=str(DAYS[30]))
    summary = detect_as_published(store, threshold=0.3)
    hits = store.query("SELECT * FROM paper_hits")
    assert summary["by_ticker"] == {"ACME": len(hits)}
    assert hits
    for hit in hits:
        assert hit["date"] == str(DAYS[50 * hit["window"] + max(hit["day"] - 1, 0)])
    for pattern, counts in summary["by_pattern"].items():
        for method, count in counts.items():
            assert count == sum((h["pattern"], h["method"]) == (pattern, method) for h in hits)
    assert detect_as_published(store, ["acme"], threshold=1)["hits"] == 0
    assert not store.query("SELECT * FROM paper_hits")
