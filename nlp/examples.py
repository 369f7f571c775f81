"""Labelled releases, for training and for measuring."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tippee.kb.records import Release
from tippee.nlp.document import Document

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
