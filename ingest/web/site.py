"""Keep requests on a service's own host, or send them all to a stand-in for it."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from tippee.ingest.web.errors import Refused
from tippee.kb.errors import TippeeError

_BASE_URL = re.compile(
    r"https?://([\w-]{1,63}(?:\.[\w-]{1,63})*|\[::1\])(?::(\d{1,5}))?(/[\w./~%-]*)?", re.ASCII
)


@dataclass(frozen=True)
class Site:
    """Addresses are stored as the service's own; `base_url` only changes where requests go."""

    origin: str
    base_url: str | None = None

    def __post_init__(self) -> None:
        match = _BASE_URL.fullmatch(self.base_url or "")
        if self.base_url and not (match and int(match[2] or 0) < 2**16):
            raise TippeeError(
                "--base-url must be an address such as http://127.0.0.1:8000,"
                " without a password or a query."
            )

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.base_url or self.origin).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def resolve(self, link: str, page: str = "") -> str | None:
        """Where a link on `page` leads, or None if that is not a web address."""
        try:
            parts = urlsplit(urljoin(page or self.origin, link.strip()))._replace(fragment="")
        except ValueError:
            return None
        if parts.scheme not in ("http", "https"):
            return None
        url, own = parts.geturl(), urlsplit(self.origin)
        if self.base_url and url.startswith(f"{self._target}/"):
            return self.origin + url.removeprefix(self._target)
        if parts.netloc.lower().removeprefix("www.") == own.netloc.removeprefix("www."):
            return parts._replace(scheme=own.scheme, netloc=own.netloc).geturl()
        return url

    def route(self, url: str) -> str:
        """The address to request for one of the service's own."""
        if not f"{url}/".startswith(f"{self.origin}/"):
            raise Refused(url, "it is on another host")
        return self._target + url.removeprefix(self.origin)

    @property
    def _target(self) -> str:
        return (self.base_url or self.origin).rstrip("/")
