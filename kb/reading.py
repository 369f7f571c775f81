"""What the extractor finds in one document, before anything is resolved across documents."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

T = TypeVar("T", covariant=True)

Capacity = Literal["defendant", "relief_defendant", "named"]
Status = Literal["named", "alleged", "settled", "judgment", "convicted", "dismissed", "cleared"]
SanctionKind = Literal["disgorgement", "interest", "penalty", "prison", "bar"]


@dataclass(frozen=True)
class Span:
    """Characters `start` up to `end` of a release's `text` or `title`, exactly as stored."""

    start: int
    end: int
    part: Literal["text", "title"] = "text"


@dataclass(frozen=True)
class Fact(Generic[T]):
    value: T
    span: Span
    confidence: float


@dataclass(frozen=True)
class Party:
    """A person or firm in the matter. Judges, prosecutors and counsel are not parties."""

    name: Fact[str]
    is_person: bool
    capacity: Capacity
    # Present when the document says that they traded on or passed the information illegally.
    insider: Fact[bool] | None = None
    spellings: tuple[str, ...] = ()
    status: Fact[Status] | None = None
    tipper: Fact[bool] | None = None
    trader: Fact[bool] | None = None
    job: Fact[str] | None = None
    employer: Fact[str] | None = None
    instrument: Fact[str] | None = None
    gain_usd: Fact[float] | None = None


@dataclass(frozen=True)
class Tip:
    """`tipper` and `tippee` are the names of two of the reading's parties."""

    tipper: str
    tippee: str
    span: Span
    confidence: float
    relation: Fact[str] | None = None


@dataclass(frozen=True)
class Event:
    """Dates are YYYY-MM-DD, YYYY-MM or YYYY."""

    company: Fact[str]
    spellings: tuple[str, ...] = ()
    ticker: Fact[str] | None = None
    kind: Fact[str] | None = None
    learned: Fact[str] | None = None
    first_trade: Fact[str] | None = None
    announced: Fact[str] | None = None


@dataclass(frozen=True)
class Sanction:
    """Several `parties` owe it jointly; none means that the document does not say who."""

    kind: SanctionKind
    parties: tuple[str, ...]
    span: Span
    confidence: float
    amount_usd: float | None = None
    months: float | None = None


@dataclass(frozen=True)
class Docket:
    """One court case that the document is about."""

    number: Fact[str] | None = None
    court: Fact[str] | None = None
    caption: Fact[str] | None = None


@dataclass(frozen=True)
class Reading:
    number: str
    insider_trading: bool
    probability: float
    date: Fact[str] | None = None
    dockets: tuple[Docket, ...] = ()
    # Numbers of the earlier releases that it refers to, such as LR-21928.
    cites: tuple[str, ...] = ()
    parties: tuple[Party, ...] = ()
    tips: tuple[Tip, ...] = ()
    events: tuple[Event, ...] = ()
    sanctions: tuple[Sanction, ...] = ()
    gain_usd: Fact[float] | None = None
