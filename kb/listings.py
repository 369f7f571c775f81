"""Store companies as lists of companies give them."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from tippee.kb.names import company_key, slug
from tippee.kb.records import FormerName, Listing
from tippee.kb.store import Row, Store

# Joins alerts to whoever had their ticker at the time. A ticker from a release has no dates.
ALERTS_WITH_HOLDERS = """
    alerts JOIN company_tickers ON company_tickers.ticker = alerts.ticker
      AND company_tickers.origin = 'listing'
      AND peak_date BETWEEN coalesce(valid_from, '') AND coalesce(valid_to, '9999')"""


def listing_id(listing: Listing) -> str:
    if listing.cik:
        return f"cik-{listing.cik}"
    return slug(f"{listing.name} {listing.ticker or 'listed'}")


def store_listings(store: Store, listings: Iterable[Listing]) -> int:
    """Add companies with their names and tickers, and return how many rows changed."""
    companies: dict[str, Row] = {}
    names: dict[tuple[str, str], Row] = {}
    tickers: dict[tuple[str, str], Row] = {}
    for listing in listings:
        company = listing_id(listing)
        companies.setdefault(
            company, {"id": company, "name": listing.name, "cik": listing.cik, "sic": listing.sic}
        )
        for name in (*listing.former_names, FormerName(listing.name)):
            names[company, name.name] = {
                "company_id": company,
                "name": name.name,
                "name_key": company_key(name.name),
                "valid_from": name.valid_from,
                "valid_to": name.valid_to,
            }
        if listing.ticker:
            # CRSP repeats a ticker for each period of a name: keep the span of them all.
            earlier = tickers.get((company, listing.ticker), asdict(listing))
            starts: list[Any] = [earlier["valid_from"], listing.valid_from]
            ends: list[Any] = [earlier["valid_to"], listing.valid_to]
            tickers[company, listing.ticker] = {
                "company_id": company,
                "ticker": listing.ticker,
                "valid_from": min(starts) if all(starts) else None,
                "valid_to": max(ends) if all(ends) else None,
            }
    tables = {
        "companies": [*companies.values()],
        "company_names": [*names.values()],
        "company_tickers": [*tickers.values()],
    }
    with store.transaction():
        return sum(
            store.upsert(table, (row | {"origin": "listing"} for row in rows), merge=True)
            for table, rows in tables.items()
        )
