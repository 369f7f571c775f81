"""Run a command, and print its seconds and peak megabytes as JSON.

A process of its own, because a child's peak starts at the size of its parent.
"""

import json
import resource
import subprocess
import sys
import time

started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(
    json.dumps(
        [time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)]
    )
)
