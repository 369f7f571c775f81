import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tippee.analysis.correlation import lags, ncc_by_lag, peak_ncc, sliding_ncc

seeded = settings(derandomize=True, deadline=None, max_examples=60)
VALUES = st.integers(-(10**6), 10**6).map(lambda n: n / 100)


@st.composite
def signals_and_patterns(draw):
    length = draw(st.integers(1, 50))
    shapes = [(draw(st.integers(1, most)), length) for most in (5, 11)]
    return [draw(arrays(float, shape, elements=VALUES)) for shape in shapes]


def by_definition(x, y):
    return np.correlate(x, y, "full") / (np.linalg.norm(x) * np.linalg.norm(y) or 1)


@seeded
@given(signals_and_patterns())
def test_every_lag_follows_the_definition(drawn):
    signals, patterns = drawn
    expected = np.array([[by_definition(x, y) for y in patterns] for x in signals])
    np.testing.assert_allclose(ncc_by_lag(signals, patterns[0]), expected[:, 0], atol=1e-12)
    np.testing.assert_allclose(peak_ncc(signals, patterns), expected.max(axis=2), atol=2e-6)


@seeded
@given(signals_and_patterns(), st.floats(1e-3, 1e6))
def test_it_is_bounded_symmetric_and_blind_to_scale(drawn, scale):
    x, y = drawn[0][0], drawn[1][0]
    found = ncc_by_lag(x, y)
    assert np.abs(found).max() <= 1 + 1e-12
    np.testing.assert_allclose(ncc_by_lag(y, x), found[::-1], atol=1e-12)
    np.testing.assert_allclose(ncc_by_lag(scale * x, y), found, atol=1e-12)


@seeded
@given(signals_and_patterns())
def test_sliding_is_lag_zero_of_every_stretch(drawn):
    series, patterns = drawn[0].ravel(), drawn[1]
    length = patterns.shape[1]
    stretches = np.lib.stride_tricks.sliding_window_view(series, length)
    expected = [[by_definition(x, y)[length - 1] for x in stretches] for y in patterns]
    np.testing.assert_allclose(sliding_ncc(series, patterns), expected, atol=2e-6)


def test_long_input_is_right_across_blocks():
    random = np.random.default_rng(0)
    series, patterns = random.normal(size=9000), random.normal(size=(9, 50))
    stretches = np.lib.stride_tricks.sliding_window_view(series, 50)
    exact = np.array([ncc_by_lag(stretches, pattern) for pattern in patterns])
    np.testing.assert_allclose(sliding_ncc(series, patterns), exact[..., 49], atol=2e-6)
    np.testing.assert_allclose(peak_ncc(stretches, patterns), exact.max(axis=2).T, atol=2e-6)


@pytest.mark.parametrize("delay", [-3, 0, 2])
def test_a_later_signal_has_a_positive_lag(delay):
    pattern = np.array([0, 0, 0, 1, 5, 2, 0, 0, 0])
    found = ncc_by_lag(np.roll(pattern, delay), pattern)
    assert (lags(9)[found.argmax()], found.max()) == (delay, pytest.approx(1))


def test_a_series_shorter_than_the_pattern_has_no_stretches():
    assert sliding_ncc([1, 2], [[1, 2, 3]]).shape == (1, 0)
