"""Fetch releases from the SEC and the Justice Department."""

from tippee.ingest.crawl.stage import SOURCES, crawl, reparse

__all__ = ["SOURCES", "crawl", "reparse"]
