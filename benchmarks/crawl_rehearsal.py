"""Crawl 12,000 pages made from the real texts, through faults and a kill -9.

Run: python benchmarks/crawl_rehearsal.py ../shared
"""

import gzip
import json
import random
import subprocess
import sys
import time
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.live import fake_sec
from tests.live.server import Reply, Server
from tippee.kb.store import Store

PAGES = 12_000
FAULTS_OF_EACH_KIND = 20
TIMEOUT = 5
FAULTS = {
    "timeout": lambda page: Reply(page, delay=TIMEOUT + 2),
    "500": lambda page: Reply("", 500),
    "429": lambda page: Reply("", 429, {"Retry-After": "1"}),
    "block page": lambda page: Reply(fake_sec.RATE_BLOCK, 403, {"Retry-After": "1"}),
    "block page as 200": lambda page: Reply(fake_sec.RATE_BLOCK, 200, {"Retry-After": "1"}),
    "cut connection": lambda page: Reply(page, cut=True),
}


def real_releases(shared: Path, count: int) -> list[fake_sec.Item]:
    """The real texts, over again until there are enough, in each era's form of page."""
    texts = []
    for path in sorted((shared / "data" / "releases").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            rows = map(json.loads, lines)
            texts += ["\n\n".join([*row["title"].splitlines(), row["text"]]) for row in rows]
    items = []
    for n, text in enumerate(islice(cycle(texts), count)):
        digits, day = str(14_000 + n), date(1995, 9, 20) + timedelta(n * 11_000 // count)
        form = "text" if n < count / 6 else {0: "legacy", 1: "header"}.get(n % 10, "modern")
        text = f"Litigation Release No. {digits}\n\n{text}"
        items.append(fake_sec.Item(digits, day, text, f"Respondent {digits}", form))
    return items


def rehearse(shared: Path, database: Path, server: Server) -> dict[str, float]:
    items = real_releases(shared, PAGES)
    fake_sec.serve_litigation(server, items, rows=100)
    unlucky = iter(random.Random(0).sample(items, len(items)))
    for fault in FAULTS.values():
        for item in islice(unlucky, FAULTS_OF_EACH_KIND):
            server.faults[item.path].append(fault(server.pages[item.path]))
        listing = server.pages[fake_sec.LISTING]
        server.faults[fake_sec.LISTING] += [listing] * 9
        server.faults[fake_sec.LISTING].append(
            lambda request, fault=fault, listing=listing: fault(listing(request))
        )
    command = [sys.executable, "-m", "tippee.app", "crawl", str(database), "--json"]
    command += ["--contact", "me@example.org", "--base-url", server.url]
    command += ["--rate", "inf", "--timeout", str(TIMEOUT)]

    with subprocess.Popen(command) as first:
        while len(server.log) < 0.4 * PAGES and first.poll() is None:
            time.sleep(0.05)
        first.kill()
    with Store(database) as store:
        at_kill = store.value("SELECT count(*) FROM releases")
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    requests = len(server.log)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    with Store(database) as store:
        rows = store.connection.execute("SELECT number, text, date FROM releases").fetchall()
        sound = store.value("PRAGMA integrity_check") == "ok"
        sound &= not store.column("PRAGMA foreign_key_check")
    stored = {number: (text.split(), day) for number, text, day in rows}
    return {
        "pages": len(items),
        "faults served": (FAULTS_OF_EACH_KIND + 1) * len(FAULTS)
        - sum(map(len, server.faults.values())),
        "stored at the kill": at_kill,
        "stored": len(rows),
        "doubled": len(rows) - len({text for _, text, _ in rows}),
        "intact": sum(stored.get(i.number) == (i.text.split(), str(i.day)) for i in items),
        "database sound": sound,
        "requests": requests,
        "requests of a repeat run": len(server.log) - requests,
    }


def run(shared: Path) -> dict[str, float]:
    with TemporaryDirectory() as folder, Server() as server:
        return rehearse(shared, Path(folder) / "cases.db", server)


if __name__ == "__main__":
    results = run(Path(sys.argv[1]))
    for name, value in results.items():
        print(f"{name}: {value}")
    whole = results["intact"] == results["stored"] == PAGES and results["database sound"]
    sys.exit(not whole)
