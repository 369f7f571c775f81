"""Datasette's own table pages, kept fast on large tables and safe in a spreadsheet."""

import csv
import io
from collections.abc import Awaitable, Callable
from typing import Any

from datasette.utils import MultiParams
from datasette.utils.asgi import AsgiStream, BadRequest, Request
from datasette.views.table import TableView

from tippee.app.site.bases import Base
from tippee.kb.frames import inert
from tippee.kb.schema import TABLES, Table


class _SparingArguments(MultiParams):  # type: ignore[misc]
    """Answers yes to flags that spare work, but does not list them, so links stay clean."""

    def __init__(self, given: MultiParams, table: Table | None) -> None:
        super().__init__({name: given.getlist(name) for name in given})
        # Suggesting facets costs a query for each column; the declared ones are shown instead.
        self._flags = {"_nosuggest"}
        if table and table.bulk and not {table.key[0], f"{table.key[0]}__exact"} & set(given):
            self._flags |= {"_nocount", "_nofacet"}

    def get(self, name: str, default: Any = None) -> Any:
        return "1" if name in self._flags else super().get(name, default)


class _SparingRequest(Request):  # type: ignore[misc]
    @property
    def args(self) -> MultiParams:
        return _SparingArguments(super().args, TABLES.get(self.url_vars["table"]))


def view(base: Base) -> Callable[..., Awaitable[Any]]:
    table_view = TableView.as_view(base.ds)

    async def sparing(request: Any, send: Any) -> Any:
        try:
            response = await table_view(_SparingRequest(request.scope, request.receive), send)
        except ValueError as error:
            raise BadRequest(f"The address has a value that cannot be read: {error}") from error
        return without_formulas(response)

    return sparing


def without_formulas(response: Any) -> Any:
    """The same response, except that no text in a CSV can become a spreadsheet's formula."""
    if isinstance(response, AsgiStream):
        # The reader would otherwise stop at a long release.
        csv.field_size_limit(2**31 - 1)
        stream = response.stream_fn
        response.stream_fn = lambda writer: stream(_InertRows(writer))
    return response


class _InertRows:
    """Datasette writes a CSV one whole row at a time."""

    def __init__(self, writer: Any) -> None:
        self._writer = writer

    async def write(self, chunk: str) -> None:
        written = io.StringIO()
        rows = csv.reader(io.StringIO(chunk, newline=""))
        csv.writer(written).writerows(map(_inert_unless_number, row) for row in rows)
        await self._writer.write(written.getvalue())


def _inert_unless_number(cell: str) -> str:
    try:
        float(cell)
    except ValueError:
        return inert(cell)
    return cell
