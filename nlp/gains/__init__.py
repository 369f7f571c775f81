"""The profits made and losses avoided by a whole scheme."""

from tippee.nlp.gains.reader import find_gain

__all__ = ["find_gain"]
