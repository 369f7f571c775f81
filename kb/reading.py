"""What the extractor finds in one document, before anything is resolved across documents."""

import json
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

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
    # For each of `cites`, the date that the document gives that release, if it gives one.
    cited_dates: tuple[Fact[str] | None, ...] = ()


_RECORDS: dict[str, Any] = {
    record.__name__: record for record in (Span, Fact, Party, Tip, Event, Sanction, Docket, Reading)
}


def dump_reading(reading: Reading) -> str:
    """JSON text that `load_reading` turns back into an equal reading."""
    return json.dumps(reading, default=_tagged, separators=(",", ":"))


def load_reading(text: str) -> Reading:
    reading: Reading = json.loads(text, object_hook=_untagged)
    return reading


def _tagged(record: object) -> dict[str, list[Any]]:
    return {type(record).__name__: list(vars(record).values())}


def _untagged(tagged: dict[str, list[Any]]) -> Any:
    ((kind, values),) = tagged.items()
    return _RECORDS[kind](*(tuple(v) if isinstance(v, list) else v for v in values))


def label_record(reading: Reading) -> dict[str, Any]:
    """The reading in the shape of a label, with further keys; `evidence` holds the spans."""
    return {
        "number": reading.number,
        "insider_trading": reading.insider_trading,
        "insiders": [party.name.value for party in reading.parties if _is_listed(party)],
        "tips": [
            {"from": tip.tipper, "to": tip.tippee, "relation": "unknown"} | _tip_details(tip)
            for tip in reading.tips
        ],
        "events": [_with_evidence(event, kind="unknown") for event in reading.events],
        "gain_usd": reading.gain_usd and reading.gain_usd.value,
        "probability": round(reading.probability, 4),
        "date": reading.date and reading.date.value,
        "dockets": [_with_evidence(docket) for docket in reading.dockets],
        "cites": list(reading.cites),
        "parties": [_with_evidence(party) for party in reading.parties],
        "sanctions": [
            {"kind": s.kind, "parties": list(s.parties), "amount_usd": s.amount_usd}
            | {"months": s.months, "evidence": {"kind": _evidence(s)}}
            for s in reading.sanctions
        ],
        "evidence": {
            key: _evidence(fact)
            for key, fact in (("gain_usd", reading.gain_usd), ("date", reading.date))
            if fact
        },
    }


def _is_listed(party: Party) -> bool:
    """Labels list the people accused, whatever came of it; `parties` has the outcome."""
    return party.is_person and party.insider is not None


def _tip_details(tip: Tip) -> dict[str, Any]:
    if tip.relation is None:
        return {"evidence": {"to": _evidence(tip)}}
    evidence = {"to": _evidence(tip), "relation": _evidence(tip.relation)}
    return {"relation": tip.relation.value, "evidence": evidence}


def _with_evidence(record: Event | Docket | Party, **defaults: str) -> dict[str, Any]:
    values, evidence = {}, {}
    for key, value in vars(record).items():
        if isinstance(value, Fact):
            values[key], evidence[key] = value.value, _evidence(value)
        elif isinstance(value, tuple):
            values[key] = list(value)
        else:
            values[key] = defaults.get(key) if value is None else value
    return values | {"evidence": evidence}


def _evidence(fact: Fact[Any] | Tip | Sanction) -> dict[str, Any]:
    return vars(fact.span) | {"confidence": round(fact.confidence, 3)}


def value_text(value: object) -> str:
    """A fact's value as the table `evidence` holds it."""
    if isinstance(value, int | float):
        return f"{value:.2f}".removesuffix(".00")
    return str(value)
