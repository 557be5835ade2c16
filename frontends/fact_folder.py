"""A folder of tab-separated `NAME.facts` files, as Soufflé and Doop use."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from irlog.errors import InputError
from irlog.facts.plain import term_of
from irlog.facts.tables import Demand, Facts, FactSource
from irlog.facts.terms import SMALLEST, Terms
from irlog.graph.columns import Column, distinct_rows

_INTEGER = r"^ *(0|-?[1-9][0-9]*) *$"
"""`007` and `+7` stay strings: as integers they would lose what tells them from `7`."""


class FactFolder(FactSource):
    def __init__(self, folder: Path) -> None:
        self._files: dict[str, Path] = {}
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() == ".facts" and not path.name.startswith("."):
                # In clingo a name that starts with a capital is a variable, so `Edge.facts` is `edge`.
                name = path.stem.lower() if path.stem.isupper() else path.stem[0].lower() + path.stem[1:]
                if name in self._files:
                    raise InputError(f"{self._files[name]} and {path} are both the relation {name}")
                self._files[name] = path
        self._arities = {name: _arity(path) for name, path in self._files.items()}

    @property
    def arities(self) -> Mapping[str, int | None]:
        return self._arities

    def facts(self, demand: Demand) -> Facts:
        terms, tables = Terms(), {}
        for predicate in demand:
            if self._arities[predicate.name] is None:
                tables[predicate] = np.empty((0, predicate.arity), dtype=np.int32)
            else:
                path = self._files[predicate.name]
                columns = [_cells(column, path, terms) for column in _columns(path, predicate.arity)]
                tables[predicate] = distinct_rows(np.stack(columns, axis=1))
        return Facts(tables, terms)


def _arity(path: Path) -> int | None:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            return next((line.count("\t") + 1 for line in lines if line.strip()), None)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: {error.reason}") from None


def _columns(path: Path, arity: int) -> list["pa.StringArray"]:
    names = list(map(str, range(arity)))
    ragged: list[csv.InvalidRow] = []

    def on_ragged_row(row: csv.InvalidRow) -> Literal["skip", "error"]:
        if row.text.strip():
            ragged.append(row)
        return "error" if ragged else "skip"

    try:
        table = csv.read_csv(
            path,
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=on_ragged_row),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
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
