"""Send releases to the executors without the driver holding their text.

They pass one at a time into a file that Spark hands out, and a task is only a range of its bytes.
The cluster needs no shared disk, and never opens the database.
"""

import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tippee.kb.records import Release

if TYPE_CHECKING:
    from pyspark import SparkContext

_RELEASES_IN_A_BATCH = 250


class Batch(NamedTuple):
    file: str
    start: int
    end: int

    def releases(self) -> Iterator[Release]:
        """Called on an executor."""
        from pyspark import SparkFiles

        with Path(SparkFiles.get(self.file)).open("rb") as file:
            file.seek(self.start)
            while file.tell() < self.end:
                yield Release(**json.loads(file.readline()))


def ship(context: "SparkContext", releases: Iterable[Release]) -> list[Batch]:
    """Batches that together hold the releases, in order."""
    from pyspark import SparkFiles

    # Spark empties this folder when it stops, even if we are killed.
    folder = Path(tempfile.mkdtemp(dir=SparkFiles.getRootDirectory()))
    path = folder / f"releases-{folder.name}.jsonl"
    starts = []
    with path.open("wb") as file:
        for count, release in enumerate(releases):
            if count % _RELEASES_IN_A_BATCH == 0:
                starts.append(file.tell())
            file.write(json.dumps(vars(release)).encode() + b"\n")
        ends = [*starts[1:], file.tell()]
    context.addFile(str(path))
    return [Batch(path.name, start, end) for start, end in zip(starts, ends, strict=False)]
