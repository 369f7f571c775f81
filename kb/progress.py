"""Progress on standard error. Silent unless a command has turned it on."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
_SECONDS_BETWEEN_LOG_LINES = 10
_shown = False


def show_progress(shown: bool = True) -> None:
    global _shown
    _shown = shown


def note(message: str) -> None:
    """One line for whoever is watching."""
    if _shown:
        print(message, file=sys.stderr, flush=True)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items under a progress bar."""
    with progress(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar, advanced by calling what this yields. A log file gets a line now and then."""
    if not (_shown and sys.stderr.isatty()):
        yield _log_lines(description, total)
        return
    bars = _bars()
    task = bars.add_task(description, total=total)
    bars.start()
    try:
        yield lambda steps: bars.advance(task, steps)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@cache
def _bars() -> "Progress":
    # One display, so that a bar inside another appears below it.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


def _log_lines(description: str, total: int | None) -> Callable[[int], None]:
    done, last_line = 0, time.monotonic()

    def advance(steps: int) -> None:
        nonlocal done, last_line
        done += steps
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
            note(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))
            last_line = time.monotonic()

    return advance
