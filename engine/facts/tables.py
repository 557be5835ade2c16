"""Relations as tables of cells: what a solver is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from irlog.facts.terms import SMALLEST, Ground, Terms, text
from irlog.graph.columns import Column, distinct


class Predicate(NamedTuple):
    name: str
    arity: int

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


Tables: TypeAlias = dict[Predicate, Column]
"""For each predicate, an array with one row for each atom and one column for each argument."""

Demand: TypeAlias = Mapping[Predicate, Mapping[int, Collection[Ground]]]
"""The predicates that a program reads. Where all its uses fix a column, the values they fix it to."""


@dataclass(frozen=True)
class Facts:
    tables: Tables
    terms: Terms

    @property
    def size(self) -> int:
        return sum(map(len, self.tables.values()))


class FactSource(ABC):
    """An input that is relations already, with no graph behind it."""

    @property
    @abstractmethod
    def arities(self) -> Mapping[str, int | None]:
        """The relations on offer. One that has no rows has any arity."""

    @abstractmethod
    def facts(self, demand: Demand) -> Facts: ...


def facts_text(predicate: Predicate, table: Column, terms: Terms) -> str:
    """A table in clingo's syntax. Facts load faster as one text than through clingo's API."""
    if not predicate.arity:
        return f"{predicate.name}.\n" * len(table)
    texts = {cell: text(terms.decode(cell)) for cell in distinct(table[table < SMALLEST]).tolist()}
    cells = table.ravel().tolist()
    template = f"{predicate.name}({','.join(['%s'] * predicate.arity)}).\n"
    return (template * len(table)) % tuple(map(texts.get, cells, cells) if texts else cells)
