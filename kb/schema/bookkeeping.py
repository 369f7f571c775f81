"""Tables that say what was run, with which settings, and what has changed since."""

from tippee.kb.schema.declare import Column, Table

RUN = Column("run_id", int, "The run that made this row.", required=True, references="runs")

TABLES = (
    Table(
        "runs",
        "One execution of one stage, with its settings.",
        (
            Column("id", int, "Rises with time."),
            Column("stage", str, "What ran.", required=True),
            Column("settings", str, "The stage's settings, as JSON.", required=True),
            Column("version", str, "The release of Tippee that ran.", required=True),
            Column("started", str, "When it began, in UTC.", required=True),
            Column("finished", str, "When it ended, in UTC. Empty if it failed or was stopped."),
            Column("inputs", str, "The revision of each table that it depends on, as JSON."),
            Column("summary", str, "What it reported, as JSON."),
        ),
        indexes=(("stage",),),
        label="stage",
        facets=("stage",),
    ),
    Table(
        "properties",
        "Facts about the whole file, such as whether its data is simulated.",
        (Column("name", str, "The property."), Column("value", str, "Its value.", required=True)),
        key=("name",),
        internal=True,
    ),
    Table(
        "revisions",
        "A counter for each table that rises with every change, so that stages can skip old work.",
        (
            Column("name", str, "The table."),
            Column("revision", int, "Rows changed so far.", required=True),
        ),
        key=("name",),
        internal=True,
    ),
)
