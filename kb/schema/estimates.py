"""Tables of Detection-Controlled Estimates."""

from tippee.kb.schema.declare import Table

TABLES: tuple[Table, ...] = ()
