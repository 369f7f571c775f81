"""The news that was traded on: whose it was, its kind and its dates."""

from tippee.nlp.events.reader import find_events

__all__ = ["find_events"]
