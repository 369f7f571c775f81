"""The SEC's litigation releases, from 1995 on."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from tippee.ingest.crawl.sec_listing import row_date, walk
from tippee.ingest.crawl.sec_pages import ORIGIN, document_links, link_of, read_release, words_of
from tippee.ingest.crawl.source import Source
from tippee.ingest.web.client import Client
from tippee.ingest.web.site import Site
from tippee.kb.fetches import Entry

_LISTING = f"{ORIGIN}/enforcement-litigation/litigation-releases?page="
_OLD_COPIES = f"{ORIGIN}/files/litigation/litreleases"
_NUMBER = re.compile(r"(?:^|\bLR[- ]?)(\d{3,6}[a-z]?)\b", re.I)


def _listing(web: Client, floor: str) -> Iterator[list[Entry]]:
    return walk(web, _LISTING, _read_row, floor)


def _read_row(row: LexborNode, site: Site, page_url: str) -> Entry | None:
    url = link_of(row.css_first(".release-view__respondents a"), site, page_url)
    printed = row.css_first(".view-table_subfield_release_number .view-table_subfield_value")
    match = _NUMBER.search(words_of(printed)) or _NUMBER.search(url or "")
    name = match[1] if match else (url or "").rstrip("/").rpartition("/")[2]
    if not name:
        return None
    return Entry(
        number=f"LR-{name.upper()}",
        url=url,
        date=row_date(row),
        respondents=words_of(row.css_first(".release-view__respondents")) or None,
        links=document_links(row.css(".view-table_subfield_see_also a"), site, page_url),
    )


def _addresses(entry: Entry) -> list[str]:
    """The listed page, then the copies from before the redesign, for a page with only a header."""
    name = entry.number.lower().replace("-", "", 1)
    by_year = [f"{entry.date[:4]}/{name}.htm"] if entry.date else []
    copies = [f"{_OLD_COPIES}/{path}" for path in (*by_year, f"{name}.htm", f"{name}.txt")]
    return list(dict.fromkeys(filter(None, (entry.url, *copies))))


SOURCE = Source("sec", ORIGIN, _listing, _addresses, read_release)
