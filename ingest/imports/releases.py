"""Import releases."""

from pathlib import Path

from tippee.ingest.documents import read_file
from tippee.ingest.files import BadRow
from tippee.ingest.imports.job import Job
from tippee.kb.releases import merge_release


def import_releases(job: Job, path: Path) -> None:
    superseded = "SELECT count(*) FROM superseded_releases"
    before = job.store.value(superseded)
    for line, release in read_file(path, job.options, job.reject):
        here = f"{path}, line {line}" if line else str(path)
        first, digest = job.seen.setdefault(release.number, (here, release.digest))
        if digest != release.digest:
            job.reject(BadRow(path, line, f"{release.number} differs from the one in {first}"))
            continue
        job.counts["rows"] += 1
        job.counts["changed"] += merge_release(job.store, release)
    if replaced := job.store.value(superseded) - before:
        job.counts["texts_superseded"] += replaced
