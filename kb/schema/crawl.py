"""Tables of what was fetched from live sources, and what was not."""

from tippee.kb.schema.declare import Table, View

TABLES: tuple[Table, ...] = ()
VIEWS: tuple[View, ...] = ()
