"""The model: an outcome, a formula for the crime and a formula for its detection."""

from typing import Any

import numpy as np
import pandas as pd

from tippee.analysis.dce.equation import build_equation, formula_variables
from tippee.analysis.dce.likelihood import Sample
from tippee.analysis.dce.links import LINKS
from tippee.analysis.dce.results import DCEResults
from tippee.analysis.dce.search import STARTS, find_peaks
from tippee.analysis.dce.table import clusters_of, complete_rows, outcome_of, weights_of
from tippee.kb.arrays import Floats
from tippee.kb.errors import TippeeError


class DCE:
    """A row is prosecuted (`outcome` is 1) when a crime happened and was detected.

        results = DCE(table, "prosecuted", crime="x1 + x2", detection="x3 + x4").fit()

    `link` is logit, probit or cloglog, or a pair of them for crime and detection; logit unless
    the errors are `correlated`, which makes this Poirier's bivariate probit. `weights` and
    `cluster` name columns: a weight is the number of rows that a sampled row stands for.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        outcome: str,
        crime: str,
        detection: str,
        *,
        link: str | tuple[str, str] | None = None,
        correlated: bool = False,
        weights: str | None = None,
        cluster: str | None = None,
        drop_missing: bool = False,
    ) -> None:
        named = (outcome, crime, detection, *(n for n in (weights, cluster) if n is not None))
        if not all(isinstance(name, str) for name in named):
            raise TippeeError('Give columns by name, and formulas as text such as "x1 + x2".')
        links = _links(link, correlated)
        variables = regressors(crime, detection)
        if outcome in variables:
            raise TippeeError(f"The outcome {outcome} cannot also be in a formula.")
        columns = [outcome, *variables, *filter(None, (weights, cluster))]
        self.table = complete_rows(table, columns, drop_missing)
        self.dropped_rows = len(table) - len(self.table)
        self.settings: dict[str, Any] = {
            "outcome": outcome,
            "crime": crime,
            "detection": detection,
            "link": links,
            "correlated": correlated,
            "weights": weights,
            "cluster": cluster,
        }
        prosecuted, ones = outcome_of(self.table[outcome]), np.ones(len(self.table))
        self.equations = (
            build_equation("crime", crime, self.table),
            build_equation("detection", detection, self.table),
        )
        self.clusters = clusters_of(self.table[cluster]) if cluster else None
        given = weights_of(self.table[weights]) if weights else ones
        # Prosecutions carry the information, so tests and tolerances count each as about one.
        self.weight_unit = float(given[prosecuted].mean())
        designs = [equation.design for equation in self.equations] + [ones[None]] * correlated
        self.sample = Sample(tuple(designs), prosecuted, given / self.weight_unit, links)

    def fit(
        self, *, starts: int = STARTS, level: float = 0.95, near: DCEResults | None = None
    ) -> DCEResults:
        """Maximise the likelihood from several starts, and check that the result is identified.

        `near` adds a start at the coefficients of a similar model.
        """
        if starts < 1 or not 0 < level < 1:
            raise TippeeError("A fit needs at least one start, and a level between 0 and 1.")
        also = [self._parameters_near(near)] if near else []
        return DCEResults(self, find_peaks(self.sample, starts, also), level)

    def with_changes(self, **changes: Any) -> "DCE":
        """The same rows under other settings."""
        return DCE(self.table, **self.settings | changes)

    def _parameters_near(self, results: DCEResults) -> Floats:
        known = results.coefficients()["estimate"]
        parts = [
            np.linalg.solve(e.unscaling, [known.get((e.name, term), 0.0) for term in e.terms])
            for e in self.equations
        ]
        correlation = results.peak.parameters[-1] if results.model.settings["correlated"] else 0
        return np.concatenate([*parts, [correlation] * self.settings["correlated"]])


def regressors(crime: str, detection: str) -> list[str]:
    """The columns that the two formulas use."""
    both = formula_variables("crime", crime) + formula_variables("detection", detection)
    return list(dict.fromkeys(both))


def _links(link: str | tuple[str, str] | None, correlated: bool) -> tuple[str, str]:
    link = link or ("probit" if correlated else "logit")
    crime, detection = (link, link) if isinstance(link, str) else link
    for name in (crime, detection):
        if name not in LINKS:
            raise TippeeError(f"There is no link {name!r}; choose from {', '.join(LINKS)}.")
        if correlated and name != "probit":
            raise TippeeError(f"Correlated errors need probit links, not {name}.")
    return crime, detection
