"""Read a user's file of corrections."""

from tippee.ingest.files import BadFile
from tippee.ingest.tables import Table
from tippee.kb.corrections import Correction, load_corrections, store_corrections
from tippee.kb.progress import note
from tippee.kb.store import Row, Store

_OPTIONAL = ("subject", "other", "other_release", "field", "value", "note")


def import_corrections(store: Store, table: Table) -> int:
    """Store all of the file's corrections or none, and return how many changed."""
    columns = {
        "action": table.text("action").str.lower(),
        "subject_table": table.text("table", "subject_table").str.lower(),
        "release": table.text("release"),
        **{name: table.text(name, optional=True) for name in _OPTIONAL},
    }
    columns["field"] = columns["field"].str.lower()
    known = {correction.id for correction in load_corrections(store)}
    corrections = []
    for line in table.cells.index:
        row: Row = {name: cells[line] or None for name, cells in columns.items()}
        correction = Correction(**row)
        try:
            correction.check()
        except ValueError as problem:
            raise BadFile(table.path, str(problem), line) from None
        if correction.action == "withdraw" and correction.id not in known:
            note(f"{table.path}, line {line}: there is no such correction to withdraw.")
        known.add(correction.id)
        corrections.append(correction)
    return store_corrections(store, corrections)
