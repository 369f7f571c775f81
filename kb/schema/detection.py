"""Tables of volume patterns, forecasts, alerts and their evaluation."""

from tippee.kb.schema.declare import Table

TABLES: tuple[Table, ...] = ()
