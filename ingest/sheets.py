"""The cells of a CSV, Excel or Parquet file, below its header, in blocks of rows."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from tippee.ingest.files import (
    BadFile,
    BadRow,
    OnBadRow,
    check_size,
    column_key,
    format_of,
    read_text,
)

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_FORMATS = (".csv", ".tsv", ".parquet", *WORKBOOKS)
MAX_PARQUET_ROWS = 100_000_000
_BLOCK_ROWS = 250_000
_HEAD_ROWS = 60
_DELIMITERS = ",;\t|"

_Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Block:
    # Indexed by line of the file. Columns are text, but keep their types from Parquet.
    cells: pd.DataFrame
    delimiter: str = ""


def read_blocks(
    path: Path, sheet: str | None, on_bad_row: OnBadRow, headings: Collection[str]
) -> Iterator[Block]:
    """At least one block, which is empty if the file has only a header.

    The header is the row with most of `headings`, or else is told from titles by its width.
    """
    if format_of(path) == ".parquet":
        return map(Block, _parquet_cells(path))
    keys = set(map(column_key, headings))
    delimiter, rows = (
        ("", _workbook_rows(path, sheet)) if format_of(path) in WORKBOOKS else _csv_rows(path, keys)
    )
    return (Block(cells, delimiter) for cells in _below_header(path, rows, keys, on_bad_row))


def _parquet_cells(path: Path) -> Iterator[pd.DataFrame]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(path)
        if not 0 < file.metadata.num_rows <= MAX_PARQUET_ROWS:
            raise BadFile(path, f"it must hold from 1 to {MAX_PARQUET_ROWS:,} rows")
        line = 1
        for batch in file.iter_batches(_BLOCK_ROWS):
            cells = batch.to_pandas(ignore_metadata=True, date_as_object=False)
            yield cells.set_axis(range(line, line := line + len(cells)))
    except pa.ArrowException as error:
        raise BadFile(path, "it is not a whole Parquet file") from error


def _workbook_rows(path: Path, sheet: str | None) -> _Rows:
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
    try:
        with CalamineWorkbook.from_path(path) as book:
            if sheet and sheet not in book.sheet_names:
                raise BadFile(path, f"its sheets are {', '.join(book.sheet_names)}, not {sheet}")
            names = [sheet] if sheet else book.sheet_names
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
            filled = [found for found in sheets if found.height]
    except CalamineError as error:
        raise BadFile(path, f"the workbook cannot be read ({error})") from error
    if len(filled) > 1:
        titles = ", ".join(found.name for found in filled)
        raise BadFile(path, f"it has several sheets ({titles}); choose one with --sheet")
    for found in filled:
        for line, row in enumerate(found.to_python(skip_empty_area=False), 1):
            yield line, [_written(c) if isinstance(c, float) else str(c) for c in row]


def _written(number: float) -> str:
    # A fourth decimal keeps 1.234 from ever being read as thousands.
    text = str(number).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." else text


def _csv_rows(path: Path, keys: set[str]) -> tuple[str, _Rows]:
    text = read_text(path)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    start = text[:1_000_000]
    candidates = [mark for mark in _DELIMITERS if mark in start or mark == ","]
    delimiter = max(candidates, key=lambda candidate: _fit(start, candidate, keys))

    def rows() -> _Rows:
        reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise BadFile(path, f"a quotation mark is unmatched ({error})", line) from error

    return delimiter, rows()


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def _fit(text: str, delimiter: str, keys: set[str]) -> tuple[int, tuple[int, int]]:
    """How many headings it sets apart; then how many rows it splits alike, and into how many."""
    rows = list(islice(csv.reader(_lines(text), delimiter=delimiter), _HEAD_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    regularity = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return max(_heading_counts(rows, keys), default=0), regularity


def _heading_counts(rows: list[list[str]], keys: set[str]) -> list[int]:
    return [len(keys & {column_key(c) for c in row if not c[:1].isdigit()}) for row in rows]


def _below_header(
    path: Path, rows: _Rows, keys: set[str], on_bad_row: OnBadRow
) -> Iterator[pd.DataFrame]:
    head = list(islice((row for row in rows if "".join(row[1]).strip()), _HEAD_ROWS))
    if not head:
        raise BadFile(path, "it is empty")
    start = _header_position([cells for _, cells in head], keys)
    header = head[start][1]
    # Excel may write thousands of empty columns after the last heading.
    names = [name.strip() for name in header]
    while not names[-1]:
        names.pop()
    width, used = len(header), len(names)
    # One flat list, because keeping a list for each row has the garbage collector walk them all.
    lines: list[int] = []
    kept: list[str] = []
    for line, cells in chain(head[start + 1 :], rows):
        # Files joined end to end repeat their header.
        if cells == header or not "".join(cells).strip():
            continue
        if len(cells) > width and "".join(cells[width:]).strip():
            on_bad_row(BadRow(path, line, f"{len(cells)} cells under {width} headings"))
            continue
        if len(lines) == _BLOCK_ROWS:
            yield _frame(names, lines, kept)
            lines, kept = [], []
        lines.append(line)
        kept += cells if len(cells) == used else (cells + [""] * used)[:used]
    yield _frame(names, lines, kept)


def _frame(names: list[str], lines: list[int], cells: list[str]) -> pd.DataFrame:
    columns = {n: pd.array(cells[n :: len(names)], dtype="str") for n in range(len(names))}
    return pd.DataFrame(columns, np.array(lines, int)).set_axis(names, axis="columns")


def _header_position(head: list[list[str]], keys: set[str]) -> int:
    if any(counts := _heading_counts(head, keys)):
        return counts.index(max(counts))
    # Titles and notes above a table fill fewer cells than its usual row.
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    usual = max(Counter(filled).items(), key=lambda item: (item[0] > 1, item[1], item[0]))[0]
    # A first column of row numbers often has no heading.
    return next(
        position
        for position, row in enumerate(head)
        if filled[position] + (filled[position] > 1 and not row[0].strip()) >= usual
        or (filled[position] > 2 and filled[position] * 2 > usual)
    )
