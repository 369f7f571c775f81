"""Store and load releases."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields

from tippee.kb.records import Release
from tippee.kb.store import Store

_SELECT = f"SELECT {', '.join(field.name for field in fields(Release))} FROM releases"


def store_releases(store: Store, releases: Iterable[Release]) -> int:
    """Add or overwrite releases by number, and return how many changed."""
    return store.upsert(
        "releases",
        (
            asdict(release)
            | {
                "digest": release.digest,
                "year": int(release.date[:4]) if release.date else release.year,
            }
            for release in releases
        ),
    )


def load_releases(store: Store, numbers: Iterable[str] | None = None) -> Iterator[Release]:
    """All releases, or those of `numbers` that exist, one at a time."""
    if numbers is None:
        yield from (Release(*row) for row in store.connection.execute(f"{_SELECT} ORDER BY number"))
        return
    for number in numbers:
        if row := store.connection.execute(f"{_SELECT} WHERE number = ?", [number]).fetchone():
            yield Release(*row)
