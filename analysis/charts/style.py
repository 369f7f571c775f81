"""The look that every chart shares."""

import io
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from tippee.kb.errors import TippeeError

INK, MUTED, GRID = "#1d2733", "#66717e", "#e4e8ec"
BLUE, RED, AMBER, GREEN, PURPLE = "#1f5f8b", "#b5402f", "#c98a12", "#2e7d5b", "#6f52a2"

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GRID,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "font.size": 10,
    "grid.color": GRID,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "text.color": INK,
    # A name with two dollar signs in it is text, not mathematics.
    "text.parse_math": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


def new_figure(width: float = 8, height: float = 4, *, simulated: bool = False) -> Figure:
    """An empty figure, sized in inches and marked if its data is simulated."""
    matplotlib.rcParams.update(_STYLE)
    figure = Figure(figsize=(width, height), layout="constrained")
    if simulated:
        figure.supxlabel("Simulated data", x=0.99, ha="right", color=RED, size=9, weight="bold")
    return figure


def to_svg(figure: Figure) -> str:
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> None:
    """Write a figure in the format that the file's ending names."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise TippeeError(f"A chart's name must end in .png, .svg or .pdf, unlike {path}.")
    figure.savefig(path, dpi=150)
