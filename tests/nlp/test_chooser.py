import numpy as np
import pytest

from tippee.kb.errors import TippeeError
from tippee.nlp.chooser import Chooser
from tippee.nlp.chooser_fitting import Settings, fit_chooser


def draw(seed, count):
    """The chance depends on an interaction, which only the trees can learn."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, count))
    chance = np.where(a * b > 0, 0.9, 0.2)
    rows = [{"a": x, "b": y, f"word={i}": 1} for i, (x, y) in enumerate(zip(a, b, strict=True))]
    return rows, (random.random(count) < chance).tolist(), chance


def test_a_saved_chooser_recovers_the_true_probabilities(tmp_path):
    rows, chosen, _ = draw(0, 3000)
    chooser, _ = fit_chooser(rows, chosen, [str(i) for i in range(len(rows))], Settings(trees=60))
    chooser.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        loaded = Chooser(**arrays)
    fresh, _, chance = draw(1, 2500)
    assert np.abs(np.array(loaded.probabilities(fresh)) - chance).mean() < 0.07
    assert sorted(loaded.features) == ["a", "b"], "what only one group has is no feature"
    assert loaded.probabilities([]) == []


def test_too_few_examples_are_refused():
    with pytest.raises(TippeeError, match="too few"):
        fit_chooser([{"a": 1}, {"a": 0}], [True, False], ["x", "y"])
