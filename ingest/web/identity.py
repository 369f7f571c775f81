"""Say who is asking. There is no default identity."""

import re
from importlib.metadata import version

from tippee.kb.errors import TippeeError

_EMAIL = re.compile(r"[^@\s]@[^@\s.]+\.[^@\s]")


def product() -> str:
    return f"Tippee/{version('tippee')}"


def user_agent(contact: str | None) -> str:
    """The User-Agent that the SEC asks for: a name and an e-mail address."""
    contact = (contact or "").strip()
    if not (len(contact) <= 200 and contact.isprintable() and _EMAIL.search(contact)):
        raise TippeeError(
            "The SEC asks who is fetching: give your e-mail address, on one line,"
            " as --contact or in TIPPEE_CONTACT."
        )
    return f"{product()} {contact}"
