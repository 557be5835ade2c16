"""An edit plan: the edit atoms that the rules derived, as columns of ids."""

from dataclasses import dataclass

import numpy as np

from irlog.errors import PlanError
from irlog.facts.entities import Entities
from irlog.facts.tables import Predicate, Tables
from irlog.facts.terms import Symbol, Terms, text
from irlog.graph.columns import Column, distinct_rows
from irlog.graph.model import Graph

_SORTS = {
    "delete": ("op",),
    "replace": ("value", "value"),
    "merge": ("op", "op"),
    "rewire": ("op", "int", "value"),
    "annotate_value": ("value", "term", "term"),
    "contract_edge": ("op", "op", "int"),
    "keep_order": ("op", "op"),
    "keep_apart": ("op", "op"),
    "ignore_order": ("op", "op"),
    "assign_cluster": ("op", "term"),
}


@dataclass(frozen=True)
class Plan:
    graph: Graph
    terms: Terms
    rows: dict[str, Column]
    """By edit, in a set order, so that the result does not depend on the solver."""

    def has(self, *edits: str) -> bool:
        return any(len(self.rows[edit]) for edit in edits)

    def name(self, sort: str, entity: int) -> str:
        if sort in ("int", "term"):
            return text(self.terms.decode(entity))
        return text(self.graph.outline.names[sort][entity])

    def atom(self, edit: str, row: Column) -> str:
        return f"{edit}({','.join(map(self.name, _SORTS[edit], row.tolist()))})"

    def refuse(self, edit: str, offending: Column, why: str) -> None:
        """Raise an error about the first row that the mask picks, if there is one."""
        if offending.any():
            raise PlanError(f"{self.atom(edit, self.rows[edit][offending.argmax()])} {why}")


def read_plan(graph: Graph, answer: Tables, entities: Entities, terms: Terms) -> Plan:
    present = {"op": graph.alive, "value": graph.definitions > 0}
    rows = {}
    for edit, sorts in _SORTS.items():
        cells = answer.get(Predicate(edit, len(sorts)), np.empty((0, len(sorts)), dtype=np.int32))
        cells = distinct_rows(cells)
        rows[edit] = cells - np.array([entities.first.get(sort, 0) for sort in sorts], dtype=np.int32)
        for index, sort in enumerate(sorts):
            ids = rows[edit][:, index]
            valid = (ids >= 0) | (sort == "term")
            if sort in present:
                valid &= np.append(present[sort], False).take(ids, mode="clip")
            if not valid.all():
                atom = text(Symbol(edit, tuple(map(terms.decode, cells[valid.argmin()].tolist()))))
                wanted = "an index" if sort == "int" else f"among the graph's {sort}s"
                raise PlanError(f"argument {index + 1} of {atom} is not {wanted}")
    return Plan(graph, terms, rows)
