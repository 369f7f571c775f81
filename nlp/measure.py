"""The accuracy table: read the labelled releases afresh, and score every field."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tippee.kb.errors import TippeeError
from tippee.kb.progress import note, track
from tippee.kb.reading import label_record
from tippee.kb.records import Release
from tippee.nlp.accuracy import DETAIL_FIELDS, FIELDS, score
from tippee.nlp.examples import LABELS, read_labels
from tippee.nlp.read import read_releases


def measure(
    releases: Iterable[Release], labels_file: Path | None = None
) -> dict[str, dict[str, Any]]:
    """Against the file's labels, or else Tippee's own that no model was trained on."""
    labels = read_labels(labels_file or LABELS / "dev.jsonl")
    labelled = [release for release in releases if release.number in labels]
    if not labelled:
        raise TippeeError("None of these releases has a label to measure against.")
    if len(labelled) < len(labels):
        note(f"Only {len(labelled):,} of the {len(labels):,} labelled releases are here.")
    readings = track(read_releases(labelled), "Reading", len(labelled))
    records = {reading.number: label_record(reading) for reading in readings}
    scores = score({number: labels[number] for number in records}, records, FIELDS)
    if not labels_file:
        details = read_labels(LABELS / "dev_details.jsonl")
        scores |= score({n: details[n] for n in details if n in records}, records, DETAIL_FIELDS)
    return {name: scored.summary() for name, scored in scores.items()}
