"""What a model may choose for one field of an event."""

from dataclasses import dataclass

from tippee.nlp.features import Features


@dataclass(frozen=True, slots=True)
class Option:
    """A kind or a date, with the characters that best show it."""

    value: str
    start: int
    end: int
    features: Features
