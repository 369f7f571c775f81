"""Labelled releases, for training and for measuring."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tippee.kb.records import Release
from tippee.nlp.document import Document
from tippee.nlp.names import parse_name

LABELS = Path(__file__).parent / "labels"
Label = dict[str, Any]


@dataclass(frozen=True)
class Example:
    release: Release
    label: Label

    @cached_property
    def document(self) -> Document:
        return Document(self.release)


def read_labels(path: Path) -> dict[str, Label]:
    """The records of a JSON Lines file, by release number."""
    with path.open(encoding="utf-8") as lines:
        return {label["number"]: label for label in map(json.loads, filter(str.strip, lines))}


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
