"""What a drawing shows: the graph as it came in, marked with what became of each op."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from irlog.graph.columns import NONE
from irlog.graph.cycles import data_edges
from irlog.graph.model import Graph
from irlog.passes import PassResult
from irlog.report.naming import cell_text


@dataclass(slots=True)
class Node:
    name: str
    kind: str
    role: str
    """`op`, `input`, `output` or `block`."""
    fate: str = "kept"
    """`kept`, `deleted`, `merged` or `rewired`."""
    group: str | None = None
    """Its cluster, or its innermost loop."""
    facts: dict[str, str] = field(default_factory=dict)


@dataclass
class Picture:
    title: str
    nodes: list[Node]
    """The ops come first, by id."""
    edges: list[tuple[int, int, str]]
    """Of the kinds `data`, `order`, `holds` and `flow`."""
    passes: Sequence[PassResult]


def picture(passes: Sequence[PassResult], before: Graph, after: Graph) -> Picture:
    outline, loops = before.outline, _innermost_loops(passes)
    nodes = _ops(before, after, loops)
    producers, readers = (each.tolist() for each in data_edges(before, phis=True))
    edges = [(*edge, "data") for edge in dict.fromkeys(zip(producers, readers))]
    edges += [(*edge, "order") for edge in zip(before.after.items.tolist(), before.after.owners.tolist())]
    nested = np.flatnonzero(before.alive & (outline.op_owner != NONE))
    edges += [(*edge, "holds") for edge in zip(nested.tolist(), outline.op_owner[nested].tolist())]

    values = outline.names["value"]
    inputs = {value: len(nodes) + at for at, value in enumerate(dict.fromkeys(outline.incasts.items.tolist()))}
    nodes += [Node(values[value], "input", "input") for value in inputs]
    uses = zip(before.operands.items[before.reads].tolist(), before.operands.owners[before.reads].tolist())
    edges += [(inputs[value], op, "data") for value, op in dict.fromkeys(uses) if value in inputs]
    for value in dict.fromkeys(outline.outcasts.items.tolist()):
        if (source := inputs.get(value, int(before.producer[value]))) != NONE:
            edges.append((source, len(nodes), "data"))
        nodes.append(Node(values[value], "output", "output"))

    if len(outline.successors.items):
        first, flow = len(nodes), outline.successors
        sizes = outline.block_ops.lengths.tolist()
        nodes += [
            Node(name, f"{size} ops", "block", group=loops.get(name))
            for name, size in zip(outline.names["block"], sizes)
        ]
        edges += [
            (first + block, first + successor, "flow")
            for block, successor in zip(flow.owners.tolist(), flow.items.tolist())
        ]
        by_name = {node.name: node for node in nodes[first:]}
        for name, _, detail in (row for each in passes for row in each.tree or () if row[0] in by_name):
            facts = by_name[str(name)].facts
            facts["found"] = f"{facts['found']}, {detail}" if facts else str(detail)
    title = f"{', '.join(each.rules for each in passes)}: {before.op_count:,} ops → {after.op_count:,}"
    return Picture(title, nodes, edges, passes)


def _ops(before: Graph, after: Graph, loops: dict[str, str]) -> list[Node]:
    outline = before.outline
    names, blocks = outline.names["op"], outline.names["block"]
    # An operand that only took an output's name is not rewired.
    moved = (
        np.append(before.producer, NONE)[before.operands.items] != np.append(after.producer, NONE)[after.operands.items]
    )
    rewired = set(before.operands.owners[moved].tolist())
    nodes = []
    for op, (kind, block, into) in enumerate(
        zip(outline.op_kind.tolist(), outline.op_block.tolist(), after.merged_into.tolist())
    ):
        node = Node(names[op], outline.kinds[kind], "op", group=loops.get(blocks[block]))
        if not before.alive[op]:
            node.role = "absent"
        elif into != op:
            node.fate, node.facts["merged into"] = "merged", names[into]
        elif not after.alive[op] or op in rewired:
            node.fate = "rewired" if after.alive[op] else "deleted"
        if after.clusters and (cluster := after.clusters.name_of(op)) is not None:
            node.group = f"cluster {cluster}"
        if len(blocks) > 1:
            node.facts["block"] = blocks[block]
        node.facts |= {str(name): _short(content) for name, content in outline.op_attrs.get(op, {}).items()}
        nodes.append(node)
    return nodes


def _innermost_loops(passes: Sequence[PassResult]) -> dict[str, str]:
    bodies: dict[str, list[str]] = {}
    for row in (row for each in passes for row in each.relations.get("in_loop", ()) if len(row) == 2):
        bodies.setdefault(cell_text(row[1]), []).append(cell_text(row[0]))
    outer_first = sorted(bodies, key=lambda header: -len(bodies[header]))
    return {block: f"loop {header}" for header in outer_first for block in bodies[header]}


def _short(content: object) -> str:
    text = str(content)
    return text if len(text) <= 120 else f"{text[:120]}..."
