"""Fetch companies and announcements from the SEC, and bars from Yahoo and Tiingo."""

from tippee.ingest.market.stage import fetch_companies, fetch_market

__all__ = ["fetch_companies", "fetch_market"]
