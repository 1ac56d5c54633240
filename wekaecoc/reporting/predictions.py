"""A file with a line for each row: CSV, or Parquet where its suffix says so."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.reporting.files import check_writable, is_parquet, write_whole
from wekaecoc.reporting.table import Cell, csv_text


def id_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """What each ID column is called: its own name, after `id_` if the predictions have that."""
    called = {name: name for name in names}
    for name in called:
        others = {*taken, *(new for old, new in called.items() if old != name)}
        while called[name] in others:
            called[name] = f"id_{called[name]}"
    return called


def _as_parquet(columns: Mapping[str, NDArray[Any]]) -> bytes:
    import pyarrow
    from pyarrow import parquet

    def typed(name: str, values: NDArray[Any]) -> Any:
        if re.fullmatch(r"actual|predicted(_\d+)?", name):
            values = np.where(values == "?", np.array(None), values)
        try:
            array = pyarrow.array(values)
        except (pyarrow.ArrowException, OverflowError):  # IDs of several types, or very long ones.
            array = pyarrow.array([None if value is None else str(value) for value in values])
        return array.cast("string") if array.type == pyarrow.null() else array

    sink = pyarrow.BufferOutputStream()
    parquet.write_table(pyarrow.table({name: typed(name, c) for name, c in columns.items()}), sink)
    return bytes(sink.getvalue())


def write_columns(path: Path, columns: Mapping[str, NDArray[Any]]) -> None:
    """Writes columns of one length under their names."""

    def rows() -> Iterator[Sequence[Cell]]:
        yield list(columns)
        for start in range(0, max(map(len, columns.values())), 1000):
            parts = [values[start : start + 1000].tolist() for values in columns.values()]
            yield from zip(*parts, strict=True)

    if is_parquet(path):
        check_writable(path)
    write_whole(path, _as_parquet(columns) if is_parquet(path) else csv_text(rows()))
