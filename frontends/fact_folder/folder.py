"""Which relations a folder has. A file is read only if a program asks for it."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from irlog.errors import InputError
from irlog.facts.tables import Demand, Facts, FactSource
from irlog.facts.terms import Terms
from irlog.frontends.fact_folder.integers import plain_integers
from irlog.graph.columns import Column, distinct_rows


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
                tables[predicate] = distinct_rows(_rows(self._files[predicate.name], predicate.arity, terms))
        return Facts(tables, terms)


def _rows(path: Path, arity: int, terms: Terms) -> Column:
    if (rows := plain_integers(path)) is not None:
        return rows
    from irlog.frontends.fact_folder.mixed import mixed_rows

    return mixed_rows(path, arity, terms)


def _arity(path: Path) -> int | None:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            return next((line.count("\t") + 1 for line in lines if line.strip()), None)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: {error.reason}") from None
