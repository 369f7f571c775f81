"""What comes in from outside, in the form in which it is stored."""

import hashlib
import json
from dataclasses import astuple, dataclass

NEWS_KINDS = ("merger", "earnings", "regulatory", "financing", "other", "unknown")
# News of these kinds may be that of any other.
VAGUE_KINDS = ("other", "unknown")
EVENT_DATES = ("learned", "first_trade", "announced")
MARKET_INDEX = "^GSPC"
# Several times the longest real release.
MAX_DOCUMENT_CHARACTERS = 500_000


@dataclass(frozen=True)
class Release:
    number: str
    text: str
    title: str = ""
    date: str | None = None
    url: str | None = None
    respondents: str | None = None
    source: str = "sec"
    year: int | None = None

    def __post_init__(self) -> None:
        if self.date:
            object.__setattr__(self, "year", int(self.date[:4]))

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(astuple(self)).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class FormerName:
    name: str
    valid_from: str | None = None
    valid_to: str | None = None


@dataclass(frozen=True)
class Listing:
    """A company as a list of companies gives it. The dates are those of the ticker."""

    name: str
    ticker: str | None = None
    cik: int | None = None
    sic: int | None = None
    valid_from: str | None = None
    valid_to: str | None = None
    former_names: tuple[FormerName, ...] = ()
