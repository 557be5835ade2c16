"""Building a graph from GraphDefs and their function libraries."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from google.protobuf.message import DecodeError

from irlog.errors import InputError
from irlog.frontends.tensorflow import references
from irlog.frontends.tensorflow.attributes import AttributeReader, Tensor
from irlog.frontends.tensorflow.bodies import Body, FunctionBody, is_plain
from irlog.frontends.tensorflow.colocation import Link, links_of, placing_nodes
from irlog.frontends.tensorflow.ordering import running_order
from irlog.frontends.tensorflow.ports import OUTPUTS
from irlog.frontends.tensorflow.proto import Proto
from irlog.graph.attributes import NAMED_OUTSIDE, Attributes, ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph
from irlog.graph.names import UniqueNames

_CALLS = ("PartitionedCall", "StatefulPartitionedCall")
_PLACEHOLDERS = ("Placeholder", "PlaceholderV2")


@dataclass(frozen=True)
class Unit:
    """A body, and where it went in the graph."""

    body: Body
    place: tuple[int, int | None]
    """Which GraphDef it is in, and which of the library's functions it is."""
    function: int
    first_op: int
    order: Sequence[int]
    """The node of each op."""
    values: list[list[str]]
    """The names of each node's outputs, and last those of the arguments."""
    incasts: dict[str, str]
    """How an input refers to each."""
    links: list[Link]


def graph_defs(proto: Proto) -> list[Proto]:
    return [each.graph_def for each in proto.meta_graphs] if proto.DESCRIPTOR.name == "SavedModel" else [proto]


def build(proto: Proto) -> tuple[Graph, list[Unit]]:
    """Reads a GraphDef or a SavedModel."""
    reader = _Reader()
    try:
        for number, graph_def in enumerate(graph_defs(proto)):
            reader.add(number, graph_def, None if graph_def is proto else proto.meta_graphs[number])
    except DecodeError:
        raise InputError("the attribute of a node is corrupt") from None
    return reader.builder.build(partial(_types, reader.units), types_are_hints=True), reader.units


class _Reader:
    def __init__(self) -> None:
        self.builder = Builder("tensorflow")
        self.units: list[Unit] = []
        self._attributes = AttributeReader()
        self._op_names, self._function_names = UniqueNames(()), UniqueNames(())
        self._functions = self._ops = 0

    def add(self, number: int, graph_def: Proto, meta_graph: Proto | None) -> None:
        place = f"graph{number}"
        main = self._function_names.claim("main", place)
        library = {index: each for index, each in enumerate(graph_def.library.function) if is_plain(each)}
        names = {index: self._function_names.claim(each.signature.name, place) for index, each in library.items()}
        callees = {library[index].signature.name: name for index, name in names.items()}
        outputs = {
            each.signature.name: [output.name for output in each.signature.output_arg] for each in library.values()
        } | OUTPUTS

        body = Body(graph_def.node[:], outputs, self._attributes)
        if not number:
            self._op_names = UniqueNames(body.names)
        fetched = (
            [body.index[name] for name in references.fetched(meta_graph) if name in body.index] if meta_graph else []
        )
        pinned = references.mentioned(meta_graph) if meta_graph else ()
        returned = self._add_body(body, (number, None), main, callees, pinned, fetched or _unread(body))
        if fetched:  # These stay outcasts whatever `--outputs` makes those of the graph.
            with self.builder.function(self._function_names.claim_spare("signatures", place), outcasts=returned):
                self._functions += 1

        captured = references.captured(meta_graph) if meta_graph else {}
        for index, function in library.items():
            body = FunctionBody(function, outputs, self._attributes)
            pinned = {*captured.get(function.signature.name, ()), *function.control_ret.values()}
            self._add_body(body, (number, index), names[index], callees, pinned, ())

    def _add_body(
        self,
        body: Body,
        place: tuple[int, int | None],
        function: str,
        callees: Mapping[str, str],
        pinned: Collection[str],
        fetched: Sequence[int],
    ) -> list[str]:
        """Returns the outcasts."""
        ops, arguments = body.names, []
        if self.units:
            ops = [self._op_names.claim_spare(f"{function}/{name}", function) for name in ops]
            arguments = [self._op_names.claim_spare(f"{function}/{name}", function) for name in body.arguments]
        values = [
            [f"{op}:0"] if count == 1 else [f"{op}:{index}" for index in range(count)]
            for op, count in zip(ops, body.counts)
        ]
        # A node that computes nothing has the result `^node`, so that it can be an output. A placeholder is one:
        # its value is an incast.
        fed = [node for node, kind in enumerate(body.kinds) if kind in _PLACEHOLDERS and node not in body.waits]
        results = [outputs or [f"^{op}"] for op, outputs in zip(ops, values)]
        for node in fed:
            results[node] = [f"^{ops[node]}"]
        values.append(arguments)
        incasts = dict(zip(arguments, body.arguments)) | {
            values[node][0]: body.spelled(body.names[node], (node, 0)) for node in fed
        }

        outcasts = [value for node in dict.fromkeys(fetched) for value in values[node] or results[node]]
        if isinstance(body, FunctionBody):
            outcasts = [values[node][index] for node, index in body.returns.values()]
        links = links_of(body)
        held: dict[int, Attributes] = {node: {"dont_touch": True} for node in placing_nodes(body, links)}
        held |= {body.index[name]: NAMED_OUTSIDE for name in pinned if name in body.index}
        order, add = running_order(body), self.builder.op
        with self.builder.function(function, [*incasts], outcasts):
            for node in order:
                kind, attrs = body.kinds[node], body.attrs[node]
                add(
                    ops[node],
                    kind,
                    [values[source][index] for source, index in body.reads[node]],
                    results[node],
                    {**attrs, **held[node]} if node in held else attrs,
                    after=[ops[earlier] for earlier in body.waits[node]] if node in body.waits else (),
                    callee=callees.get(_function_name(attrs.get("f")) if kind in _CALLS else kind),
                )
        self.units.append(Unit(body, place, self._functions, self._ops, order, values, incasts, links))
        self._functions += 1
        self._ops += len(ops)
        return outcasts


def _function_name(attribute: object) -> str:
    return str(attribute[0] if isinstance(attribute, tuple) and attribute else attribute)


def _unread(body: Body) -> list[int]:
    read = {source for sources in body.reads for source, _ in sources}.union(*body.waits.values())
    return [node for node in range(len(body.names)) if node not in read]


def _types(units: list[Unit]) -> dict[str, ValueType]:
    """Those of constants and placeholders. The rest would take TensorFlow's shape inference."""
    types = {}
    for unit in units:
        for kind, attrs, values in zip(unit.body.kinds, unit.body.attrs, unit.values):
            if kind == "Const" and isinstance(tensor := attrs.get("value"), Tensor):
                types[values[0]] = tensor.type
            elif kind in _PLACEHOLDERS:
                shape = attrs.get("shape")
                sizes = tuple(None if size == -1 else size for size in shape) if isinstance(shape, tuple) else None
                types[values[0]] = ValueType(str(attrs.get("dtype")), sizes)
    return types
