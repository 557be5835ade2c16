"""A model's graphs and function bodies as a tree of scopes, with their nodes in an order that can run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from irlog.errors import InputError
from irlog.frontends.onnx.proto import pb

Body: TypeAlias = "pb.GraphProto | pb.FunctionProto"
GRAPH_TYPES = (pb.AttributeProto.GRAPH, pb.AttributeProto.GRAPHS, pb.AttributeProto.UNDEFINED)


@dataclass(slots=True)
class Node:
    proto: pb.NodeProto
    index: int
    inputs: list[str]
    outputs: list[str]
    attributes: list[pb.AttributeProto]
    regions: Sequence[tuple[str, Scope]] = ()
    op: int = field(init=False)
    """Its id in the graph, once it has been added to one."""

    @property
    def needs(self) -> list[str]:
        if not self.regions:
            return self.inputs
        return self.inputs + [name for _, region in self.regions for name in region.captures]


class Scope:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.initializers: list[pb.TensorProto | pb.SparseTensorProto] = []
        if isinstance(body, pb.GraphProto):
            self.inputs, self.outputs = (
                [each.name for each in body.input],
                [each.name for each in body.output],
            )
            self.initializers = [*body.initializer, *body.sparse_initializer]
        else:
            self.inputs, self.outputs = list(body.input), list(body.output)
        self.nodes = [_node(proto, index) for index, proto in enumerate(body.node)]
        inputs = set(self.inputs)
        given = self.inputs + [name for name in map(initializer_name, self.initializers) if name not in inputs]
        self.defines = given + [name for node in self.nodes for name in node.outputs if name]
        local = set(self.defines)
        if len(local) < len(self.defines):
            raise InputError(f"the value {Counter(self.defines).most_common(1)[0][0]!r} is defined more than once")

        known = {"", *given}
        ahead: set[str] = set()
        for node in self.nodes:
            if not known.issuperset(node.needs):
                ahead.update(name for name in node.needs if name not in known)
            known.update(node.outputs)
        self.captures = ahead.union(self.outputs) - local
        """The names that it takes from the scopes around it."""
        self.reordered = not local.isdisjoint(ahead)
        if self.reordered:
            self.nodes = _sorted(self.nodes)

        self.values: dict[str, str] = {}
        """For each name that it defines, the one that is unique in the whole model."""
        self.initializer_ops: dict[str, int] = {}

    def walk(self) -> Iterator[Scope]:
        """This scope and all inside it, outer ones first."""
        yield self
        for node in self.nodes:
            for _, region in node.regions:
                yield from region.walk()


def initializer_name(initializer: pb.TensorProto | pb.SparseTensorProto) -> str:
    return initializer.name if isinstance(initializer, pb.TensorProto) else initializer.values.name


def subgraphs(attributes: Sequence[pb.AttributeProto]) -> list[tuple[str, pb.GraphProto]]:
    """By attribute name, whatever order they are stored in, and with the `then` branch first."""
    found = [
        (attribute.name, graph)
        for attribute in attributes
        if attribute.type in GRAPH_TYPES
        for graph in ([attribute.g] if attribute.HasField("g") else attribute.graphs)
    ]
    return sorted(found, key=lambda each: (each[0] != "then_branch", each[0])) if found else found


def _node(proto: pb.NodeProto, index: int) -> Node:
    attributes = proto.attribute[:]
    regions = [(name, Scope(graph)) for name, graph in subgraphs(attributes)] if attributes else ()
    return Node(proto, index, proto.input[:], proto.output[:], attributes, regions)


def _sorted(nodes: list[Node]) -> list[Node]:
    import rustworkx

    producers = {name: node.index for node in nodes for name in node.outputs if name}
    flow: rustworkx.PyDiGraph[Node, None] = rustworkx.PyDiGraph()
    flow.add_nodes_from(nodes)
    flow.add_edges_from_no_data(
        [(producers[name], node.index) for node in nodes for name in node.needs if name in producers]
    )
    ordered = rustworkx.lexicographical_topological_sort(flow, key=lambda node: f"{node.index:012}")
    if len(ordered) < len(nodes):
        cyclic = next(
            group
            for group in rustworkx.strongly_connected_components(flow)
            if len(group) > 1 or flow.has_edge(group[0], group[0])
        )
        raise InputError(f"the nodes form a cycle, through the value {nodes[cyclic[0]].outputs[0]!r}")
    return ordered
