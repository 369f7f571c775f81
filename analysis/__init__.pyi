from .dce import DCE, DCEResults
from .paper.matching import Hit, anomalous
from .studies import event_study

__all__ = ["DCE", "DCEResults", "Hit", "anomalous", "event_study"]
