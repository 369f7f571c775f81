"""Lay out a case's tips as boxes and arrows: in columns for a desk, indented for a phone."""

from tippee.app.site.network.columns import in_columns
from tippee.app.site.network.indented import indented
from tippee.app.site.network.shapes import Drawing

__all__ = ["Drawing", "in_columns", "indented"]
