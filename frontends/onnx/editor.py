"""Carrying a graph's edits over to the protobuf messages that it was read from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from irlog.frontends.onnx.outlining import Holder, Outliner
from irlog.frontends.onnx.proto import pb
from irlog.frontends.onnx.scopes import Body, Scope, initializer_name, subgraphs
from irlog.graph.model import Graph

Touch: TypeAlias = Callable[[pb.NodeProto, int], None]
"""Called with each node that stays, and its op."""


class Editor:
    def __init__(
        self, first: Graph, graph: Graph, tops: list[Scope], outliner: Outliner | None, touch: Touch | None
    ) -> None:
        self._outliner, self._touch = outliner, touch
        self._graph = graph
        self._alive = graph.alive.tolist()
        self._rewired, self._renamed = (
            set(graph.operands.differ(first.operands)),
            set(graph.results.differ(first.results)),
        )
        names = graph.outline.names["value"]
        changed = [
            now.items[present & (now.items != then.items)]
            for now, then, present in [
                (graph.operands, first.operands, graph.reads),
                (graph.results, first.results, graph.writes),
            ]
        ]
        self._changed = {names[value] for value in np.concatenate(changed).tolist()}
        """The values that are read or defined in a new place."""
        self._stale = {
            names[value]
            for value in np.flatnonzero((graph.producer != first.producer) | (graph.definitions == 0)).tolist()
        }
        self._names = [*names, ""]
        self._local = {unique: name for top in tops for scope in top.walk() for name, unique in scope.values.items()}

    def edit(self, body: Body, scope: Scope, outer: Mapping[str, Sequence[str]], holder: Holder) -> None:
        """`outer` gives, for each name, the values that it stands for in the enclosing scopes."""
        # A value of this scope must not hide, or redefine, one that an edit has brought into its reach.
        hiding = (
            [unique for name, unique in scope.values.items() if not self._changed.isdisjoint(outer.get(name, ()))]
            if outer
            else []
        )
        for unique in hiding:
            self._local[unique] = unique
        visible = {name: outer[name][-1] for name in scope.captures if name in outer} | scope.values
        renames = (
            {name: self._local[unique] for name, unique in visible.items() if self._local[unique] != name}
            if outer
            else {}
        )

        protos, inner = body.node[:], None
        for node in scope.nodes:
            if not self._alive[node.op]:
                continue
            proto = protos[node.index]
            if renames or node.op in self._rewired:
                proto.input[:] = self._spelled(self._graph.operands[node.op])
            if renames or node.op in self._renamed:
                proto.output[:] = self._spelled(self._graph.results[node.op])
            if self._touch:
                self._touch(proto, node.op)
            if node.regions:
                inner = inner or {
                    **outer,
                    **{name: (*outer.get(name, ()), unique) for name, unique in scope.values.items()},
                }
                for (_, subgraph), (_, region) in zip(subgraphs(proto.attribute), node.regions):
                    self.edit(subgraph, region, inner, holder)
        _keep(body.node, [node.index for node in scope.nodes if self._alive[node.op]])
        _keep(
            body.value_info,
            [index for index, info in enumerate(body.value_info) if visible.get(info.name) not in self._stale],
        )
        if isinstance(body, pb.GraphProto):
            self._edit_initializers(body, scope)
            for info in (*body.input, *body.output, *body.value_info) if renames else ():
                info.name = renames.get(info.name, info.name)
        if self._outliner:
            self._outliner.outline(body, [node.op for node in scope.nodes if self._alive[node.op]], holder)

    def _edit_initializers(self, body: pb.GraphProto, scope: Scope) -> None:
        fields: list[Sequence[pb.TensorProto | pb.SparseTensorProto]] = [body.initializer, body.sparse_initializer]
        for initializers in fields:
            kept = []
            for index, initializer in enumerate(initializers):
                name = initializer_name(initializer)
                op = scope.initializer_ops.get(name)
                if op is None or self._alive[op]:
                    kept.append(index)
                    spelled = (
                        self._spelled(self._graph.results[op])[0]
                        if op in self._renamed
                        else self._local[scope.values[name]]
                    )
                    if spelled != name:
                        (initializer if isinstance(initializer, pb.TensorProto) else initializer.values).name = spelled
            _keep(initializers, kept)

    def _spelled(self, values: list[int]) -> list[str]:
        return [self._local.get(self._names[value], "") for value in values]


def _keep(messages: Any, indexes: list[int]) -> None:
    """Leave just these messages of a repeated field, in this order. Sorting moves them without copying."""
    if indexes != list(range(len(messages))):
        ranks = np.full(len(messages), len(messages))
        ranks[indexes] = np.arange(len(indexes))
        rank = iter(ranks.tolist())
        messages.sort(key=lambda _: next(rank))
        del messages[len(indexes) :]
