"""The pages of a person and of a company."""

import json
from typing import Any

from tippee.app.site.bases import Snapshot
from tippee.app.site.pages.lists import with_companies, with_parties
from tippee.kb.store import Row

_ALERTS_SHOWN = 10
_DAYS_BEFORE_NEWS = 30
_PARTS = (
    "SELECT party_details.*, year FROM party_details JOIN cases ON cases.id = case_id"
    " WHERE {} = ? ORDER BY year DESC"
)


def person(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    found = snapshot.one("SELECT * FROM people WHERE id = ?", arguments["key"])
    key = {"id": found["id"]}
    # News is listed only for someone who is alleged to have had a part in it.
    events = snapshot.query(
        "SELECT * FROM event_details WHERE case_id IN"
        " (SELECT case_id FROM parties WHERE person_id = :id AND insider)"
        " ORDER BY announced IS NULL, announced",
        key,
    )
    return {
        "person": found,
        "spellings": [name for name in json.loads(found["spellings"]) if name != found["name"]],
        "parts": snapshot.query(_PARTS.format("person_id"), [found["id"]]),
        "tips": snapshot.query(
            "SELECT * FROM tip_details WHERE tipper_id = :id OR tippee_id = :id"
            " ORDER BY tipper_id = :id, tipper, tippee",
            key,
        ),
        "sanctions": snapshot.query(
            "SELECT sanctions.* FROM sanctions JOIN sanction_parties ON sanction_id = sanctions.id"
            " JOIN parties ON parties.id = party_id WHERE person_id = :id ORDER BY release, kind",
            key,
        ),
        "events": events,
        "alerts": alerts_before(snapshot, events),
    }


def company(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    found = snapshot.one("SELECT * FROM companies WHERE id = ?", arguments["key"])

    def rows(sql: str) -> list[Row]:
        return snapshot.query(sql, [found["id"]])

    its_cases = "SELECT case_id FROM events WHERE company_id = ?"
    its_alerts = (
        "FROM company_tickers JOIN alerts USING (ticker) WHERE company_id = ?"
        " AND origin = 'listing'"
        " AND peak_date BETWEEN coalesce(valid_from, '') AND coalesce(valid_to, '9')"
    )
    names = rows("SELECT name FROM company_names WHERE company_id = ?")
    return {
        "company": found,
        "spellings": [row["name"] for row in names if row["name"] != found["name"]],
        "tickers": rows(
            "SELECT company_tickers.*, first_date, last_date, days,"
            " (SELECT count(*) FROM announcements WHERE ticker = company_tickers.ticker) AS news"
            " FROM company_tickers LEFT JOIN series USING (ticker) WHERE company_id = ?"
        ),
        "parts": rows(_PARTS.format("company_id")),
        "cases": with_parties(
            snapshot, rows(f"SELECT * FROM cases WHERE id IN ({its_cases}) ORDER BY first_date")
        ),
        "events": rows(
            "SELECT * FROM event_details WHERE company_id = ? ORDER BY announced IS NULL, announced"
        ),
        "insiders": rows(
            f"SELECT * FROM party_details WHERE insider AND case_id IN ({its_cases}) ORDER BY name"
        ),
        "alerts": rows(f"SELECT alerts.* {its_alerts} ORDER BY score DESC LIMIT {_ALERTS_SHOWN}"),
        "alert_count": rows(f"SELECT count(*) AS n {its_alerts}")[0]["n"],
    }


def alerts_before(snapshot: Snapshot, events: list[Row]) -> list[Row]:
    """The alerts in each event's stock in the month before its news."""
    before = (
        "SELECT * FROM alerts WHERE ticker = :ticker AND length(:announced) = 10"
        " AND first_date <= :announced"
        f" AND last_date >= date(:announced, '-{_DAYS_BEFORE_NEWS} days')"
    )
    found = {alert["id"]: alert for event in events for alert in snapshot.query(before, event)}
    return with_companies(snapshot, sorted(found.values(), key=lambda alert: alert["peak_date"]))
