"""Detection-Controlled Estimation: how often a crime happens, when only prosecutions are seen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tippee.analysis.dce.model import DCE
    from tippee.analysis.dce.results import DCEResults
    from tippee.analysis.dce.simulation import simulate_market

__all__ = ["DCE", "DCEResults", "simulate_market"]
_MODULES = {"DCE": "model", "DCEResults": "results", "simulate_market": "simulation"}


def __getattr__(name: str) -> Any:
    # A stage with nothing to do must not wait for pandas and SciPy to load.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
