"""Import releases."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from rapidfuzz.distance import LCSseq

from tippee.ingest.documents import read_file
from tippee.ingest.files import BadRow, short_name
from tippee.ingest.imports.job import Job
from tippee.kb.records import Release
from tippee.kb.releases import load_releases, merge_release

_COMPARED_WORDS, _SAME_WORDS = 3000, 0.9


def import_releases(job: Job, path: Path) -> None:
    superseded = "SELECT count(*) FROM superseded_releases"
    name = short_name(path)
    before = job.store.value(superseded)
    for line, release in read_file(path, job.options, job.reject):
        if release.source == "file":
            release = _under_its_own_number(job, release, name)
        here = f"{path}, line {line}" if line else str(path)
        first, digest = job.seen.setdefault(release.number, (here, release.digest))
        if digest != release.digest:
            job.reject(BadRow(path, line, f"{release.number} differs from the one in {first}"))
            continue
        job.counts["rows"] += 1
        job.counts["changed"] += merge_release(job.store, release)
    if replaced := job.store.value(superseded) - before:
        job.counts["texts_superseded"] += replaced


def _under_its_own_number(job: Job, release: Release, file: str) -> Release:
    """Unrelated documents of two files may share an id or a name; the later gets a suffix."""
    for copy in count(1):
        number = release.number if copy == 1 else f"{release.number}~{copy}"
        stored = next(load_releases(job.store, [number]), None)
        origin = job.store.value("SELECT name FROM release_files WHERE number = ?", [number])
        if stored is None or origin == file or _same_document(stored, release):
            break
    job.store.upsert("release_files", [{"number": number, "name": file}])
    if copy > 1:
        job.counts["renumbered"] += 1
    return replace(release, number=number)


def _same_document(one: Release, other: Release) -> bool:
    """Whether one is the other, edited or cut short."""
    texts = [r.text if one.text and other.text else r.title or r.text for r in (one, other)]
    shorter, longer = sorted((text.split()[:_COMPARED_WORDS] for text in texts), key=len)
    return LCSseq.similarity(shorter, longer) >= _SAME_WORDS * len(shorter)
