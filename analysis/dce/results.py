"""What a fit found, and how far it can be trusted."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import linalg

from tippee.analysis.dce import exports, report
from tippee.analysis.dce.bivariate import correlation, correlation_slope
from tippee.analysis.dce.bootstrap import DRAWS, Bootstrap, refit_draws
from tippee.analysis.dce.effects import marginal_effects
from tippee.analysis.dce.identification import Problem, find_problems
from tippee.analysis.dce.likelihood import Sample
from tippee.analysis.dce.newton import Peak, maximise
from tippee.analysis.dce.profile import Profile, crossing, rates_at
from tippee.analysis.dce.rates import Rate
from tippee.analysis.dce.search import distinct
from tippee.analysis.dce.sensitivity import sensitivity
from tippee.analysis.dce.uncertainty import Uncertainty
from tippee.kb.arrays import Floats
from tippee.kb.errors import TippeeError

if TYPE_CHECKING:
    from tippee.analysis.dce.model import DCE

_MAX_RESTARTS = 3
_MAX_GROUPS = 200
_MAX_ROWS_RESAMPLED = 100_000


class DCEResults:
    """A fitted model. Read `identified` and `reasons` before any number."""

    def __init__(self, model: "DCE", peaks: list[Peak], level: float) -> None:
        self.model, self.level, self.peaks = model, level, peaks
        self.bootstrapped: Bootstrap | None = None
        # Set this, and every table says that its data is invented.
        self.simulated = False
        sample = model.sample
        profile = Profile(sample, sample, "crime_rate")
        for restarts_left in reversed(range(_MAX_RESTARTS)):
            self.peak = self.peaks[0]
            self.uncertainty = Uncertainty(sample, self.peak, model.clusters, level)
            # How far the crime rate's profile may fall within its interval.
            self.allowed_drop = self._drop(profile)
            down, up = profile.ends(self.peaks, self.allowed_drop)
            # Walking the profile may come upon a higher peak than any start led to.
            highest = max(down + up, key=lambda point: point.value)
            if highest.value < self.peak.value + 0.01 or not restarts_left:
                break
            self.peaks = distinct(
                [*self.peaks, maximise(sample.log_likelihood, highest.parameters)]
            )
        floor = self.peak.value - self.allowed_drop
        self._intervals = {"crime_rate": (crossing(down, floor, 0), crossing(up, floor, 1))}
        # The rates at the highest peak. They are estimates only if the model is identified.
        self.best_fit = rates_at(sample, self.peak.parameters)
        self.problems: list[Problem] = find_problems(self)

    def __repr__(self) -> str:
        return f"<DCEResults: {self.headline}>"

    @property
    def identified(self) -> bool:
        return not self.problems

    @property
    def reasons(self) -> list[str]:
        """Why the model is not identified, in plain words."""
        return [problem.reason for problem in self.problems]

    @property
    def headline(self) -> str:
        return report.headline(self)

    @property
    def log_likelihood(self) -> float:
        return float(self.peak.value * self.model.weight_unit)

    @property
    def prosecution_rate(self) -> float:
        return self.model.sample.prosecution_rate

    @property
    def crime_rate(self) -> Rate:
        """The mean probability of a crime."""
        return self._rate("crime_rate")

    @property
    def detection_rate(self) -> Rate:
        """The mean probability, over all rows, that a crime there would be prosecuted."""
        return self._rate("detection_rate")

    @property
    def detection_among_crimes(self) -> Rate:
        """The share of the crimes that do happen that are prosecuted."""
        return self._rate("detection_among_crimes")

    @property
    def crimes_per_prosecution(self) -> Rate:
        return self.detection_among_crimes.inverse()

    def rates(self) -> pd.DataFrame:
        """The four rates with their intervals, and the bootstrap's once it has been run."""
        rates = {name: getattr(self, name) for name in self.best_fit}
        table = pd.DataFrame(rates.values(), list(rates), dtype=float).rename_axis("rate")
        if self.bootstrapped:
            return table.join(self.bootstrapped.intervals().add_prefix("bootstrap_"))
        return table

    def coefficients(self) -> pd.DataFrame:
        """By equation and term, in the table's own units."""
        table = self._tested(self._in_own_units(self.peak.parameters), self._jacobian)
        table = table.set_axis(self._labels)
        if self.bootstrapped:
            table["bootstrap_standard_error"] = self.bootstrapped.coefficients.std()
        return table

    def covariance(self) -> pd.DataFrame:
        matrix = self._jacobian @ self.uncertainty.covariance @ self._jacobian.T
        return pd.DataFrame(matrix, self._labels, self._labels)

    def marginal_effects(self) -> pd.DataFrame:
        """Each variable's mean effect on the probability of crime, detection and prosecution."""
        return self._marginal_effects.copy()

    def predict(self) -> pd.DataFrame:
        """Each row's probabilities at the best fit. None of them is evidence about that row."""
        crime, detection, prosecution = self.model.sample.probabilities(self.peak.parameters)
        unseen = (crime - prosecution) / np.maximum(1 - prosecution, np.finfo(float).tiny)
        columns = {
            "crime": crime,
            "detection": detection,
            "prosecution": prosecution,
            "crime_given_no_prosecution": unseen.clip(0, 1),
        }
        return pd.DataFrame(columns, self.model.table.index)

    def rates_by(self, groups: ArrayLike | pd.Series) -> pd.DataFrame:
        """The crime rate within each group, such as a year. A Series is aligned by its index."""
        if isinstance(groups, str):
            raise TippeeError(f"Give the column itself, as in rates_by(table[{groups!r}]).")
        index = self.model.table.index
        if isinstance(groups, pd.Series) and not groups.index.equals(index):
            groups = groups.reindex(index)
        labels = pd.Series(np.asarray(groups))
        if len(labels) != len(index) or labels.hasnans:
            raise TippeeError("Every row of the model needs a group.")
        if labels.nunique() > _MAX_GROUPS:
            raise TippeeError(f"There are {labels.nunique():,} groups; the limit is {_MAX_GROUPS}.")
        rows = {}
        for label, positions in labels.groupby(labels).indices.items():
            group = self.model.sample.take(np.asarray(positions))
            rate = self._rate("crime_rate", group)
            rows[label] = (len(group), len(group.prosecuted), group.prosecution_rate, *rate)
        columns = ["rows", "prosecuted", "prosecution_rate", *Rate._fields]
        table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
        return table.astype({"estimate": float}).rename_axis("group")

    def profile_interval(self, rate: str = "crime_rate") -> tuple[float, float]:
        """The values of a rate that the likelihood allows, taking the model on trust."""
        if rate not in self._intervals:
            self._intervals[rate] = self._interval(rate, self.model.sample)
        return self._intervals[rate]

    def profile(self) -> pd.DataFrame:
        """The best log-likelihood at each crime rate, as its `drop` below the best of all."""
        profile = Profile(self.model.sample, self.model.sample, "crime_rate")
        rates, values = profile.curve(self.peaks, 2.5 * self.allowed_drop)
        return pd.DataFrame({"crime_rate": rates, "drop": self.peak.value - values})

    def bootstrap(self, draws: int = DRAWS, seed: int = 0) -> Bootstrap:
        """Resample rows, or clusters if given. The tables and the summary then include it."""
        rates, parameters, failures = refit_draws(
            self.model.sample, self.peak.parameters, self.model.clusters, draws, seed
        )
        coefficients = [self._in_own_units(found) for found in parameters.values()]
        self.bootstrapped = Bootstrap(
            draws,
            pd.DataFrame(rates.values(), list(rates), list(self.best_fit), float),
            pd.DataFrame(coefficients, list(parameters), self._labels, float),
            failures,
            self.level,
        )
        return self.bootstrapped

    def bootstrap_if_useful(self, draws: int | None = None, seed: int = 0) -> None:
        """The commands' rule: unless told, resample only an identified model of modest size."""
        useful = self.identified and len(self.model.sample) <= _MAX_ROWS_RESAMPLED
        if draws or (draws is None and useful):
            self.bootstrap(draws or DRAWS, seed)

    def sensitivity(self) -> pd.DataFrame:
        """The crime rate under each link, and with each exclusion restriction relaxed in turn."""
        return self._sensitivity.copy()

    def summary(self, *, sensitivity: bool = False) -> str:
        """The whole result as text."""
        return report.summary(self, sensitivity)

    def to_dict(self, *, sensitivity: bool = False) -> dict[str, Any]:
        """The whole result in types that JSON has."""
        return exports.as_dict(self, sensitivity)

    def to_csv(self, path: str | Path | None = None) -> str:
        """Rates, coefficients and marginal effects in one long table; written if given a path."""
        return _written(exports.as_csv(self), path)

    def to_latex(self, path: str | Path | None = None) -> str:
        """A table for a paper, with the two equations side by side; it needs booktabs."""
        return _written(exports.as_latex(self), path)

    @cached_property
    def _marginal_effects(self) -> pd.DataFrame:
        effects = marginal_effects(self.model, self.peak.parameters)
        values = np.array([value for value, _ in effects.values()])
        gradients = np.array([gradient for _, gradient in effects.values()])
        labels = pd.MultiIndex.from_tuples(list(effects), names=["probability", "variable"])
        return self._tested(values, gradients).set_axis(labels)

    @cached_property
    def _sensitivity(self) -> pd.DataFrame:
        return sensitivity(self)

    def _rate(self, name: str, group: Sample | None = None) -> Rate:
        sample = self.model.sample if group is None else group
        # Whatever the model, there are no fewer crimes than prosecutions, nor more than rows.
        least, _ = self.uncertainty.prosecution_interval(sample)
        if any(problem.voids_profile for problem in self.problems):
            return Rate(None, least, 1.0)
        if group is None:
            best, (low, high) = self.best_fit[name], self.profile_interval(name)
        else:
            best, (low, high) = (
                rates_at(group, self.peak.parameters)[name],
                self._interval(name, group),
            )
        return Rate(best if self.identified else None, low or least, high)

    def _interval(self, rate: str, population: Sample) -> tuple[float, float]:
        profile = Profile(self.model.sample, population, rate)
        drop = self._drop(profile)
        down, up = profile.ends(self.peaks, drop)
        return crossing(down, self.peak.value - drop, 0), crossing(up, self.peak.value - drop, 1)

    def _drop(self, profile: Profile) -> float:
        return self.uncertainty.allowed_drop(
            lambda: profile.log_odds(self.peak.parameters).gradient
        )

    def _tested(self, values: Floats, gradients: Floats) -> pd.DataFrame:
        errors = np.array([self.uncertainty.standard_error(gradient) for gradient in gradients])
        z = values / np.where(errors > 0, errors, np.nan)
        margin = self.uncertainty.critical_value * errors
        columns = {
            "estimate": values,
            "standard_error": errors,
            "z": z,
            "p_value": self.uncertainty.p_values(z),
            "low": values - margin,
            "high": values + margin,
        }
        return pd.DataFrame(columns)

    @cached_property
    def _labels(self) -> pd.MultiIndex:
        labels = [(e.name, term) for e in self.model.equations for term in e.terms]
        labels += [("errors", "correlation")] * self.model.settings["correlated"]
        return pd.MultiIndex.from_tuples(labels, names=["equation", "term"])

    @cached_property
    def _jacobian(self) -> Floats:
        blocks = [equation.unscaling for equation in self.model.equations]
        if self.model.settings["correlated"]:
            blocks.append(np.array([[correlation_slope(self.peak.parameters[-1])]]))
        return np.asarray(linalg.block_diag(*blocks))

    def _in_own_units(self, parameters: Floats) -> Floats:
        values = self._jacobian @ parameters
        if self.model.settings["correlated"]:
            values[-1] = correlation(parameters[-1])
        return values


def _written(text: str, path: str | Path | None) -> str:
    if path is not None:
        Path(path).write_text(text, encoding="utf-8")
    return text
