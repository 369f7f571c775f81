"""The rate that the crawler holds over a slow link, beside one request at a time.

Run: python benchmarks/crawl_rate.py ../shared
"""

import sys
import time
from bisect import bisect_left
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.live import fake_sec
from tests.live.server import Server
from tippee.ingest.crawl import crawl
from tippee.ingest.web.pace import DEFAULT_PACE, MAX_RATE, Pace
from tippee.kb.store import Store

REPLY_SECONDS = 0.3
PAGES = 210


def run(shared: Path) -> dict[str, float]:
    """Rates are requests over the whole run's time, the listing and the last reply included."""
    items, results = fake_sec.invented(PAGES), {}
    with Server() as server:
        server.latency = REPLY_SECONDS
        fake_sec.serve_litigation(server, items, rows=100)
        for rate in (DEFAULT_PACE.rate, MAX_RATE):
            server.log.clear()
            with TemporaryDirectory() as folder, Store(Path(folder, "a.db"), create=True) as store:
                started = time.monotonic()
                crawl(store, "me@example.org", base_url=server.url, pace=Pace(rate))
                held = len(server.log) / (time.monotonic() - started)
            times = sorted(request.time for request in server.log)
            results |= {
                f"set to {rate:g}: requests a second": held,
                f"set to {rate:g}: share of the set rate": held / rate,
                f"set to {rate:g}: most in any second": max(
                    bisect_left(times, start + 1) - n for n, start in enumerate(times)
                ),
            }
        with httpx.Client(trust_env=False) as peer:
            started = time.monotonic()
            for item in items[:15]:
                peer.get(server.url + item.path)
            results["one at a time: requests a second"] = 15 / (time.monotonic() - started)
    return results


if __name__ == "__main__":
    for name, value in run(Path(sys.argv[-1])).items():
        print(f"{name}: {value:.3g}")
