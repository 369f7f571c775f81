"""Tables of the classifier's terms and tree."""

from tippee.kb.schema.declare import Table

TABLES: tuple[Table, ...] = ()
