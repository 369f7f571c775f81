"""Detection-Controlled Estimation: how often a crime happens, when only prosecutions are seen."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so that no command waits for them all.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
