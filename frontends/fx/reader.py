"""Reading a `GraphModule` or an `ExportedProgram` as a graph. Each node is an op with one result, named as it is."""

from collections import Counter
from itertools import count

import torch
from torch._ops import HigherOrderOperator
from torch.export import ExportedProgram
from torch.fx import GraphModule, Node

from irlog.errors import InputError
from irlog.frontends.fx import exported
from irlog.frontends.fx.archive import Archive
from irlog.frontends.fx.bodies import Body, Program
from irlog.frontends.fx.calls import describe, example
from irlog.frontends.fx.writer import FxOrigin
from irlog.graph.attributes import NAMED_OUTSIDE, ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph


def graph_of(program: Program, archive: Archive | None = None, *, shares_state: bool = False) -> Graph:
    top = Body(program.graph_module if isinstance(program, ExportedProgram) else program)
    if not isinstance(top.module, GraphModule):
        raise InputError(f"this {type(program).__name__} is not torch.fx's")
    reader = _Reader(program)
    with reader.builder.function("main", top.names(top.inputs), top.names(top.returned)):
        reader.builder.block("main", attrs={"exported": isinstance(program, ExportedProgram)})
        reader.add(top)
    return reader.builder.build(
        reader.types, types_are_hints=True, origin=FxOrigin(program, top, archive, shares_state)
    )


class _Reader:
    def __init__(self, program: Program) -> None:
        self.builder = Builder("fx")
        self._ids = count()
        self._attrs: dict[str, dict[str, object]] = {}
        self._bodies: list[Body] = []
        self._pinned = exported.pinned_names(program) if isinstance(program, ExportedProgram) else set()
        self._preserved = exported.preserved_modules(program) if isinstance(program, ExportedProgram) else set()

    def add(self, body: Body) -> None:
        self._bodies.append(body)
        body.regions = _regions(body)
        for node in body.module.graph.nodes:
            if node.op in ("placeholder", "output") or node in body.regions:
                continue
            name = body.prefix + node.name
            try:
                call = describe(node, body.module, body.regions)
            except AttributeError as error:
                raise InputError(f"the node {name} refers to something that is missing: {error}") from None
            if name in self._pinned:
                call.attrs.update(NAMED_OUTSIDE)
            if self._preserved:  # `torch.export.unflatten` lets no new value pass into or out of these modules.
                stack = node.meta.get("nn_module_stack", {})
                call.attrs["fx.inside"] = [key for key, (path, _) in stack.items() if path in self._preserved]
            body.ops[next(self._ids)] = node
            text = repr(call.attrs)  # Ops that share their attributes are lowered faster. Text hides a NaN's bits.
            attrs = call.attrs if "nan" in text else self._attrs.setdefault(text, call.attrs)
            self.builder.op(name, call.kind, body.names(call.operands), [name], attrs, call.effect)
            for region in filter(None, map(body.regions.get, node.all_input_nodes)):
                with self.builder.region():
                    arguments, yields = region.names(region.inputs), region.names(region.returned)
                    attrs = {"returns": _layout(region)}
                    self.builder.block(region.prefix[:-1], arguments=arguments, yields=yields, attrs=attrs)
                    self.add(region)

    def types(self) -> dict[str, ValueType]:
        nodes = ((body.prefix + node.name, node) for body in self._bodies for node in body.module.graph.nodes)
        return {name: found for name, node in nodes if (found := _type(example(node)))}


def _regions(body: Body) -> dict[Node, Body]:
    """The subgraphs that just one higher-order op uses. One that is shared stays a value, and is not looked into."""
    graph = body.module.graph
    fetches = graph.find_nodes(op="get_attr")
    uses = Counter(node.target.split(".")[0] for node in (*fetches, *graph.find_nodes(op="call_module")))
    regions = {}
    for node in fetches:
        held = len(node.users) == 1 and isinstance(next(iter(node.users)).target, HigherOrderOperator)
        if held and uses[node.target] == 1 and isinstance(module := getattr(body.module, node.target), GraphModule):
            regions[node] = Body(module, f"{body.prefix}{node.target}/")
    return regions


def _layout(region: Body) -> str:
    """What a region returns besides nodes, and how it is nested."""
    return repr(torch.fx.map_arg(region.module.graph.output_node().args, lambda _: "node"))


def _type(value: object) -> ValueType | None:
    if isinstance(value, torch.Tensor):
        shape = None if value.is_nested else tuple(size if type(size) is int else str(size) for size in value.shape)
        return ValueType(str(value.dtype).removeprefix("torch."), shape)
    return None if value is None else ValueType("tuple" if isinstance(value, list | tuple) else type(value).__name__)
