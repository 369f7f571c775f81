"""Which words mark an insider case: TF-IDF, an ExtraTrees ranking and a decision tree."""

from tippee.nlp.explain.stage import explain, release_path

__all__ = ["explain", "release_path"]
