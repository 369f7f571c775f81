"""Findings from the knowledge base: patterns, forecasts, alerts, DCE and event studies."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so that no command waits for them all.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
