"""Findings from the knowledge base: patterns, forecasts, alerts, DCE and event studies."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tippee.analysis.dce import DCE, DCEResults
    from tippee.analysis.paper.matching import Hit, anomalous
    from tippee.analysis.studies import event_study

__all__ = ["DCE", "DCEResults", "Hit", "anomalous", "event_study"]

# Each is imported on first use, so that asking for one does not load the others' libraries.
_HOMES = {
    "DCE": "dce",
    "DCEResults": "dce",
    "Hit": "paper.matching",
    "anomalous": "paper.matching",
    "event_study": "studies",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
