"""What a model may choose for one field of an event."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from itertools import islice

from tippee.nlp.wording import Row


@dataclass(frozen=True, slots=True)
class Option:
    """A kind or a date, with the characters that best show it."""

    value: str
    start: int
    end: int
    features: Row


def regrouped(chances: Iterable[float], batches: Iterable[Sized]) -> list[list[float]]:
    """Models rate many batches in one call; this cuts the result back into the batches."""
    remaining = iter(chances)
    return [list(islice(remaining, len(batch))) for batch in batches]
