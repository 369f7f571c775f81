"""Is a document about insider trading?"""

from tippee.nlp.classifier.model import THRESHOLD, insider_probability

__all__ = ["THRESHOLD", "insider_probability"]
