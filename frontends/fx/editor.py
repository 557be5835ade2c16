"""Building the fx graph that an edited graph stands for."""

import copy
import operator
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import torch
from torch import fx

from irlog.errors import OutputError
from irlog.frontends.fx.bodies import Body
from irlog.frontends.fx.calls import example
from irlog.frontends.fx.clusters import call_cluster, units
from irlog.frontends.fx.copies import Copier, install
from irlog.graph.model import Graph


class Editor:
    def __init__(self, graph: Graph, copier: Copier, exported: bool) -> None:
        self._graph, self._copier, self._exported = graph, copier, exported
        names, operands = graph.outline.names["value"], graph.operands
        read = [names[value] for value in operands.items.tolist()]
        spans = zip(operands.starts.tolist(), operands.lengths.tolist())
        self._operands = [read[start : start + length] for start, length in spans]
        # Not always the op's own name, since that of an output moves to the op that now produces it.
        self._results = [names[value] for value in graph.results.items.tolist()]

    def build(self, body: Body, chosen: Sequence[str] | None = None) -> tuple[fx.GraphModule, fx.Graph]:
        """A module that holds the state, and the graph to give it. `chosen` names other values to return."""
        ops = [op for op in body.ops if self._graph.alive[op]]
        regions = {}
        for fetch in (each for op in ops for each in body.ops[op].all_input_nodes if each in body.regions):
            module, graph = self.build(body.regions[fetch])
            install(graph, module)
            regions[str(fetch.target)] = module
        shell = self._copier.shell(body.module)
        for name, module in regions.items():
            setattr(shell, name, module)

        source = body.module.graph
        graph = fx.Graph(tracer_cls=source._tracer_cls, tracer_extras=source._tracer_extras)
        graph.set_codegen(copy.copy(source._codegen))
        values = {body.prefix + node.name: _copied(graph, node, node.name, node.args) for node in body.inputs}
        returned = body.names(body.returned) if chosen is None else list(chosen)
        self._fill(graph, shell, body, ops, values, returned)
        if chosen is not None:
            _return_tuple(graph, [_defined(values, name) for name in chosen])
        for output in source.find_nodes(op="output") if chosen is None else ():
            arguments = fx.map_arg(output.args, lambda node: _defined(values, body.prefix + node.name))
            _copied(graph, output, output.name, arguments)
        return shell, graph

    def _fill(
        self,
        graph: fx.Graph,
        shell: fx.GraphModule,
        body: Body,
        ops: list[int],
        values: dict[str, fx.Node],
        returned: list[str],
    ) -> None:
        groups = list(units(self._graph, body, ops))
        reads = [dict.fromkeys(name for op in members for name in self._operands[op]) for members, _ in groups]
        defined = [dict.fromkeys(self._results[op] for op in members) for members, _ in groups]
        inputs = [[name for name in read if name not in own] for read, own in zip(reads, defined)]
        crossing = set(returned).union(*inputs)
        taken = {node.name for node in body.module.graph.nodes}
        spare = (name for name in map("cluster_{}".format, count()) if name not in taken and not hasattr(shell, name))
        for (members, is_cluster), needs, own in zip(groups, inputs, defined):
            if not is_cluster:
                self._add(graph, body, members, values)
                continue
            inner = fx.Graph()
            arguments = [_defined(values, name) for name in needs]
            local = {name: _placeholder(inner, node) for name, node in zip(needs, arguments)}
            self._add(inner, body, members, local)
            outputs = {name: local[name] for name in own if name in crossing}
            _return_tuple(inner, outputs.values())
            call = call_cluster(graph, shell, next(spare), inner, arguments, self._exported)
            for index, (name, node) in enumerate(outputs.items()):
                values[name] = _named(graph, "call_function", operator.getitem, (call, index), {}, node.name)
                values[name].meta = {key: item for key, item in node.meta.items() if key != "unbacked_bindings"}

    def _add(self, graph: fx.Graph, body: Body, ops: Iterable[int], values: dict[str, fx.Node]) -> None:
        for op in ops:
            operands, node, name = iter(self._operands[op]), body.ops[op], self._results[op]

            def argument(old: fx.Node) -> fx.Node:
                return _copied(graph, old, old.name) if old in body.regions else _defined(values, next(operands))  # noqa: B023

            arguments, keywords = fx.map_arg((node.args, node.kwargs), argument)
            values[name] = _copied(graph, node, name.removeprefix(body.prefix), arguments, keywords)


def _defined(values: dict[str, fx.Node], name: str) -> fx.Node:
    if name not in values:
        raise OutputError(f"the edits make a subgraph use {name}, which is defined outside it")
    return values[name]


def _named(graph: fx.Graph, op: str, target: Any, arguments: Any, keywords: Any, name: str) -> fx.Node:
    node = graph.create_node(op, target, name=name)
    node._update_args_kwargs(arguments, keywords or {})  # `create_node` would first search them, slowly.
    if node.name != name:  # A signature may use a name that fx would not pick.
        node.name = name
    return node


def _copied(graph: fx.Graph, source: fx.Node, name: str, arguments: Any = (), keywords: Any = None) -> fx.Node:
    node = _named(graph, source.op, source.target, arguments, keywords, name)
    node.meta.update(source.meta)
    if source.type is not None:
        node.type = source.type
    if "_dynamo_source" in vars(source):  # The backends that come next want it.
        vars(node)["_dynamo_source"] = vars(source)["_dynamo_source"]
    return node


def _placeholder(graph: fx.Graph, outer: fx.Node) -> fx.Node:
    node = _named(graph, "placeholder", outer.name, (), {}, outer.name)
    node.meta = {key: outer.meta[key] for key in ("val", "example_value", "tensor_meta") if key in outer.meta}
    return node


def _return_tuple(graph: fx.Graph, nodes: Iterable[fx.Node]) -> None:
    nodes = tuple(nodes)
    graph.output(nodes).meta["val"] = tuple(map(example, nodes))
    if info := getattr(graph._codegen, "pytree_info", None):
        layout = torch.utils._pytree.tree_structure(tuple(range(len(nodes))))
        graph._codegen.pytree_info = info._replace(out_spec=layout)  # type: ignore[attr-defined]
