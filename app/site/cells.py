"""Write the cells of Datasette's tables and query results for people: names, links and dollars."""

from typing import Any

from markupsafe import Markup

from tippee.app.site import wording
from tippee.app.site.bases import Base
from tippee.kb.schema import TABLES

# A column of names, the column that holds their ids, and the table of their pages.
_NAMES = {
    "case_name": (("case_id", "cases"),),
    "company": (("company_id", "companies"),),
    "name": (("person_id", "people"), ("company_id", "companies")),
    "tipper": (("tipper_id", "people"),),
    "tippee": (("tippee_id", "people"),),
}
_IDS = {
    **{column: table for choices in _NAMES.values() for column, table in choices},
    "alert_id": "alerts",
    "release": "releases",
    "status_release": "releases",
}
# Rows that have no name of their own borrow one.
_BORROWED_NAMES = {
    "parties": "SELECT name FROM party_details WHERE party_id = ?",
    "events": "SELECT company || coalesce(', ' || announced, '') FROM event_details"
    " WHERE event_id = ?",
    "sanctions": "SELECT kind || coalesce(', ' || parties, '') FROM sanction_details"
    " WHERE sanction_id = ?",
}
_REFERENCES = {
    (table.name, column.name): column.references
    for table in TABLES.values()
    for column in table.columns
    if column.references
}
_LONGEST_LINE, _LONGEST_TEXT, _LONGEST_UNFOLDED = 48, 160, 2000
_LINK = Markup('<a href="{}">{}</a>')


def cell(base: Base, table: str | None, row: Any, column: str, value: Any) -> Any:
    """A cell's content, something to await for it, or None to leave it to Datasette."""
    if isinstance(value, dict) and (target := _REFERENCES.get((table or "", column))):
        if target in _BORROWED_NAMES:
            return _borrowed(base, target, value["value"])
        return _link(base, target, value["value"], str(value["label"]))
    if isinstance(value, int | float) and column.endswith("_usd"):
        return Markup('<span title="{}">{}</span>').format(value, wording.money(value))
    if isinstance(value, float) and len(repr(value)) > 8:
        return Markup('<span title="{0}">{0:.{1}}</span>').format(
            value, "2f" if abs(value) >= 10 else "4g"
        )
    if not isinstance(value, str):
        return None
    if column in _IDS:
        return _LINK.format(base.row(_IDS[column], value), value)
    for key, target in _NAMES.get(column, ()):
        if key in row.keys() and isinstance(row[key], str):  # noqa: SIM118
            return _link(base, target, row[key], value)
    if table and len(value) > _LONGEST_TEXT and column != "url":
        return Markup("<details><summary>{}</summary>{}</details>").format(
            _short(value), _short(value, _LONGEST_UNFOLDED)
        )
    if len(value) > _LONGEST_LINE and column != "url":
        return _short(value, _LONGEST_UNFOLDED)
    return None


def _link(base: Base, table: str, key: str, name: str) -> Markup:
    shown = wording.caption(name, _LONGEST_LINE) if table == "cases" else _short(name)
    return _LINK.format(base.row(table, key), shown)


async def _borrowed(base: Base, table: str, key: str) -> Markup:
    names = await base.execute(_BORROWED_NAMES[table], [key])
    return _LINK.format(base.row(table, key), names.rows[0][0] if names.rows else key)


def _short(text: str, longest: int = _LONGEST_TEXT) -> str:
    shown = text if len(text) <= longest else f"{text[:longest].rstrip()}…"
    return Markup('<span class="long">{}</span>').format(shown) if text[_LONGEST_LINE:] else shown
