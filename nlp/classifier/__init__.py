"""Is a document about insider trading?"""

from tippee.nlp.classifier.model import insider_probability

__all__ = ["insider_probability"]
