"""The knowledge base: one SQLite file, and the vocabulary that every stage shares."""

from tippee.kb.errors import TippeeError

__all__ = ["TippeeError"]
