"""Carrying a graph's edits over to a copy of the message that it was read from."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from irlog.errors import OutputError, UsageError
from irlog.frontends.tensorflow.attributes import CLUSTER, COLOCATION, NamedAttr
from irlog.frontends.tensorflow.bodies import FunctionBody
from irlog.frontends.tensorflow.colocation import repaired
from irlog.frontends.tensorflow.proto import Proto
from irlog.frontends.tensorflow.reader import Unit, graph_defs
from irlog.graph.attributes import Attributes
from irlog.graph.columns import NONE, Column, Lists
from irlog.graph.model import Graph


def edited(proto: Proto, units: Sequence[Unit], first: Graph, graph: Graph) -> Proto:
    copy = type(proto)()
    copy.CopyFrom(proto)
    editor, holders = _Editor(first, graph), graph_defs(copy)
    for unit in units:
        number, function = unit.place
        editor.edit(unit, holders[number] if function is None else holders[number].library.function[function])
    return copy


class _Editor:
    def __init__(self, first: Graph, graph: Graph) -> None:
        self._first, self._graph = first, graph
        self._values = graph.outline.names["value"]
        self._alive = graph.alive.tolist()
        reordered = np.setxor1d(_pairs(first.after), _pairs(graph.after)) >> 32
        self._changed = {*graph.operands.differ(first.operands), *reordered.tolist()}
        self._traded = {op for op in graph.results.differ(first.results) if self._alive[op]}
        """The ops that have taken over the name of an output, or given it up."""

    def edit(self, unit: Unit, holder: Proto) -> None:
        graph, body = self._graph, unit.body
        nodes = holder.node_def if isinstance(body, FunctionBody) else holder.node
        protos = nodes[:]
        ops = {node: op for op, node in enumerate(unit.order, unit.first_op) if self._alive[op]}
        traded = [node for node, op in ops.items() if op in self._traded]
        names = {node: body.names[node] for node in ops}
        if not isinstance(body, FunctionBody):
            names |= {node: self._new_name(unit, node, ops[node]) for node in traded}
        spelled = partial(self._spelled, unit, names)

        for node, op in ops.items():
            if traded or op in self._changed:
                waits = [f"^{names[unit.order[earlier - unit.first_op]]}" for earlier in graph.after[op]]
                protos[node].name = names[node]
                protos[node].input[:] = [*map(spelled, graph.operands[op]), *waits]
        for node, entries in repaired(body, unit.links, names).items():
            encoded = [entry.encode(errors="surrogateescape") for entry in entries]
            _set_attribute(protos[node], body.attrs[node], COLOCATION, {"list": {"s": encoded}} if encoded else None)
        if graph.clusters:
            for node, op in ops.items():
                name = graph.clusters.name_of(op)
                _set_attribute(protos[node], body.attrs[node], CLUSTER, {"s": name.encode()} if name else None)
        if isinstance(body, FunctionBody):
            outcasts = graph.outline.outcasts[unit.function]
            if outcasts != self._first.outline.outcasts[unit.function]:
                raise UsageError(f"a value{body.where} cannot be an output of the graph")
            if traded:
                holder.ret.update(zip(body.returns, map(spelled, outcasts)))
        if len(ops) < len(protos):
            gone = iter([node not in ops for node in range(len(protos))])
            nodes.sort(key=lambda _: next(gone))  # Sorting moves messages without copying them.
            del nodes[len(ops) :]

    def _spelled(self, unit: Unit, names: Mapping[int, str], value: int) -> str:
        op = int(self._graph.producer[value])
        if op == NONE:
            return unit.incasts[self._values[value]]
        node = unit.order[op - unit.first_op]
        if self._values[value].startswith("^"):
            raise OutputError(f"no node can read {self._values[value]!r}: it is not a tensor")
        return unit.body.spelled(names[node], (node, self._graph.results[op].index(value)))

    def _new_name(self, unit: Unit, node: int, op: int) -> str:
        """A tensor is named after its node, so the node takes the name of the one that it stands in for."""
        first = self._first
        former = int(first.producer[self._graph.results[op][0]])
        plain = all(
            first.results.lengths[each] == 1
            and not self._values[first.results[each][0]].startswith("^")
            and not unit.body.kinds[unit.order[each - unit.first_op]].startswith("Placeholder")
            for each in (op, former)
        )
        if not plain or "dont_touch" in first.outline.op_attrs.get(op, ()):
            raise OutputError(f"the node {unit.body.names[node]!r} cannot take over the name of an output")
        return unit.body.names[unit.order[former - unit.first_op]]


def _pairs(lists: Lists) -> Column:
    pairs: Column = lists.owners.astype(np.int64) << 32 | lists.items
    return pairs


def _set_attribute(node: Proto, attrs: Attributes, name: str, value: object) -> None:
    if name in attrs:
        node.attr[:] = [entry for entry in node.attr if NamedAttr.FromString(entry).key != name]
    if value is not None:
        node.attr.append(NamedAttr(key=name, value=value).SerializeToString())
