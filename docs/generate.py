"""Write commands.md and tables.md from the code. Run: python docs/generate.py"""

from pathlib import Path

import click

from tippee.app.cli import cli
from tippee.kb.schema import TABLES, VIEWS

TYPES = {str: "text", int: "integer", float: "real", bytes: "blob"}


def commands():
    yield "# Commands\n"
    yield "Results go to standard output and progress to standard error; `tippee -q` hides it."
    yield "An error is one line and a non-zero exit. `docs/generate.py` writes this page."
    root = click.Context(cli, info_name="tippee", terminal_width=96, **cli.context_settings)
    for name, command in cli.commands.items():
        yield f"\n## {name}\n\n```text\n{command.get_help(click.Context(command, root, name))}\n```"


def tables():
    yield "# Tables\n"
    yield "Dates are ISO 8601 text. Start from the [views](#views), which have names for ids."
    yield "Working tables, which the site hides, are left out. `docs/generate.py` writes this page."
    for table in TABLES.values():
        if not table.internal:
            yield f"\n## {table.name}\n\n{table.description} Key: {', '.join(table.key)}.\n"
            yield "| column | type | meaning |\n| --- | --- | --- |"
            for column in table.columns:
                link = column.references and f"[{column.references}](#{column.references})"
                yield row(column.name, link or TYPES[column.type], column.description)
    yield "\n## Views"
    for view in VIEWS.values():
        yield f"\n### {view.name}\n\n{view.description}\n\n| column | meaning |\n| --- | --- |"
        yield from (row(*column) for column in view.columns.items())


def row(name, *cells):
    return "| " + " | ".join([f"`{name}`", *(cell.replace("|", r"\|") for cell in cells)]) + " |"


def pages():
    return {f"{page.__name__}.md": "\n".join(page()) + "\n" for page in (commands, tables)}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
