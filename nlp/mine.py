"""The mining stage: read the releases that are new, resolve all readings, store the findings."""

import os
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from threading import Thread

from tippee.kb.progress import note, track
from tippee.kb.reading import Reading, dump_reading
from tippee.kb.records import Release
from tippee.kb.releases import load_releases
from tippee.kb.runs import Summary, run_stage
from tippee.kb.store import Row, Store
from tippee.nlp.model_files import model_version

_READS = (
    *("releases", "readings", "corrections", "series", "announcements"),
    *("companies", "company_names", "company_tickers"),
)
_BATCH = 100
# With fewer releases, starting other processes costs more than it saves.
_FEWEST_IN_PARALLEL = 1500
_BATCHES_A_WORKER = 10
_MOST_WORKERS = 8


def mine(store: Store, spark: str | None = None) -> Summary:
    """Classify, extract and resolve. `spark` is the master that reads, if not this machine."""
    models = model_version()

    def work(run_id: int) -> Summary:
        from tippee.nlp.resolve.stage import resolve_store

        read = _read_new(store, models, spark)
        resolve_store(store)
        return _summary(store, read)

    summary = run_stage(store, "mine", {"models": models}, work, depends_on=_READS)
    for problem in summary["unmatched_corrections"]:
        note(f"A correction does not apply: {problem}")
    return summary | {"read": 0} if summary["up_to_date"] else summary


def _read_new(store: Store, models: str, spark: str | None) -> int:
    """Readings are stored batch by batch, so a run that is stopped loses little."""
    stale = store.query(
        "SELECT number, releases.digest || :models AS digest FROM releases"
        " LEFT JOIN readings ON release = number"
        " WHERE readings.digest IS NOT releases.digest || :models ORDER BY number",
        {"models": f"-{models}"},
    )
    digests = {row["number"]: row["digest"] for row in stale}
    if not digests:
        return 0
    if spark:
        from tippee.nlp.spark import read_on_spark

        readings = read_on_spark(store, list(digests), spark)
    else:
        readings = read_here(store, list(digests))
    rows = (
        {
            "release": reading.number,
            "digest": digests[reading.number],
            "reading": dump_reading(reading),
        }
        for reading in track(readings, "Reading releases", len(digests))
    )
    while batch := list(islice(rows, _BATCH)):
        store.upsert("readings", batch)
    return len(digests)


def read_here(store: Store, numbers: Sequence[str]) -> Iterator[Reading]:
    """Read on this machine, in the order of `numbers`."""
    from joblib import Parallel, cpu_count, delayed

    workers = min(cpu_count(), _MOST_WORKERS) if len(numbers) >= _FEWEST_IN_PARALLEL else 1
    releases = load_releases(store, numbers)
    batches = iter(lambda: list(islice(releases, _BATCH)), [])
    with Parallel(
        workers, return_as="generator", initializer=_end_with, initargs=(os.getpid(),)
    ) as parallel:
        # A wave is loaded here, because joblib would draw on the connection from its own thread.
        while wave := list(islice(batches, workers * _BATCHES_A_WORKER)):
            for readings in parallel(delayed(_read_batch)(batch) for batch in wave):
                yield from readings


def _end_with(parent: int) -> None:
    """Keep a worker from idling on, with the terminal's pipes open, after mining is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # Windows starts Python through a launcher, and never changes a process's parent.
    if os.name == "posix":
        Thread(target=watch, daemon=True).start()


def _read_batch(releases: Sequence[Release]) -> list[Reading]:
    from tippee.nlp.read import read_releases

    return list(read_releases(releases))


def _summary(store: Store, read: int) -> Summary:
    def count(rows: str) -> int:
        return int(store.value(f"SELECT count(*) FROM {rows}"))

    unmatched = "SELECT * FROM corrections WHERE outcome = 'unmatched' ORDER BY release, id"
    return {
        "releases": count("releases"),
        "read": read,
        "insider_releases": count("classifications WHERE insider_trading"),
        **{table: count(table) for table in ("cases", "people", "events")},
        "events_with_ticker": count("events WHERE ticker IS NOT NULL"),
        "events_with_bars": count("events WHERE has_bars AND same_as IS NULL"),
        **{table: count(table) for table in ("tips", "sanctions")},
        "corrections_applied": count("corrections WHERE outcome = 'applied'"),
        "unmatched_corrections": [_problem(row) for row in store.query(unmatched)],
    }


def _problem(row: Row) -> str:
    names = ("action", "subject_table", "release", "subject", "other_release", "other", "field")
    return f"{' '.join(row[name] for name in names if row[name])} ({row['problem']})"
