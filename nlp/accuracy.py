"""Precision, recall and calibration of readings against labels."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tippee.kb.names import company_key, words
from tippee.nlp.examples import Label
from tippee.nlp.lexicon import word_set
from tippee.nlp.names import parse_name, same_person

_GAIN_TOLERANCE = 0.02
_CONFIDENCE_BINS = 5
_COMPANY_FORMS = word_set(
    "the and inc incorporated corp corporation co company ltd limited llc lp plc sa nv ag "
    "holding holdings group"
)


@dataclass(frozen=True)
class Item:
    """One fact of a record. `rule` names the rule whose confidence it bears, if a rule found it."""

    key: tuple[Any, ...]
    confidence: float | None = None
    rule: str | None = None


Same = Callable[[Any, Any], bool]


@dataclass(frozen=True)
class Field:
    """Two items match if each part of their keys passes its test in `same`."""

    items: Callable[[Label], list[Item]]
    same: tuple[Same, ...]


@dataclass
class Score:
    labelled: int = 0
    # Each item that was found, and whether it was right.
    found: list[tuple[Item, bool]] = field(default_factory=list)

    @property
    def right(self) -> int:
        return sum(right for _, right in self.found)

    @property
    def calibration_error(self) -> float | None:
        """The mean gap between confidence and the share that is right, over bins of confidence."""
        gaps: dict[int, float] = defaultdict(float)
        stated = [(item.confidence, right) for item, right in self.found if item.confidence]
        for confidence, right in stated:
            gaps[min(int(confidence * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)] += (
                confidence - right
            )
        return sum(map(abs, gaps.values())) / len(stated) if stated else None

    def summary(self) -> dict[str, Any]:
        return {
            "labelled": self.labelled,
            "precision": self.right / max(len(self.found), 1),
            "recall": self.right / max(self.labelled, 1),
            "f1": 2 * self.right / max(self.labelled + len(self.found), 1),
            "calibration_error": self.calibration_error,
        }


def score(
    labels: Mapping[str, Label], records: Mapping[str, Label], fields: Mapping[str, Field]
) -> dict[str, Score]:
    """Micro-averaged: every fact of every labelled release counts once."""
    scores = {name: Score() for name in fields}
    for number, label in labels.items():
        for name, measured in fields.items():
            unclaimed = measured.items(label)
            scores[name].labelled += len(unclaimed)
            for item in measured.items(records.get(number, {})):
                twin = next((w for w in unclaimed if matches(measured, w, item)), None)
                scores[name].found.append((item, twin is not None))
                if twin:
                    unclaimed.remove(twin)
    return scores


def matches(measured: Field, wanted: Item, found: Item) -> bool:
    return all(same(a, b) for same, a, b in zip(measured.same, wanted.key, found.key, strict=True))


def _equal(a: Any, b: Any) -> bool:
    return bool(a == b)


def _same_person(a: str, b: str) -> bool:
    return same_person(parse_name(a), parse_name(b))


def _same_company(a: str, b: str) -> bool:
    """Stricter than linking: nothing but the legal form and punctuation may differ."""
    return _bare(a) == _bare(b)


def _bare(company: str) -> str:
    return "".join(word for word in words(company) if word not in _COMPANY_FORMS) or company


def _same_party(a: str, b: str) -> bool:
    return _same_company(a, b) or _same_person(a, b)


def _same_parties(a: Sequence[str], b: Sequence[str]) -> bool:
    return len(a) == len(b) and all(any(_same_party(x, y) for y in b) for x in a)


def same_amount(a: float | None, b: float | None) -> bool:
    return abs(a - b) <= _GAIN_TOLERANCE * a if a and b else a == b


def _one_within_other(a: str, b: str) -> bool:
    """ "Vice president" matches "senior vice president of sales", and "Acme" "Acme Widgets"."""
    return any(
        set(words(x)) <= set(words(y))
        for label in a.split(" / ")
        for x, y in ((label, b), (b, label))
    )


def _same_employer(a: str, b: str) -> bool:
    return company_key(a).startswith(company_key(b)) or company_key(b).startswith(company_key(a))


def _same_docket(a: str, b: str) -> bool:
    return [c for c in a if c.isdigit()] == [c for c in b if c.isdigit()]


def _item(record: Label, name: str, *key: Any, rule: str | None = None) -> Item:
    return Item(key, record.get("evidence", {}).get(name, {}).get("confidence"), rule)


def _own(name: str, rule: str | None = None) -> Callable[[Label], list[Item]]:
    return lambda record: [_item(record, name, record[name], rule=rule)] if record.get(name) else []


def _of_each(
    rows: str, owner: str | None, name: str, rule: str | None = None
) -> Callable[[Label], list[Item]]:
    """The distinct values of a key in a record's events, parties or dockets, with their owners."""

    def items(record: Label) -> list[Item]:
        found = [
            _item(
                row,
                name,
                *([row[owner]] if owner else []),
                row[name],
                rule=rule and rule.format(row[name]),
            )
            for row in record.get(rows, [])
            if row.get(name) not in (None, "unknown")
        ]
        return list({item.key: item for item in found}.values())

    return items


def _verdict(record: Label) -> list[Item]:
    return [Item((), record.get("probability"))] if record.get("insider_trading") else []


def _insiders(record: Label) -> list[Item]:
    parties = {party["name"]: party for party in record.get("parties", [])}
    return [_item(parties.get(name, {}), "insider", name) for name in record.get("insiders", [])]


def _tips(record: Label) -> list[Item]:
    return [_item(tip, "to", tip["from"], tip["to"]) for tip in record.get("tips", [])]


def _relations(record: Label) -> list[Item]:
    tips = [tip for tip in record.get("tips", []) if tip["relation"] != "unknown"]
    return [_item(tip, "relation", tip["from"], tip["to"], tip["relation"]) for tip in tips]


def _in_capacity(capacity: str) -> Callable[[Label], list[Item]]:
    return lambda record: [
        _item(party, "name", party["name"], party["is_person"], rule=f"party {capacity}")
        for party in record.get("parties", [])
        if party["capacity"] == capacity
    ]


def _sanctions(record: Label) -> list[Item]:
    return [
        _item(
            s,
            "kind",
            s["kind"],
            s["parties"],
            s["amount_usd"],
            s["months"],
            rule=f"sanction {s['kind']}",
        )
        for s in record.get("sanctions", [])
    ]


def _captions(record: Label) -> Iterator[Item]:
    """A label gives only a caption's last words."""
    for docket in record.get("dockets", []):
        if caption := docket.get("caption") or docket.get("caption_ends"):
            yield _item(docket, "caption", caption, rule="caption")


def _of_party(name: str, same: Same = _equal, rule: str | None = None) -> Field:
    return Field(_of_each("parties", "name", name, rule or name), (_same_party, same))


FIELDS = {
    "insider_trading": Field(_verdict, ()),
    "insiders": Field(_insiders, (_same_person,)),
    "companies": Field(_of_each("events", None, "company"), (_same_company,)),
    **{
        name: Field(_of_each("events", "company", name), (_same_company, _equal))
        for name in ("kind", "announced", "first_trade", "learned")
    },
    "tips": Field(_tips, (_same_person, _same_person)),
    "relation": Field(_relations, (_same_person, _same_person, _equal)),
    "gain_usd": Field(_own("gain_usd"), (same_amount,)),
}
DETAIL_FIELDS = {
    "date": Field(_own("date", "date"), (_equal,)),
    "docket": Field(_of_each("dockets", None, "number", "docket"), (_same_docket,)),
    "court": Field(_of_each("dockets", None, "court", "court"), (_equal,)),
    "caption": Field(
        lambda record: list(_captions(record)),
        (lambda a, b: b.rstrip(".").endswith(a.rstrip(".")),),
    ),
    "cites": Field(
        lambda record: [Item((number,)) for number in record.get("cites", [])], (_equal,)
    ),
    "defendants": Field(_in_capacity("defendant"), (_same_party, _equal)),
    "relief_defendants": Field(_in_capacity("relief_defendant"), (_same_party, _equal)),
    "status": _of_party("status", rule="status {}"),
    "tipper": _of_party("tipper"),
    "trader": _of_party("trader"),
    "instrument": _of_party("instrument"),
    "own_gain_usd": _of_party("gain_usd", same_amount),
    "job": _of_party("job", _one_within_other),
    "employer": _of_party("employer", _same_employer),
    "sanctions": Field(_sanctions, (_equal, _same_parties, same_amount, _equal)),
}
