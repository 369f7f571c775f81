"""Wide views for readers."""

from tippee.kb.schema.declare import View

VIEWS: tuple[View, ...] = ()
