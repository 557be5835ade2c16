"""Checking what a plan would make of a graph: no dangling use, no use that its definition cannot reach,
no new cycle, and the same outputs. Faults that the graph came with are not held against the plan.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irlog.edits.plan import Plan
from irlog.errors import PlanError
from irlog.graph.columns import NONE, Column, flags
from irlog.graph.cycles import cycles
from irlog.graph.model import Graph
from irlog.graph.uses import Uses, homes


@dataclass
class Changes:
    plan: Plan
    graph: Graph
    """The edited graph, before any exported name has moved."""
    replaced_by: Column
    merged_into: Column
    moved: Column
    """The exported values that are replaced."""

    @cached_property
    def operands(self) -> Column:
        """The places in `graph.operands.items` that changed."""
        return np.flatnonzero(self.graph.reads & (self.graph.operands.items != self.plan.graph.operands.items))

    def value(self, value: int) -> str:
        return self.plan.name("value", value)

    def op(self, op: int) -> str:
        return self.plan.name("op", op)

    def removing(self, op: int) -> str:
        """The atom that removes an op, or one that holds it."""
        return self._atom(("delete", "merge"), op) or self.removing(self.graph.outline.op_owner[op])

    def replacing(self, value: int) -> str:
        return self._atom(("replace",), value) or self._atom(("merge",), self.plan.graph.producer[value])

    def redirecting(self, place: int) -> str:
        operands = self.plan.graph.operands
        rewiring = self._atom(("rewire",), operands.owners[place], operands.indexes[place])
        return rewiring or self.replacing(operands.items[place])

    def _atom(self, edits: tuple[str, ...], *start: int) -> str:
        for edit in edits:
            rows = self.plan.rows[edit]
            for row in rows[(rows[:, : len(start)] == start).all(axis=1)]:
                return self.plan.atom(edit, row)
        return ""


def check(changes: Changes) -> None:
    if changes.graph.clusters and (len(changes.operands) or len(changes.moved)):
        raise PlanError("it would change what clustered ops read; make the clusters last")
    _check_definitions(changes)
    if len(changes.moved):
        _check_exports(changes)
    if len(changes.operands):
        _check_reach(changes)
    if len(changes.operands) or len(changes.plan.rows["merge"]):
        _check_cycles(changes)


def _check_definitions(changes: Changes) -> None:
    graph, before = changes.graph, changes.plan.graph
    operands, missing = graph.operands, np.append(graph.definitions == 0, False)
    for place in np.flatnonzero(graph.reads & missing[operands.items]):
        value, reader = operands.items[place], changes.op(operands.owners[place])
        atom = changes.removing(_definer(before, value))
        raise PlanError(f"{atom} removes the value {changes.value(value)}, which the op {reader} still reads")
    for value in graph.exported[missing[changes.replaced_by[graph.exported]]]:
        atom = changes.removing(_definer(before, changes.replaced_by[value]))
        raise PlanError(f"{atom} leaves nothing to produce the output {changes.value(value)}")


def _definer(graph: Graph, value: int) -> int:
    """The op that produces a value, or that holds the block whose argument it is."""
    producer = graph.producer[value]
    return int(graph.outline.block_owner[homes(graph)[value]] if producer == NONE else producer)


def _check_exports(changes: Changes) -> None:
    graph, before, outline = changes.graph, changes.plan.graph, changes.graph.outline
    values, heirs = changes.moved, changes.replaced_by[changes.moved]
    region = outline.block_region[homes(before)]
    reach = outline.dominance
    old, new = homes(before)[values], homes(before)[heirs]
    faults = {
        "but the name cannot move to or from an input": (before.producer[values] == NONE)
        | (graph.producer[heirs] == NONE),
        "but one of them is defined more than once": (before.definitions[values] > 1) | (graph.definitions[heirs] > 1),
        "which is an output already": flags(len(region), graph.exported)[heirs] | (np.bincount(heirs)[heirs] > 1),
        "which is out of its scope": (region[values] != region[heirs])
        | (reach.block_open[old] < reach.block_open[new])
        | (reach.block_open[old] > reach.block_limit[new]),
    }
    for why, found in faults.items():
        for value, heir in zip(values[found], heirs[found]):
            raise PlanError(
                f"{changes.replacing(value)} replaces the output {changes.value(value)} by {changes.value(heir)}, {why}"
            )
    for value, heir in zip(values.tolist(), heirs.tolist()):
        types = [outline.types[each].name for each in (value, heir) if each in outline.types]
        if len(set(types)) > 1:
            change = " to ".join(types)
            raise PlanError(f"{changes.replacing(value)} changes the output {changes.value(value)} from {change}")


def _check_reach(changes: Changes) -> None:
    """A function that already reads from another, or lists an op before its operands, may go on doing so."""
    graph, outline = changes.graph, changes.graph.outline
    uses = Uses(graph)
    changed = np.searchsorted(uses.operand, changes.operands)
    if (uses.in_scope & uses.in_order)[changed].all():
        return
    earlier = Uses(changes.plan.graph)
    functions, function = outline.count("function"), outline.block_function[uses.block[changed]]
    linked = flags(functions, outline.block_function[earlier.block[earlier.foreign]])[function]
    unordered = flags(functions, outline.block_function[earlier.block[~earlier.in_order & ~earlier.foreign]])[function]
    borrowed = linked & (uses.foreign & uses.at_top_level)[changed]
    faults = {
        "out of its scope": ~uses.in_scope[changed] & ~borrowed,
        "before it is defined": ~uses.in_order[changed] & ~borrowed & ~unordered,
    }
    for why, found in faults.items():
        for place in changes.operands[found]:
            reader, value = (
                changes.op(graph.operands.owners[place]),
                changes.value(graph.operands.items[place]),
            )
            raise PlanError(f"{changes.redirecting(place)} makes the op {reader} read {value} {why}")


def _check_cycles(changes: Changes) -> None:
    graph = changes.graph
    cycle = cycles(graph)[0]
    if (cycle == NONE).all():
        return
    was_cyclic = changes.merged_into[cycles(changes.plan.graph)[0] != NONE]
    new = (cycle != NONE) & ~np.isin(cycle, cycle[was_cyclic])
    readers = graph.operands.owners[changes.operands]
    producers = graph.producer[graph.operands.items[changes.operands]]
    for place in changes.operands[new[readers] & (producers != NONE) & (cycle[readers] == cycle[producers])]:
        reader = changes.op(graph.operands.owners[place])
        raise PlanError(f"{changes.redirecting(place)} makes a cycle: the op {reader} would wait for itself")
    changes.plan.refuse("merge", new[changes.merged_into[changes.plan.rows["merge"][:, 0]]], "makes a cycle")
