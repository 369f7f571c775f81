"""Start Spark quietly, check its executors, and turn its failures into one line."""

import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from threading import Timer
from typing import IO, TYPE_CHECKING

from tippee.kb.errors import TippeeError
from tippee.kb.progress import note
from tippee.nlp.model_files import model_version

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_MASTER = re.compile(
    r"local(\[(\*|[1-9]\d*)(, *\d+)?\])?|local-cluster\[[1-9]\d*, *[1-9]\d*, *\d+\]"
    r"|yarn|(spark|k8s)://\S+"
)
_JAVA = "Java 17 or 21, such as Debian's default-jre-headless or Homebrew's openjdk@17"
_SETTINGS = {
    "spark.app.name": "tippee",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.maxResultSize": "0",
    "spark.sql.shuffle.partitions": "16",
}
_SECONDS_FOR_AN_EXECUTOR = 300


@contextmanager
def spark_session(master: str) -> Iterator["SparkSession"]:
    """A session on `master`. One that is already running there is used and left running."""
    _check_requirements(master)
    # No data passes between Spark and pandas here.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    running = SparkSession.getActiveSession()
    if running and running.sparkContext.master != master:
        raise TippeeError(f"Spark is already running, on {running.sparkContext.master}.")
    with tempfile.NamedTemporaryFile(prefix="tippee-spark-", suffix=".log", delete=False) as log:
        failed = False
        try:
            with nullcontext(running) if running else _new_session(master, log) as session:
                _check_executors(session)
                yield session
        except (Py4JError, PySparkException) as error:
            failed = running is None
            raise TippeeError(_cause(error) + f" Its log is {log.name}." * failed) from error
        finally:
            if not failed:
                log.close()
                Path(log.name).unlink()


def _check_requirements(master: str) -> None:
    if not _MASTER.fullmatch(master):
        raise TippeeError(f"{master!r} is not a Spark master: try local[*] or spark://HOST:7077.")
    missing = []
    if find_spec("pyspark") is None:
        missing.append("PySpark, which is Tippee's spark extra (pip install 'pyspark>=4.3,<5')")
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        missing.append(_JAVA + (f" (there is none in JAVA_HOME, {home})" if home else ""))
    if missing:
        raise TippeeError(f"To use --spark, install {' and '.join(missing)}.")


@contextmanager
def _new_session(master: str, log: IO[bytes]) -> Iterator["SparkSession"]:
    import pyspark
    from pyspark.java_gateway import launch_gateway
    from pyspark.sql import SparkSession

    note(f"Starting Spark on {master}")
    defaults = {"PYSPARK_PYTHON": sys.executable}
    if master.startswith("local"):
        # Work on one machine opens no port to the network.
        defaults["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = pyspark.SparkConf(loadDefaults=False).setAll([*_SETTINGS.items()]).setMaster(master)
    with _environment(defaults):
        # Starting Java here is the only way to keep all that it prints off the screen.
        gateway = launch_gateway(settings, {"stdout": log, "stderr": log})  # type: ignore[no-untyped-call, unused-ignore]
        try:
            with pyspark.SparkContext(gateway=gateway) as context, SparkSession(context) as session:
                yield session
        finally:
            # Java ends when its input closes; PySpark must then be made to forget it.
            gateway.close()
            gateway.proc.communicate()
            pyspark.SparkContext._gateway = pyspark.SparkContext._jvm = None


@contextmanager
def _environment(defaults: Mapping[str, str]) -> Iterator[None]:
    added = {name: value for name, value in defaults.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]


def _installation() -> str:
    return f"Tippee {version('tippee')} with models {model_version()}"


def _check_executors(session: "SparkSession") -> None:
    """Other models would give other records, and Spark itself waits for executors for ever."""
    context = session.sparkContext
    reason = f"no executor was free in {_SECONDS_FOR_AN_EXECUTOR} s"
    deadline = Timer(_SECONDS_FOR_AN_EXECUTOR, context.cancelJobsWithTag, [reason])
    context.addJobTag(reason)
    deadline.start()
    try:
        tasks = context.range(context.defaultParallelism)
        found = set(tasks.map(lambda _: _installation()).collect())
    finally:
        deadline.cancel()
        context.removeJobTag(reason)
    if others := found - {_installation()}:
        raise TippeeError(f"An executor has {min(others)}; install {_installation()} there too.")


def _cause(error: Exception) -> str:
    message = str(error)
    if "JAVA_GATEWAY_EXITED" in message:
        return f"Spark did not start. It needs {_JAVA}."
    if "No module named 'tippee" in message or "Cannot run program" in message:
        return "Install Tippee on the executors, and set PYSPARK_PYTHON to their Python."
    lines = re.findall(r"^[: ]*[\w.]+(?:Error|Exception): (.+)", message, re.MULTILINE)
    return f"Spark failed: {(lines or message.splitlines())[-1][:300].rstrip('. ')}."
