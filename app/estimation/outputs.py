"""Write an estimate's tables and charts to a folder."""

from pathlib import Path
from typing import Any

from tippee.analysis.charts import estimates
from tippee.analysis.dce.exports import marked_csv
from tippee.analysis.dce.results import DCEResults


def write_outputs(results: DCEResults, details: dict[str, Any], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    results.to_csv(folder / "estimate.csv")
    results.to_latex(folder / "estimate.tex")
    tables = {"sensitivity": results.sensitivity(), "probabilities": results.predict()}
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text(marked_csv(table, results), encoding="utf-8")
    charts = {"rates": estimates.draw_rates, "profile": estimates.draw_profile}
    if "by_year" in details:
        charts["years"] = estimates.draw_years
    for name, draw in charts.items():
        draw(details, simulated=results.simulated).savefig(folder / f"{name}.png")
