"""Carrying a graph's edits over to a copy of the message that it was read from."""

from collections.abc import Sequence

import numpy as np

from irlog.errors import OutputError, UsageError
from irlog.frontends.tensorflow.attributes import CLUSTER, COLOCATION, NamedAttr
from irlog.frontends.tensorflow.bodies import ARGUMENT, FunctionBody, Source
from irlog.frontends.tensorflow.colocation import repaired
from irlog.frontends.tensorflow.proto import Proto
from irlog.frontends.tensorflow.reader import Unit, graph_defs
from irlog.graph.columns import Column, Lists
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
        graph, body, alive = self._graph, unit.body, self._alive
        nodes = holder.node_def if isinstance(body, FunctionBody) else holder.node
        ops = {node: op for op, node in enumerate(unit.order, unit.first_op) if alive[op]}
        sources = {
            value: (node, index) for node, names in enumerate(unit.values[:-1]) for index, value in enumerate(names)
        }
        sources |= {value: (ARGUMENT, index) for index, value in enumerate(unit.values[ARGUMENT])}
        names = {node: body.names[node] for node in ops}
        traded = [node for node, op in ops.items() if op in self._traded]
        moved = {
            self._values[value]: (node, index)
            for node in traded
            for index, value in enumerate(graph.results[ops[node]])
        }
        if not isinstance(body, FunctionBody):
            names |= {node: self._new_name(unit, node, ops[node], sources) for node in traded}
        sources |= moved

        def spelled(value: int) -> str:
            if (source := sources.get(self._values[value])) is None:
                raise OutputError(f"no node can read {self._values[value]!r}: it is not a tensor")
            return body.arguments[source[1]] if source[0] == ARGUMENT else body.spelled(names[source[0]], source)

        protos = nodes[:]
        for node, op in ops.items():
            if traded or op in self._changed:
                waits = [f"^{names[unit.order[earlier - unit.first_op]]}" for earlier in graph.after[op]]
                protos[node].name = names[node]
                protos[node].input[:] = [*map(spelled, graph.operands[op]), *waits]
        for node, entries in repaired(body, names).items():
            encoded = [entry.encode(errors="surrogateescape") for entry in entries]
            _set_attribute(protos[node], COLOCATION, {"list": {"s": encoded}}, COLOCATION in body.attrs[node])
        if graph.clusters:
            for node, op in ops.items():
                name = graph.clusters.name_of(op)
                value = None if name is None else {"s": name.encode()}
                _set_attribute(protos[node], CLUSTER, value, CLUSTER in body.attrs[node])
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

    def _new_name(self, unit: Unit, node: int, op: int, sources: dict[str, Source]) -> str:
        """A tensor is named after its node, so the node takes the name of the one that it stands in for."""
        value, *others = (self._values[each] for each in self._graph.results[op])
        former = sources.get(value, (node,))[0]
        if (
            others
            or former == node
            or unit.body.counts[former] != 1
            or "dont_touch" in self._first.outline.op_attrs.get(op, ())
        ):
            raise OutputError(f"the node {unit.body.names[node]!r} cannot take over the name of an output")
        return unit.body.names[former]


def _pairs(lists: Lists) -> Column:
    pairs: Column = lists.owners.astype(np.int64) << 32 | lists.items
    return pairs


def _set_attribute(node: Proto, name: str, value: object, present: bool) -> None:
    if present:
        node.attr[:] = [entry for entry in node.attr if NamedAttr.FromString(entry).key != name]
    if value is not None:
        node.attr.append(NamedAttr(key=name, value=value).SerializeToString())
