"""Reading any `.facts` file: each column is integers if all of it is, and strings otherwise."""

from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from irlog.errors import InputError
from irlog.facts.plain import term_of
from irlog.facts.terms import SMALLEST, Terms
from irlog.graph.columns import Column

_INTEGER = r"^ *(0|-?[1-9][0-9]*) *$"
"""`007` and `+7` stay strings: as integers they would lose what tells them from `7`."""


def mixed_rows(path: Path, arity: int, terms: Terms) -> Column:
    return np.stack([_cells(column, path, terms) for column in _columns(path, arity)], axis=1)


def _columns(path: Path, arity: int) -> list["pa.StringArray"]:
    names = list(map(str, range(arity)))
    ragged: list[csv.InvalidRow] = []

    def on_ragged_row(row: csv.InvalidRow) -> Literal["skip", "error"]:
        if row.text.strip():
            ragged.append(row)
        return "error" if ragged else "skip"

    try:
        table = csv.read_csv(
            BytesIO(path.read_text(encoding="utf-8-sig").encode()),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=on_ragged_row),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: {error.reason} at byte {error.start}") from None
    except pa.ArrowInvalid as error:
        for row in ragged:
            found = f"{row.actual_columns} columns where the first row has {arity}"
            raise InputError(f"{path}: the row {row.text[:80]!r} has {found}") from None
        raise InputError(f"{path}: {error}") from None
    columns: list[Any] = [column.combine_chunks() for column in table.columns]
    filled = np.logical_or.reduce([pc.binary_length(pc.ascii_trim_whitespace(each)).to_numpy() for each in columns])
    return columns if filled.all() else [column.filter(pa.array(filled)) for column in columns]


def _cells(column: "pa.StringArray", path: Path, terms: Terms) -> Column:
    if not pc.all(pc.match_substring_regex(column, _INTEGER)).as_py():
        encoded = column.dictionary_encode()
        return terms.encode_all(map(term_of, encoded.dictionary.to_pylist())).take(encoded.indices.to_numpy())
    try:
        cells: Column = pc.ascii_trim_whitespace(column).cast(pa.int32()).to_numpy().copy()
    except pa.ArrowInvalid:
        largest = max((int(number) for number in column.to_pylist() if number), key=abs)
        raise InputError(f"{path}: {largest} does not fit the rules' 32-bit integers") from None
    cells[cells < SMALLEST] = terms.encode_all(cells[cells < SMALLEST].tolist())
    return cells
