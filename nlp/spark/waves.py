"""Map a function over tasks on the executors, with results arriving as the work goes on."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from pyspark import SparkContext

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_PER_CORE = 8


def in_waves(
    context: "SparkContext", function: Callable[[Task], Result], tasks: Sequence[Task]
) -> Iterator[Result]:
    """In order. Spark's own iterator would keep only one core busy, and `collect` holds all."""
    done = 0
    while done < len(tasks):
        # Executors may still be joining, so the cores are counted anew.
        wave = tasks[done : done + _TASKS_PER_CORE * context.defaultParallelism]
        yield from context.parallelize(wave, len(wave)).map(function).collect()
        done += len(wave)
