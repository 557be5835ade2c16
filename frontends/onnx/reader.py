"""Reading an ONNX model into a graph."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from google.protobuf.message import DecodeError

from irlog.errors import InputError
from irlog.frontends.onnx.attributes import Attributes
from irlog.frontends.onnx.external import ExternalData, mapped
from irlog.frontends.onnx.proto import pb
from irlog.frontends.onnx.scopes import GRAPH_TYPES, Node, Scope, initializer_name
from irlog.frontends.onnx.value_types import tensor_type, value_type
from irlog.frontends.onnx.writer import OnnxOrigin
from irlog.graph.attributes import NAMED_OUTSIDE, ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph
from irlog.graph.names import UniqueNames

INITIALIZER = "Initializer"
_STANDARD = ("", "ai.onnx")


def read(path: Path) -> Graph:
    try:
        model = pb.ModelProto.FromString(mapped(path))  # type: ignore[arg-type]
    except DecodeError:
        raise InputError("not an ONNX model, or a truncated or corrupt one") from None
    return _Reader(model, ExternalData(path)).graph()


def adopt(model: pb.ModelProto) -> Graph:
    copy = pb.ModelProto()
    copy.CopyFrom(model)
    return _Reader(copy, ExternalData(None)).graph()


class _Reader:
    def __init__(self, model: pb.ModelProto, external: ExternalData) -> None:
        if not model.HasField("graph") or (model.ir_version >= 3 and not model.opset_import):
            missing = "opset" if model.HasField("graph") else "graph"
            raise InputError(f"not an ONNX model, or a truncated one: it has no {missing}")
        self._model, self._external, self._attributes = model, external, Attributes(external)
        self._builder = Builder("onnx")
        self._tops = [Scope(model.graph), *map(Scope, model.functions)]
        self._scopes = [scope for top in self._tops for scope in top.walk()]
        texts = [name for scope in self._scopes for name in scope.defines]
        texts += [
            text for scope in self._scopes for node in scope.nodes for text in (node.proto.name, node.proto.op_type)
        ]
        if bytes in map(type, texts):  # This is how protobuf gives a string that it cannot decode.
            raise InputError("a name in the model is not UTF-8 text, so the model may be corrupt")
        self._function_names = [
            "main",
            *(_qualified(each.domain, each.name, each.overload) for each in model.functions),
        ]
        self._local_functions = set(self._function_names[1:])
        self._value_names = UniqueNames(name for scope in self._scopes for name in scope.defines)
        self._op_names = UniqueNames(node.proto.name for scope in self._scopes for node in scope.nodes)
        self._block_names = UniqueNames(())
        self._ops = count()
        self._pinned = _named_in_metadata(model, self._scopes)
        self._pin_all = False
        for message in (
            *model.training_info,
            *(each for function in model.functions for each in function.attribute_proto),
        ):
            self._attributes.check_data(message)

    def graph(self) -> Graph:
        for name, scope in zip(self._function_names, self._tops):
            # A graph that a function is given as an attribute can read any of the function's values.
            self._pin_all = scope is not self._tops[0] and _takes_graphs(scope)
            visible = self._open(scope, name, {"": None})
            outputs = _resolve(scope.outputs, visible, f"the outputs of {name} include")
            with self._builder.function(name, [scope.values[each] for each in scope.inputs], outputs):
                self._builder.block(self._block_names.claim(name, name))
                self._add_contents(scope, name, visible)
        graph = self._builder.build(partial(_types, self._scopes), types_are_hints=True)
        return replace(graph, origin=OnnxOrigin(self._model, self._tops, self._external, graph))

    def _open(self, scope: Scope, place: str, outer: Mapping[str, str | None]) -> dict[str, str | None]:
        """Name the scope's values. Returns all the names that it can see."""
        scope.values = {name: self._value_names.claim(name, place) for name in scope.defines}
        return {name: outer[name] for name in scope.captures if name in outer} | scope.values | {"": None}

    def _add_contents(self, scope: Scope, place: str, visible: dict[str, str | None]) -> None:
        inputs = set(scope.inputs)
        for initializer in scope.initializers:
            name = initializer_name(initializer)
            if isinstance(initializer, pb.TensorProto):
                attrs: dict[str, object] = {"value": self._attributes.tensor(initializer)}
            else:
                self._attributes.check_data(initializer)
                attrs = {"sparse_value": initializer.SerializeToString()}
            if name not in inputs:
                self._pin(attrs, [name])
                scope.initializer_ops[name] = next(self._ops)
                op = self._op_names.claim_spare(name, place)
                self._builder.op(op, INITIALIZER, (), [scope.values[name]], attrs, counted=False)
        for node in scope.nodes:
            self._add_node(node, place, visible)

    def _add_node(self, node: Node, place: str, visible: dict[str, str | None]) -> None:
        proto = node.proto
        kind, callee = proto.op_type, None
        if self._local_functions or proto.domain or proto.overload or kind == INITIALIZER or "::" in kind:
            kind, callee = self._kind(node)
        if given := proto.name:
            name = self._op_names.claim(given, place)
        else:
            name = self._op_names.claim_spare(f"{place}/{proto.op_type}_{node.index}", place)
        attrs: dict[str, object] = dict(Counter(name for name, _ in node.regions)) if node.regions else {}
        for attribute in node.attributes:
            if not node.regions or attribute.name not in attrs:
                attrs[attribute.name] = self._attributes.value(attribute)
            if attribute.ref_attr_name:
                attrs["refers_to_attribute"] = True
        if self._pin_all or self._pinned:
            self._pin(attrs, node.outputs)
        try:
            operands = [visible[each] for each in node.inputs]
        except KeyError as error:
            raise InputError(f"the node {name!r} reads {error.args[0]!r}, which nothing defines") from None
        node.op = next(self._ops)
        self._builder.op(name, kind, operands, [visible[each] for each in node.outputs], attrs, callee=callee)
        for attribute_name, region in node.regions:
            block = self._block_names.claim(f"{name}/{attribute_name}", place)
            inside = self._open(region, block, visible)
            with self._builder.region():
                yields = _resolve(region.outputs, inside, f"the outputs of {block} include")
                self._builder.block(block, arguments=[region.values[each] for each in region.inputs], yields=yields)
                self._add_contents(region, block, inside)

    def _pin(self, attrs: dict[str, object], defined: list[str]) -> None:
        if self._pin_all or not self._pinned.isdisjoint(defined):
            attrs.update(NAMED_OUTSIDE)

    def _kind(self, node: Node) -> tuple[str, str | None]:
        """The node's kind, and the local function that it surely runs."""
        proto = node.proto
        qualified = _qualified(proto.domain, proto.op_type, proto.overload)
        standard = proto.domain in _STANDARD
        if qualified not in self._local_functions:
            plain = standard and not proto.overload and proto.op_type != INITIALIZER and "::" not in proto.op_type
            return proto.op_type if plain else qualified, None
        if standard or proto.domain.startswith("ai.onnx.") or node.regions:
            # A runtime may run either the function or its own op, or the given graph.
            return f"{qualified}()", None
        return qualified, qualified


def _qualified(domain: str, name: str, overload: str) -> str:
    return f"{'' if domain in _STANDARD else domain}::{name}" + (f":{overload}" if overload else "")


def _resolve(names: list[str], visible: Mapping[str, str | None], complaint: str) -> list[str]:
    for name in names:
        if not visible.get(name):
            raise InputError(f"{complaint} {name!r}, which nothing defines")
    return [str(visible[name]) for name in names]


def _takes_graphs(function: Scope) -> bool:
    return any(
        attribute.ref_attr_name and attribute.type in GRAPH_TYPES
        for scope in function.walk()
        for node in scope.nodes
        for attribute in node.attributes
    )


def _named_in_metadata(model: pb.ModelProto, scopes: list[Scope]) -> set[str]:
    """The values that parts of the model refer to by name, outside any node's inputs."""
    names: set[str] = set()
    for training in model.training_info:
        names |= Scope(training.algorithm).captures
        for binding in *training.initialization_binding, *training.update_binding:
            names |= {binding.key, binding.value}
    for scope in scopes:
        for annotation in scope.body.quantization_annotation if isinstance(scope.body, pb.GraphProto) else ():
            names |= {
                annotation.tensor_name,
                *(entry.value for entry in annotation.quant_parameter_tensor_names),
            }
        for node in scope.nodes if model.configuration else ():
            if node.proto.device_configurations:
                names.update(node.inputs, node.outputs)
    return names - {""}


def _types(scopes: list[Scope]) -> dict[str, ValueType]:
    types = {}
    for scope in scopes:
        body = scope.body
        for tensor in scope.initializers:
            if isinstance(tensor, pb.TensorProto):
                types[scope.values[tensor.name]] = tensor_type(tensor)
        for info in (
            [*body.value_info, *body.output, *body.input] if isinstance(body, pb.GraphProto) else body.value_info
        ):
            if info.name in scope.values and (type := value_type(info.type)):
                types[scope.values[info.name]] = type
    return types
