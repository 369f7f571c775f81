"""The pages of an alert, the evaluation, the estimate and the classifier."""

import json
from typing import Any

from tippee.analysis.detection import COMPARISONS, METHODS
from tippee.app.site.bases import Missing, Snapshot
from tippee.app.site.pages.lists import FAIR_TEST, with_companies
from tippee.kb.schema import TABLES
from tippee.kb.schema.classifier import VARIANTS
from tippee.kb.trees import load_tree

_LIGHT_COLUMNS = [name for name in TABLES["estimates"].column_names if name != "details"]
ESTIMATES = f"SELECT {', '.join(_LIGHT_COLUMNS)} FROM estimates"
# The tree that says the most: the others find the word "insider" and little else.
VARIANT = "masked"
_TERMS_SHOWN = 20
_DAYS_TO_NEWS = 30


def alert(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    found = snapshot.one("SELECT * FROM alerts WHERE id = ?", arguments["key"])
    event = "SELECT case_id, case_name, company, kind FROM event_details WHERE event_id = ?"
    following = f"BETWEEN :first_date AND date(:last_date, '+{_DAYS_TO_NEWS} days')"
    return {
        "alert": with_companies(snapshot, [found])[0],
        "fair_test": snapshot.query(FAIR_TEST),
        "nearest": [
            match | next(iter(snapshot.query(event, [match.get("event_id")])), {})
            for match in json.loads(found["nearest"])
        ],
        "news": snapshot.query(
            f"SELECT * FROM announcements WHERE ticker = :ticker AND date {following} ORDER BY 2",
            found,
        ),
        "events": snapshot.query(
            f"SELECT * FROM event_details WHERE ticker = :ticker AND announced {following}", found
        ),
    }


def evaluation(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    stored = snapshot.query("SELECT * FROM evaluations")
    rows = [row for method in METHODS for row in stored if row["method"] == method]
    return {"rows": rows, "comparisons": COMPARISONS, "methods": METHODS}


def estimate(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    estimates = snapshot.query(
        f"{ESTIMATES} ORDER BY variant != 'default', variant, prosecuted DESC"
    )
    for row in estimates:
        row["funnel"] = snapshot.query(
            "SELECT step, remaining FROM estimate_funnel WHERE estimate_id = :id ORDER BY position",
            row,
        )
    return {"estimates": estimates}


def classifier(snapshot: Snapshot, arguments: dict[str, str]) -> dict[str, Any]:
    variant = arguments.get("variant", VARIANT)
    if variant not in VARIANTS:
        raise Missing
    return {
        "variants": VARIANTS,
        "variant": variant,
        "nodes": load_tree(snapshot, variant),
        "terms": snapshot.query(
            f"SELECT * FROM term_rankings WHERE variant = ? ORDER BY rank LIMIT {_TERMS_SHOWN}",
            [variant],
        ),
        "tfidf": snapshot.query(f"SELECT * FROM tfidf_terms ORDER BY rank LIMIT {_TERMS_SHOWN}"),
    }
