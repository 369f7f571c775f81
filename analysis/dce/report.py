"""Write a fit out: as a sentence, as text, as JSON, as CSV and as LaTeX."""

import json
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from tippee.analysis.dce.rates import Rate, percent

if TYPE_CHECKING:
    from tippee.analysis.dce.results import DCEResults

_WIDTH = 88
_FEW_CLUSTERS = 30
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
)


def headline(results: "DCEResults") -> str:
    rate, prosecuted = results.crime_rate, percent(results.prosecution_rate)
    span = f"{percent(rate.low)} to {percent(rate.high)}"
    if rate.estimate is None:
        return (
            f"Not identified: the data allow a crime rate from {span}; {prosecuted} is prosecuted."
        )
    return (
        f"The crime rate is {percent(rate.estimate)} ({_level(results)} interval {span});"
        f" {prosecuted} is prosecuted."
    )


def notes(results: "DCEResults") -> list[str]:
    """What a reader should know, short of a failure of identification."""
    found = ["The data is simulated."] if results.simulated else []
    if dropped := results.model.dropped_rows:
        found.append(f"Rows left out for missing values: {dropped:,}.")
    if (clusters := results.uncertainty.clusters) and clusters < _FEW_CLUSTERS:
        found.append(f"With only {clusters} clusters, the intervals may be too narrow.")
    if bootstrap := results.bootstrapped:
        causes = ", ".join(f"{cause}: {count:,}" for cause, count in bootstrap.failures.items())
        found.append(
            f"The bootstrap made {bootstrap.draws:,} draws of {'clusters' if clusters else 'rows'},"
            f" of which {bootstrap.failed:,} failed{f' ({causes})' if causes else ''}."
        )
    if results.identified:
        found.append("The estimate holds only if the exclusion restrictions do.")
    elif any(problem.voids_profile for problem in results.problems):
        low, high = map(percent, results.profile_interval("crime_rate"))
        found.append(
            "The ranges assume only that a prosecution means a crime. Taking the model on trust"
            f" would give a crime rate from {low} to {high}."
        )
    return found


def summary(results: "DCEResults", with_sensitivity: bool) -> str:
    caveat = "" if results.identified else " at the best fit, which is not identified"
    parts = [
        paragraphs([results.headline], results.reasons),
        columns(_description(results), left=2),
        _rates(results),
        _tests(results.coefficients(), f"Coefficients{caveat}"),
        _tests(results.marginal_effects(), f"Average marginal effects{caveat}"),
        _sensitivity(results) if with_sensitivity else "",
        paragraphs(notes(results)),
    ]
    return "\n\n".join(filter(None, parts))


def paragraphs(sentences: Sequence[str], bullets: Sequence[str] = ()) -> str:
    lines = [textwrap.fill(sentence, _WIDTH) for sentence in sentences]
    lines += [textwrap.fill(f"- {bullet}", _WIDTH, subsequent_indent="  ") for bullet in bullets]
    return "\n".join(lines)


def groups(rows: Sequence[dict[str, Any]], heading: str) -> str:
    """The records of `rates_by` as text."""
    table = [[heading, "rows", "prosecuted", "crime rate"]]
    for row in rows:
        rate = _with_interval("crime_rate", Rate(*(row[name] for name in Rate._fields)))
        table.append([str(row["group"]), f"{row['rows']:,}", f"{row['prosecuted']:,}", rate])
    return columns(table)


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
        "coefficients": records(results.coefficients()),
        "marginal_effects": records(results.marginal_effects()),
        "bootstrap": bootstrap
        and {
            "draws": bootstrap.draws,
            "failed": bootstrap.failed,
            "failures": bootstrap.failures,
            **json.loads(bootstrap.intervals().to_json(orient="index")),
        },
        "sensitivity": records(results.sensitivity()) if with_sensitivity else None,
        "notes": notes(results),
    }


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows, index included, with None for what is not a number."""
    flat = table.reset_index().astype(object)
    rows = flat.where(flat.notna(), None).to_dict("records")
    return [{str(name): value for name, value in row.items()} for row in rows]


def as_csv(results: "DCEResults") -> str:
    parts = {
        "rates": pd.concat({"": results.rates()}),
        "coefficients": results.coefficients(),
        "marginal_effects": results.marginal_effects(),
    }
    table = pd.concat({name: part.rename_axis([None, None]) for name, part in parts.items()})
    table = table.rename_axis(["table", "equation", "name"])
    return csv_text(table, results)


def csv_text(table: pd.DataFrame, results: "DCEResults") -> str:
    """A table of these results, each row of which says whether it can be trusted."""
    marks = {"identified": results.identified, "simulated": results.simulated}
    table = table.assign(**{name: mark for name, mark in marks.items() if name not in table})
    # A spreadsheet would run a user's name for a column that starts like a formula.
    flat = table.reset_index().replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
    return flat.to_csv(index=False, lineterminator="\n")


def as_latex(results: "DCEResults") -> str:
    def row(*cells: str) -> str:
        return " & ".join(cells) + r" \\"

    def spanning(label: str, text: str) -> str:
        return row(label, rf"\multicolumn{{2}}{{c}}{{{text.translate(_LATEX)}}}")

    coefficients = {(c["equation"], c["term"]): c for c in records(results.coefficients())}
    body = []
    for term in dict.fromkeys(term for _, term in coefficients):
        first = coefficients.get(("crime", term)) or coefficients.get(("errors", term))
        pair = (first, coefficients.get(("detection", term)))
        body += [
            row(term.translate(_LATEX), *(f"${c['estimate']:.4g}$" if c else "" for c in pair)),
            row("", *(f"$({c['standard_error']:.3g})$" if c else "" for c in pair)),
        ]
    rates = [
        spanning(_label(name), _with_interval(name, getattr(results, name)))
        for name in results.best_fit
    ]
    facts = [spanning(label, text) for label, text in _description(results)[2:]]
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


def _description(results: "DCEResults") -> list[tuple[str, str]]:
    model, uncertainty = results.model, results.uncertainty
    errors, weights = uncertainty.kind, model.settings["weights"]
    if uncertainty.clusters:
        errors += f" by {model.settings['cluster']} ({uncertainty.clusters:,} clusters)"
    return [
        *(
            (equation.name.capitalize(), f"{link}: {equation.formula}")
            for equation, link in zip(model.equations, model.sample.links, strict=True)
        ),
        ("Rows", f"{len(model.sample):,}" + (f", weighted by {weights}" if weights else "")),
        ("Prosecuted", f"{len(model.sample.prosecuted):,}"),
        ("Log-likelihood", f"{results.log_likelihood:.3f}"),
        ("Standard errors", errors),
    ]


def _rates(results: "DCEResults") -> str:
    rows = [
        ["", "estimate", f"{_level(results)} range", "bootstrap" if results.bootstrapped else ""]
    ]
    for name, rate in results.rates().iterrows():
        shown = {key: _written(str(name), value) for key, value in rate.dropna().items()}
        spans = [
            f"{shown[f'{kind}low']} to {shown[f'{kind}high']}" if f"{kind}low" in shown else ""
            for kind in ("", "bootstrap_")
        ]
        rows.append([_label(str(name)), shown.get("estimate", "-"), *spans])
    return columns(rows)


def _tests(table: pd.DataFrame, title: str) -> str:
    formats = {
        "estimate": ("estimate", "#.4g"),
        "standard_error": ("std. error", "#.3g"),
        "bootstrap_standard_error": ("bootstrap", "#.3g"),
        "z": ("z", ".2f"),
        "p_value": ("p", ".3f"),
    }
    shown = {name: style for name, style in formats.items() if name in table}
    rows = [["", "", *(heading for heading, _ in shown.values())]]
    for labels, values in zip(table.index, table[list(shown)].to_numpy(), strict=True):
        rows.append([*labels, *map(format, values, (style for _, style in shown.values()))])
    return f"{title}\n{columns(rows, left=2)}" if len(table) else ""


def _sensitivity(results: "DCEResults") -> str:
    rows = [["", "best fit", "profile", "log-lik.", "identified"]]
    rows += [
        [
            row["model"],
            percent(row["best_fit"]),
            f"{percent(row['low'])} to {percent(row['high'])}",
            f"{row['log_likelihood']:.2f}",
            "yes" if row["identified"] else "no",
        ]
        for row in records(results.sensitivity())
    ]
    return f"Sensitivity of the crime rate\n{columns(rows)}"


def columns(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Rows as aligned text: the first `left` columns to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def _with_interval(name: str, rate: Rate) -> str:
    span = f"[{_written(name, rate.low)}, {_written(name, rate.high)}]"
    return span if rate.estimate is None else f"{_written(name, rate.estimate)} {span}"


def _written(name: str, value: float) -> str:
    return f"{value:,.1f}" if name == "crimes_per_prosecution" else percent(value)


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _level(results: "DCEResults") -> str:
    return f"{100 * results.level:g}%"
