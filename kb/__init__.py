"""The knowledge base: one SQLite file, and the vocabulary that every stage shares."""

from tippee.kb.errors import TippeeError
from tippee.kb.knowledge_base import AmbiguousName, KnowledgeBase, NotFound

__all__ = ["AmbiguousName", "KnowledgeBase", "NotFound", "TippeeError"]
