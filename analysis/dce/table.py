"""Check the table that a model is given, so that nothing in it is misread or dropped unseen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tippee.kb.arrays import Floats, Indexes, Mask
from tippee.kb.errors import TippeeError


def complete_rows(table: pd.DataFrame, columns: Sequence[str], drop_missing: bool) -> pd.DataFrame:
    """These columns of the table. A row with a gap is an error unless `drop_missing` is set."""
    for name in columns:
        if (found := list(table.columns).count(name)) != 1:
            problem = "more than one column" if found else "no column"
            names = ", ".join(map(str, table.columns))[:300]
            raise TippeeError(f"The table has {problem} {name!r}; its columns are {names}.")
    used = table[list(dict.fromkeys(columns))].infer_objects()
    for name in used.columns:
        column = used[name]
        if column.hasnans and not drop_missing:
            raise TippeeError(
                f"{name} is empty in {some_rows(used.index, column.isna())}: fill it in, or leave"
                " such rows out with --drop-missing (drop_missing=True in Python)."
            )
        if column.dtype.kind in "mM":
            raise TippeeError(f"{name} holds dates: give a number, such as the year, instead.")
    return used.dropna() if drop_missing else used


def outcome_of(column: pd.Series) -> Mask:
    prosecuted, other = column.eq(1).to_numpy(bool), column.eq(0).to_numpy(bool)
    if (neither := ~(prosecuted | other)).any():
        raise TippeeError(
            f"The outcome {column.name} must be 0 or 1, and is not in"
            f" {some_rows(column.index, neither)}: the first is {column[neither].iloc[0]}."
        )
    if not (prosecuted.any() and other.any()):
        raise TippeeError(
            f"Nothing can be estimated: {column.name} is 1 in {prosecuted.sum():,} of"
            f" {len(column):,} rows, and both prosecuted and unprosecuted rows are needed."
        )
    return prosecuted


def weights_of(column: pd.Series) -> Floats:
    weights = pd.to_numeric(column, errors="coerce").to_numpy(float)
    if (bad := ~((weights > 0) & np.isfinite(weights))).any():
        where = some_rows(column.index, bad)
        raise TippeeError(f"The weight {column.name} is not a positive number in {where}.")
    return weights


def clusters_of(column: pd.Series) -> Indexes:
    codes, names = pd.factorize(column)
    if len(names) < 2:
        raise TippeeError(f"Clustering needs two or more clusters, and {column.name} has one.")
    return codes


def some_rows(index: pd.Index, marked: ArrayLike) -> str:
    """Such as "2 rows (line 5, 9)", where the index's name says what it counts."""
    found = index[np.asarray(marked)]
    shown = ", ".join(map(str, found[:3])) + (", ..." if len(found) > 3 else "")
    return f"{len(found):,} row{'s' * (len(found) != 1)} ({index.name or 'index'} {shown})"
