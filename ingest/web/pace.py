"""How fast a service is asked, and how long Tippee waits for it."""

from dataclasses import dataclass

# The SEC's limit for one user, over all of their machines.
MAX_RATE = 10.0


@dataclass(frozen=True)
class Pace:
    """Times are in seconds. A rate above MAX_RATE is allowed only against loopback."""

    rate: float = 7.0
    timeout: float = 30.0
    attempts: int = 5
    backoff: float = 1.0
    # How long an SEC block lasts. Only a loopback server's may be taken to be shorter.
    block_wait: float = 600.0


DEFAULT_PACE = Pace()
