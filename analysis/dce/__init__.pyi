from .model import DCE
from .results import DCEResults
from .simulation import simulate_market

__all__ = ["DCE", "DCEResults", "simulate_market"]
