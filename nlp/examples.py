"""Labelled releases, for training and for measuring."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tippee.kb.errors import TippeeError
from tippee.kb.records import EVENT_DATES, Release
from tippee.nlp.document import Document
from tippee.nlp.names import parse_name
from tippee.nlp.wording import Wording

LABELS = Path(__file__).parent / "labels"
Label = dict[str, Any]


@dataclass(frozen=True)
class Example:
    release: Release
    label: Label

    @cached_property
    def document(self) -> Document:
        return Document(self.release)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.document)


def read_labels(path: Path) -> dict[str, Label]:
    """The records of a JSON Lines file, by release number."""
    labels = {}
    for line_number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            try:
                label = _completed(json.loads(line))
            except (ValueError, TypeError, KeyError, RecursionError) as error:
                raise TippeeError(
                    f"{path}, line {line_number}: not a label as docs/extraction.md describes them."
                ) from error
            labels[label["number"]] = label
    return labels


def _completed(stated: Label) -> Label:
    """With the keys that may be left out filled in; anything of the wrong type raises."""
    label: Label = {
        "insider_trading": True,
        "insiders": [],
        "tips": [],
        "events": [],
        "gain_usd": None,
    } | stated
    label["tips"] = [{"relation": "unknown"} | tip for tip in label["tips"]]
    label["events"] = [
        {"kind": "unknown"} | dict.fromkeys(EVENT_DATES) | e for e in label["events"]
    ]
    texts = [label["number"], *label["insiders"]]
    texts += [tip[key] for tip in label["tips"] for key in ("from", "to", "relation")]
    texts += [event[key] for event in label["events"] for key in ("company", "kind")]
    dates = [
        event[key] for event in label["events"] for key in EVENT_DATES if event[key] is not None
    ]
    if not (
        all(isinstance(text, str) for text in texts)
        and all(re.fullmatch(r"\d{4}(-\d\d){0,2}", date) for date in dates)
        and isinstance(label["insiders"], list)
        and isinstance(label["insider_trading"], bool)
        and isinstance(label["gain_usd"], int | float | None)
    ):
        raise TypeError(label["number"])
    return label


def pair_up(releases: Iterable[Release], labels: Mapping[str, Label]) -> list[Example]:
    """The releases that have a label, in order of number."""
    examples = [Example(r, labels[r.number]) for r in releases if r.number in labels]
    return sorted(examples, key=lambda example: example.release.number)


def case_groups(examples: Sequence[Example]) -> list[str]:
    """Releases that share an insider are one case, and must fall in one fold."""
    import networkx

    graph: networkx.Graph[str] = networkx.Graph()
    for example in examples:
        graph.add_node(example.release.number)
        for person in example.label["insiders"]:
            core = parse_name(person).core
            graph.add_edge(example.release.number, f"{core[0]} {core[-1]}")
    case = {node: min(nodes) for nodes in networkx.connected_components(graph) for node in nodes}
    return [case[example.release.number] for example in examples]
