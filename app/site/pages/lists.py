"""The lists of cases and of alerts."""

from typing import Any

from tippee.app.site.bases import Snapshot
from tippee.kb.listings import ALERTS_WITH_HOLDERS
from tippee.kb.names import ticker_key
from tippee.kb.store import Row

PAGE_ROWS = 30
FAIR_TEST = "SELECT * FROM evaluations WHERE comparison = 'matched' AND method = 'watch'"
_CASE_FILTERS = {
    "year": "year = :year",
    "kind": "id IN (SELECT case_id FROM events WHERE kind = :kind)",
    "relation": "id IN (SELECT case_id FROM tips WHERE relation = :relation)",
}
_CASE_ORDERS = {
    "latest": "first_date DESC, id DESC",
    "gain": "gain_usd DESC, id",
    "tips": "(SELECT count(*) FROM tips WHERE case_id = cases.id) DESC, id",
}
_ALERT_FILTERS = {"year": "year = :year", "ticker": "ticker = :ticker"}
# These are the orders of indexes, so that a late page costs no sorting.
_ALERT_ORDERS = {"latest": "peak_date DESC, rowid DESC", "score": "score DESC"}


def cases(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    listed = _listed(snapshot, "cases", arguments, _CASE_FILTERS, _CASE_ORDERS)
    return listed | {
        "rows": with_parties(snapshot, listed["rows"]),
        "kinds": snapshot.column("SELECT DISTINCT kind FROM events WHERE kind > '' ORDER BY 1"),
        "relations": snapshot.column(
            "SELECT DISTINCT relation FROM tips WHERE relation > '' ORDER BY 1"
        ),
    }


def alerts(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    arguments = arguments | {"ticker": ticker_key(arguments.get("ticker", ""))}
    listed = _listed(snapshot, "alerts", arguments, _ALERT_FILTERS, _ALERT_ORDERS)
    rows = with_companies(snapshot, listed["rows"])
    return listed | {"rows": rows, "fair_test": snapshot.query(FAIR_TEST)}


def with_parties(snapshot: Snapshot, rows: list[Row]) -> list[Row]:
    """Cases, each with the companies traded and its defendants' standing."""
    companies = "SELECT DISTINCT company FROM event_details WHERE case_id = ?"
    parties = "SELECT capacity, status FROM parties WHERE case_id = ? AND capacity = 'defendant'"
    return [
        row
        | {
            "companies": snapshot.column(companies, [row["id"]]),
            "defendants": snapshot.query(parties, [row["id"]]),
        }
        for row in rows
    ]


def with_companies(snapshot: Snapshot, rows: list[Row]) -> list[Row]:
    """Alerts, each with the company that had its ticker, unless several may have had it."""
    holders = (
        "SELECT id, name FROM companies"
        f" WHERE id IN (SELECT company_id FROM {ALERTS_WITH_HOLDERS} WHERE alerts.id = :id)"
    )
    found = [snapshot.query(holders, row) for row in rows]
    return [
        row | {"company": companies[0] if len(companies) == 1 else None}
        for row, companies in zip(rows, found, strict=True)
    ]


def _listed(
    snapshot: Snapshot,
    table: str,
    arguments: dict[str, str],
    filters: dict[str, str],
    orders: dict[str, str],
) -> dict[str, Any]:
    chosen = {name: arguments[name] for name in filters if arguments.get(name)}
    source = f"FROM {table} WHERE {' AND '.join(filters[name] for name in chosen) or 1}"
    if arguments.get("order") in orders:
        chosen["order"] = arguments["order"]
    total = snapshot.value(f"SELECT count(*) {source}", chosen)
    last = max(1, -(-total // PAGE_ROWS))
    asked = arguments.get("page", "")[:9]
    number = min(max(1, int(asked)), last) if asked.isdecimal() else 1
    rows = snapshot.query(
        f"SELECT * {source} ORDER BY {orders[chosen.get('order', 'latest')]}"
        f" LIMIT {PAGE_ROWS} OFFSET {(number - 1) * PAGE_ROWS}",
        chosen,
    )
    years = snapshot.column(f"SELECT DISTINCT year FROM {table} WHERE year > 0 ORDER BY 1 DESC")
    return {
        "rows": rows,
        "total": total,
        "chosen": chosen,
        "number": number,
        "last": last,
        "years": years,
    }
