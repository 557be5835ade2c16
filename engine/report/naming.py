"""Turning a solver's rows back into the graph's own names."""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import TypeAlias

import numpy as np

from irlog.errors import RuleError
from irlog.facts.entities import Entities
from irlog.facts.tables import Predicate
from irlog.facts.terms import SMALLEST, Ground, Symbol, Terms, order, text
from irlog.graph.columns import Column, distinct, row_keys
from irlog.program.link import Program
from irlog.program.sorts import ENTITIES, Possible, Sorts, infer_sorts
from irlog.report.formulas import formula_text

Cell: TypeAlias = "int | str | tuple[Cell, ...]"
"""A name, a number, a string, a tuple, or the text of any other term."""
Row: TypeAlias = tuple[Cell, ...]
_BRIEF_DEPTH = 2


class Naming:
    def __init__(self, program: Program, terms: Terms, entities: Entities | None) -> None:
        self._program, self._terms, self._entities = program, terms, entities

    @cached_property
    def sorts(self) -> Sorts:
        return infer_sorts(self._program)

    def brief(self, cell: int, possible: Possible) -> str:
        """A cell as a term, with deep parts left out."""
        return text(self._named(self._terms.decode(cell, _BRIEF_DEPTH), possible, None))

    def rows(self, predicate: Predicate, table: Column, sorts: Sequence[Possible] | None = None) -> list[Row]:
        """In clingo's order of terms, which for ops, values and blocks is program order."""
        if not predicate.arity or not len(table):
            return [()] * len(table)
        sorts = sorts or [self._possible(predicate, index) for index in range(predicate.arity)]
        keys, columns = zip(
            *(self._column(predicate, index, table[:, index], sorts[index]) for index in range(predicate.arity))
        )
        ordered = np.argsort(row_keys(keys), kind="stable")
        return list(zip(*(column[ordered].tolist() for column in columns)))

    def texts(self, predicate: Predicate, index: int, cells: Column) -> list[str]:
        """One column's cells, as they are shown."""
        shown = (
            self._column(predicate, index, cells, self._possible(predicate, index))[1].tolist() if len(cells) else []
        )
        return list(map(cell_text, shown))

    def atoms(self, predicate: Predicate, table: Column) -> list[str]:
        """The rows as atoms, in the same order."""
        rows = sorted((Symbol("", tuple(map(self._terms.decode, row))) for row in table.tolist()), key=order)
        possible = [self._possible(predicate, index) for index in range(predicate.arity)]
        named = (map(self._named, row.arguments, possible, repeat(predicate)) for row in rows)
        return [text(Symbol(predicate.name, tuple(arguments))) for arguments in named]

    def _column(self, predicate: Predicate, index: int, cells: Column, possible: Possible) -> tuple[Column, Column]:
        """A sort key and a Python value for each cell."""
        if cells.min() >= SMALLEST:
            if not possible & ENTITIES:
                return cells, cells
            if "int" not in possible and cells.min() >= 0 and cells.max() < len(self._names):
                return cells, self._names[cells]
        unique = distinct(cells)
        terms = [self._terms.decode(cell) for cell in unique.tolist()]
        keys = list(map(order, terms))
        ranks = np.argsort(sorted(range(len(terms)), key=keys.__getitem__))
        declared = self._program.declarations.get(predicate)
        plain = formula_text if declared and declared.sorts[index] == "formula" else _plain
        values = np.fromiter((plain(self._named(term, possible, predicate)) for term in terms), object, len(terms))
        where = np.searchsorted(unique, cells)
        return ranks[where], values[where]

    @cached_property
    def _names(self) -> Column:
        assert self._entities
        return np.array(self._entities.names, dtype=object)

    def _possible(self, predicate: Predicate, index: int) -> Possible:
        declared = self._program.declarations.get(predicate)
        if declared and declared.sorts[index] not in ("term", "formula"):  # This saves most runs the inference.
            return frozenset([declared.sorts[index]])
        return self.sorts.column(predicate, index) if self._entities else frozenset()

    def _named(self, term: Ground, possible: Possible, predicate: Predicate | None) -> Ground:
        if isinstance(term, Symbol) and term.arguments and self._entities:
            name, arity, inside = term.name, len(term.arguments), self.sorts.argument
            arguments = (
                self._named(argument, inside(possible, name, arity, index), predicate)
                for index, argument in enumerate(term.arguments)
            )
            return term._replace(arguments=tuple(arguments))
        if isinstance(term, int) and self._entities and self._entities.sort(term) in possible:
            if "int" in possible and predicate:
                raise RuleError(
                    f"cannot name the rows of {predicate}: one place holds both integers and "
                    f"{self._entities.sort(term)}s. Keep them in different places, as in count(N) and op(Op)"
                )
            return self._entities.names[term]
        return term


def _plain(term: Ground) -> Cell:
    if not isinstance(term, Symbol):
        return term
    return text(term) if term.name or term.negative else tuple(map(_plain, term.arguments))


def cell_text(cell: Cell) -> str:
    return f"({','.join(map(cell_text, cell))})" if isinstance(cell, tuple) else str(cell)
