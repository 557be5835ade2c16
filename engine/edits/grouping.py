"""The edits that gather ops into groups, and that assign them to clusters."""

from dataclasses import replace

import numpy as np

from irlog.edits.contraction import Edge, contract, quotient, topological_positions
from irlog.edits.plan import Plan
from irlog.errors import PlanError
from irlog.graph.clusters import Clusters
from irlog.graph.columns import NONE, Column, among, distinct, ids
from irlog.graph.cycles import cycle_numbers
from irlog.graph.model import Graph
from irlog.graph.uses import captures


def regrouped(plan: Plan) -> Graph:
    """Contract the wanted edges of the lowest rank that has any which can be."""
    graph, wanted = plan.graph, plan.rows["contract_edge"]
    edges = _edges(plan)
    known = among(_keys(wanted), _keys(edges))
    plan.refuse("contract_edge", ~known, "is not an edge between two ops of one block")
    _refuse_cycles(plan, graph.groups, edges, "keep_order")
    for rank in distinct(wanted[:, 2]):
        groups = contract(graph.groups, np.concatenate([edges, _of_kind(wanted[wanted[:, 2] == rank], Edge.WANTED)]))
        if (groups != graph.groups).any():
            return replace(graph, groups=groups)
    return graph


def clustered(plan: Plan, names: list[str]) -> Graph:
    """Record the final clusters. `names` has the text of the id in each `assign_cluster` row."""
    graph, (ops, labels) = plan.graph, plan.rows["assign_cluster"].T
    count, block = len(graph.alive), graph.outline.op_block
    _, first_rows, cluster = np.unique(labels, return_index=True, return_inverse=True)
    of_op, unit = np.full(count, NONE, dtype=np.int32), ids(count)
    of_op[ops], unit[ops] = cluster, ops[first_rows][cluster]
    plan.refuse("assign_cluster", of_op[ops] != cluster, "puts an op in two clusters")
    plan.refuse("assign_cluster", block[ops] != block[unit[ops]], "spreads a cluster over two blocks")
    apart = plan.rows["keep_apart"]
    plan.refuse("keep_apart", unit[apart[:, 0]] == unit[apart[:, 1]], "names two ops of one cluster")
    between = _refuse_cycles(plan, unit, _edges(plan), "assign_cluster")
    clusters = Clusters([names[row] for row in first_rows.tolist()], of_op, unit, between[:, :2])
    return replace(graph, groups=ids(count), clusters=clusters)


def _edges(plan: Plan) -> Column:
    """All the order that holds between ops of one block: rows (earlier, later, kind)."""
    graph = plan.graph
    uses, block = captures(graph), graph.outline.op_block
    settled = graph.definitions[uses.items] == 1
    own = np.concatenate(
        [
            np.stack([graph.producer[uses.items[settled]], uses.owners[settled]], axis=1),
            _lifted(graph, graph.after.items, graph.after.owners),
        ]
    )
    own = own[(own[:, 0] != NONE) & ~among(_keys(own), _keys(plan.rows["ignore_order"]))]
    edges = np.concatenate(
        [
            _of_kind(own, Edge.ORDER),
            _of_kind(plan.rows["keep_order"], Edge.ORDER),
            _of_kind(plan.rows["keep_apart"], Edge.APART),
        ]
    )
    return edges.compress(block[edges[:, 0]] == block[edges[:, 1]], axis=0)


def _lifted(graph: Graph, earlier: Column, later: Column) -> Column:
    """Each edge, between the ops of one block that are its ends or hold them."""
    outline = graph.outline
    pairs = np.stack([earlier, later], axis=1)
    while True:
        blocks, owners = outline.op_block[pairs], outline.op_owner[pairs]
        rising = (blocks > blocks[:, ::-1]) & (owners != NONE)  # A nested block has a greater id than its holder's.
        if not rising.any():
            return pairs.compress(pairs[:, 0] != pairs[:, 1], axis=0)
        pairs = np.where(rising, owners, pairs)


def _refuse_cycles(plan: Plan, leader: Column, edges: Column, edit: str) -> Column:
    """Returns the edges between groups."""
    between = quotient(leader, edges)
    if topological_positions(len(leader), between[:, 0], between[:, 1]) is None:
        cyclic = cycle_numbers(len(leader), between[:, 0], between[:, 1])[leader] != NONE
        plan.refuse(edit, cyclic[plan.rows[edit][:, 0]], "makes a cycle of ops or clusters that wait for each other")
        raise PlanError(f"the op {plan.name('op', int(cyclic.argmax()))} is on a cycle, so ops cannot be grouped")
    return between


def _of_kind(rows: Column, kind: Edge) -> Column:
    return np.column_stack([rows[:, :2], np.full(len(rows), kind, dtype=np.int32)])


def _keys(rows: Column) -> Column:
    keys: Column = rows[:, 0].astype(np.int64) << 32 | rows[:, 1]
    return keys
