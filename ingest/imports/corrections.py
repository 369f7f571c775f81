"""Import corrections."""

from pathlib import Path

from tippee.ingest import corrections
from tippee.ingest.imports.job import Job
from tippee.ingest.tables import read_table


def import_corrections(job: Job, path: Path) -> None:
    table = read_table(path, job.options)
    job.counts["changed"] += corrections.import_corrections(job.store, table)
    job.counts["rows"] += len(table.cells)
