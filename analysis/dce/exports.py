"""Write a fit out for other programs: as JSON, as CSV and as LaTeX."""

import json
from typing import TYPE_CHECKING, Any

import pandas as pd

from tippee.analysis.dce.report import description, label, notes, with_interval
from tippee.kb.frames import csv_text, records

if TYPE_CHECKING:
    from tippee.analysis.dce.results import DCEResults

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
)


def as_dict(results: "DCEResults", with_sensitivity: bool) -> dict[str, Any]:
    sample, bootstrap = results.model.sample, results.bootstrapped
    low, high = results.profile_interval("crime_rate")
    return {
        "headline": results.headline,
        "identified": results.identified,
        "reasons": results.reasons,
        "failed_checks": [problem.check for problem in results.problems],
        **{name: getattr(results, name)._asdict() for name in results.best_fit},
        "best_fit": results.best_fit,
        "profile_interval": {"low": low, "high": high, "allowed_drop": results.allowed_drop},
        "log_likelihood": results.log_likelihood,
        "level": results.level,
        "rows": len(sample),
        "dropped_rows": results.model.dropped_rows,
        "prosecuted": len(sample.prosecuted),
        "prosecution_rate": results.prosecution_rate,
        "prosecution_interval": dict(
            zip(("low", "high"), results.uncertainty.prosecution_interval(sample), strict=True)
        ),
        "model": results.model.settings,
        "standard_errors": results.uncertainty.kind,
        "coefficients": records(results.coefficients().reset_index()),
        "marginal_effects": records(results.marginal_effects().reset_index()),
        "bootstrap": bootstrap
        and {
            "draws": bootstrap.draws,
            "failed": bootstrap.failed,
            "failures": bootstrap.failures,
            **json.loads(bootstrap.intervals().to_json(orient="index")),
        },
        "sensitivity": records(results.sensitivity().reset_index()) if with_sensitivity else None,
        "notes": notes(results),
    }


def as_csv(results: "DCEResults") -> str:
    parts = {
        "rates": pd.concat({"": results.rates()}),
        "coefficients": results.coefficients(),
        "marginal_effects": results.marginal_effects(),
    }
    table = pd.concat({name: part.rename_axis([None, None]) for name, part in parts.items()})
    table = table.rename_axis(["table", "equation", "name"])
    return marked_csv(table, results)


def marked_csv(table: pd.DataFrame, results: "DCEResults") -> str:
    """A table of these results, each row of which says whether it can be trusted."""
    marks = {"identified": results.identified, "simulated": results.simulated}
    table = table.assign(**{name: mark for name, mark in marks.items() if name not in table})
    return csv_text(table.reset_index())


def as_latex(results: "DCEResults") -> str:
    def row(*cells: str) -> str:
        return " & ".join(cells) + r" \\"

    def spanning(heading: str, text: str) -> str:
        return row(heading, rf"\multicolumn{{2}}{{c}}{{{text.translate(_LATEX)}}}")

    coefficients = {
        (c["equation"], c["term"]): c for c in records(results.coefficients().reset_index())
    }
    body = []
    for term in dict.fromkeys(term for _, term in coefficients):
        first = coefficients.get(("crime", term)) or coefficients.get(("errors", term))
        pair = (first, coefficients.get(("detection", term)))
        body += [
            row(term.translate(_LATEX), *(f"${c['estimate']:.4g}$" if c else "" for c in pair)),
            row("", *(f"$({c['standard_error']:.3g})$" if c else "" for c in pair)),
        ]
    rates = [
        spanning(label(name), with_interval(name, getattr(results, name)))
        for name in results.best_fit
    ]
    facts = [spanning(*fact) for fact in description(results)[2:]]
    footnote = " ".join([results.headline, *results.reasons, *notes(results)])
    lines = [
        *(r"\begin{table}", r"\centering", r"\caption{Detection-Controlled Estimation}"),
        *(r"\begin{tabular}{lcc}", r"\toprule"),
        row(
            "",
            *(
                f"{e} ({link})"
                for e, link in zip(("Crime", "Detection"), results.model.sample.links, strict=True)
            ),
        ),
        *(r"\midrule", *body, r"\midrule", *rates, r"\midrule", *facts),
        *(r"\bottomrule", r"\end{tabular}"),
        rf"\par\smallskip\footnotesize {footnote.translate(_LATEX)}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
