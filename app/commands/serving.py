"""The command that opens the site."""

from pathlib import Path

import click

from tippee.app.commands.common import database_argument


@click.command()
@database_argument
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on. Without it, the first free one from 8001.",
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def serve(database: Path, port: int | None, no_open: bool) -> None:
    """Browse the knowledge base in a read-only site on this machine.

    Example: tippee serve cases.db
    """
    from tippee.app.site import server

    server.serve(database, port, open_browser=not no_open)


COMMANDS: list[click.Command] = [serve]
