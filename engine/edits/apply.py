"""Applying a plan. The result is a new graph, which is checked as a whole before anyone sees it."""

from dataclasses import replace
from typing import cast

import numpy as np

from irlog.edits.check import Changes, check
from irlog.edits.grouping import regrouped
from irlog.edits.order import carried_order
from irlog.edits.plan import Plan
from irlog.facts.plain import term_of, value_of
from irlog.facts.terms import order
from irlog.graph.columns import NONE, Column, flags, ids
from irlog.graph.model import Graph


def apply(plan: Plan) -> Graph:
    """Returns the very same graph if the plan changes nothing. Ops are grouped once nothing else changes."""
    edited = _rewritten(plan) if plan.has("delete", "replace", "merge", "rewire") else plan.graph
    if plan.has("annotate_value"):
        edited = _annotated(plan, edited)
    if edited is not plan.graph and edited.state != plan.graph.state:
        return edited
    return regrouped(plan) if plan.has("contract_edge") else plan.graph


def _annotated(plan: Plan, graph: Graph) -> Graph:
    annotations = dict(graph.annotations)
    rows = [(row[0], *map(plan.terms.decode, row[1:])) for row in plan.rows["annotate_value"].tolist()]
    for value, key, item in sorted(rows, key=lambda row: list(map(order, row))):
        place = cast(int, value), str(value_of(key))
        recorded, added = annotations.get(place, ()), value_of(item)
        if term_of(added) not in map(term_of, recorded):  # A term that JSON lacks, such as `hot`, is recorded as text.
            annotations[place] = [*recorded, added]
    return replace(graph, annotations=annotations)


def _rewritten(plan: Plan) -> Graph:
    graph = plan.graph
    merges = plan.rows["merge"]
    merged_into = _resolve(plan, len(graph.alive), {"merge": (merges, ids(len(merges)))})
    removed = flags(len(graph.alive), plan.rows["delete"][:, 0]) | (merged_into != ids(len(graph.alive)))
    alive = graph.alive & ~_with_contents(graph, removed)

    replacements = plan.rows["replace"]
    pairs = {"replace": (replacements, ids(len(replacements))), "merge": _merged_results(plan)}
    replaced_by = _resolve(plan, graph.outline.count("value"), pairs)
    chosen = _rewired(plan)
    operands = np.append(replaced_by, NONE).astype(np.int32)[chosen]

    # An exported value keeps its name and type. It trades places with its replacement instead.
    edited = replace(graph, alive=alive)
    exported = edited.exported
    moved = exported[replaced_by[exported] != exported]
    traded = np.append(ids(len(replaced_by)), np.int32(NONE))
    traded[moved], traded[replaced_by[moved]] = replaced_by[moved], moved

    edited = replace(edited, operands=graph.operands.holding(operands))
    edited = replace(edited, after=carried_order(graph, edited, merged_into))
    check(Changes(plan, edited, replaced_by, merged_into, moved))
    return replace(
        edited,
        operands=graph.operands.holding(traded[operands]),
        results=graph.results.holding(traded[graph.results.items]),
        replaced_by=traded[replaced_by[graph.replaced_by]],
        merged_into=merged_into[graph.merged_into],
    )


def _resolve(plan: Plan, count: int, edits: dict[str, tuple[Column, Column]]) -> Column:
    """Follow pairs (old, new) to their ends. Each edit gives its pairs, and the plan's row for each pair."""
    target = ids(count)
    for pairs, _ in edits.values():
        moving = pairs[pairs[:, 0] != pairs[:, 1]]
        target[moving[:, 0]] = moving[:, 1]
    moves = target != ids(count)
    for _ in range(count.bit_length()):
        if not moves[target].any():
            break
        target = target[target]
    for edit, (pairs, rows) in edits.items():
        old, new = target[pairs.T]
        total = len(plan.rows[edit])
        plan.refuse(edit, flags(total, rows[moves[old]]), "leads to a cycle of replacements")
        plan.refuse(edit, flags(total, rows[old != new]), "conflicts with another replacement of the same thing")
    return target


def _with_contents(graph: Graph, removed: Column) -> Column:
    owner = graph.outline.op_owner
    nested = np.flatnonzero(owner != NONE)
    while len(inside := nested[removed[owner[nested]] & ~removed[nested]]):
        removed = removed | flags(len(removed), inside)
    return removed


def _merged_results(plan: Plan) -> tuple[Column, Column]:
    """The pairs of results that the merges replace, and the row that asks for each."""
    results, (ops, intos) = plan.graph.results, plan.rows["merge"].T
    counts = results.lengths[ops]
    plan.refuse("merge", counts != results.lengths[intos], "joins ops with different numbers of results")
    rows = np.repeat(ids(len(ops)), counts)
    index = ids(len(rows)) - (np.cumsum(counts) - counts)[rows]
    old, new = (results.items[results.starts[each][rows] + index] for each in (ops, intos))
    lacking = flags(len(ops), rows[(old != NONE) & (new == NONE)])
    plan.refuse("merge", lacking, "needs a result that the second op leaves out")
    return np.stack([old, new], axis=1)[old != NONE], rows[old != NONE]


def _rewired(plan: Plan) -> Column:
    operands, (ops, indexes, values) = plan.graph.operands, plan.rows["rewire"].T
    plan.refuse("rewire", indexes >= operands.lengths[ops], "names an operand that the op does not have")
    places = operands.starts[ops] + indexes
    plan.refuse("rewire", operands.items[places] == NONE, "names an absent operand")
    chosen = operands.items.copy()
    chosen[places] = values
    plan.refuse("rewire", chosen[places] != values, "conflicts with another rewiring of the same operand")
    return chosen
