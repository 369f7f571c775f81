"""Remember a database's contact outside it, so that a published copy cannot give it away."""

import hashlib
from contextlib import suppress
from pathlib import Path

import click


def remember_contact(database: Path, contact: str) -> None:
    # Without a writable home the contact is only asked for again.
    with suppress(OSError):
        file = _file(database)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(contact, encoding="utf-8")


def remembered_contact(database: Path) -> str | None:
    file = _file(database)
    return file.read_text(encoding="utf-8") if file.is_file() else None


def _file(database: Path) -> Path:
    name = hashlib.sha256(bytes(database.resolve())).hexdigest()[:32]
    return Path(click.get_app_dir("tippee"), "contacts", name)
