"""One node as an op: its kind, its operands, and what torch says about it. The dialect file draws the conclusions."""

import inspect
from collections.abc import Container, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from torch._ops import HigherOrderOperator, OpOverload, OpOverloadPacket
from torch.fx import GraphModule, Node
from torch.fx.node import _side_effectful_functions

from irlog.frontends.fx import schemas
from irlog.frontends.fx.arguments import Arguments

_MODULE_SETTINGS = ("inplace", "max_norm", "training")
_HOOKS = ("_forward_hooks", "_forward_pre_hooks", "_backward_hooks", "_backward_pre_hooks")


class Call(NamedTuple):
    kind: str
    operands: list[Node]
    attrs: dict[str, object]
    effect: str


def example(node: Node) -> Any:
    """What the tracer recorded of the node's value, or None."""
    return node.meta.get("val", node.meta.get("example_value"))


def describe(node: Node, owner: GraphModule, regions: Container[Node]) -> Call:
    target: Any = node.target
    schema, tags = None, set()
    positional: Sequence[str] = ()
    defaults: Mapping[str, object] = {}
    if node.op == "call_function":
        kind, schema = _function_kind(target), schemas.of_function(target)
        if kind.startswith("torch.") and inspect.isfunction(target):
            positional, defaults = _parameters(target)
    elif node.op == "call_method":
        kind, schema = f"Tensor.{target}", schemas.of_method(target)
    elif node.op == "call_module":
        module = owner.get_submodule(target)
        kind, tags = _class_kind(type(module)), {"module", *["opaque"] * _is_customised(module)}
        defaults = {"target": target} | {name: vars(module)[name] for name in _MODULE_SETTINGS if name in vars(module)}
    else:
        kind, defaults = "get_attr", {"target": target}
        tags = {"subgraph"} if isinstance(getattr(owner, target, None), torch.nn.Module) else set()
    if schema:
        positional, defaults, tags = schema.positional, schema.defaults, set(schema.tags)
    if len(node.args) > len(positional) or not node.kwargs.keys().isdisjoint(positional[: len(node.args)]):
        positional = list(map(str, range(len(node.args))))

    arguments = Arguments(regions)
    names: list[str] = []
    written: list[int] = []
    aliased: list[int] = []
    given = [*zip(range(len(node.args)), positional, node.args), *((key, key, v) for key, v in node.kwargs.items())]
    for key, name, value in given:
        if indexes := arguments.add(name, value):
            names += [name] * len(indexes)
            written += indexes if key == "out" or (schema and key in schema.written) else ()
            aliased += indexes if key == "out" or (schema and key in schema.aliased) else ()
    for name, default in defaults.items():
        if name not in arguments.attrs and name not in names:
            arguments.add(name, default)
    if arguments.opaque or (node.op == "call_method" and not _may_be_tensor(node.args[0])):
        tags.add("opaque")
    if isinstance(example(node), list | tuple):
        tags.add("several")
    reported = {
        "fx.operator": schema and schema.operator,
        "fx.arguments": names,
        "fx.writes": written,
        "fx.aliases": aliased,
        "fx.tags": sorted(tags),
        "fx.spelling": arguments.spelling,
        # Later nodes' metadata speaks of these symbols, so the node that brings them in has no equal.
        "fx.symbols": sorted(map(str, node.meta.get("unbacked_bindings") or ())),
    }
    acts = written or "void" in tags or (node.op == "call_function" and target in _side_effectful_functions)
    attrs = arguments.attrs | {name: content for name, content in reported.items() if content}
    return Call(kind, arguments.operands, attrs, "write" if acts else "none")


def _may_be_tensor(receiver: object) -> bool:
    if not isinstance(receiver, Node):
        return False
    return isinstance(example(receiver), torch.Tensor | None) and receiver.type in (None, torch.Tensor, "torch.Tensor")


def _function_kind(target: Any) -> str:
    if isinstance(target, OpOverload | OpOverloadPacket):
        return str(target)
    if isinstance(target, HigherOrderOperator):
        return f"higher_order.{target.__name__}"
    name = getattr(target, "__name__", type(target).__name__)
    for home in torch, torch.nn.functional:
        if vars(home).get(name) is target:
            return f"{home.__name__}.{name}"
    module = getattr(target, "__module__", None) or type(target).__module__
    return f"{'operator' if module == '_operator' else module}.{getattr(target, '__qualname__', name)}"


def _class_kind(cls: type) -> str:
    public = vars(torch.nn).get(cls.__name__) is cls
    return f"torch.nn.{cls.__name__}" if public else f"{cls.__module__}.{cls.__qualname__}"


def _is_customised(module: torch.nn.Module) -> bool:
    """Whether calling it can run code that its class does not show."""
    replaced = "forward" in vars(module) and type(module).__name__ != "GuardsFn"
    return replaced or any(
        getattr(module, hooks) or getattr(torch.nn.modules.module, f"_global{hooks}") for hooks in _HOOKS
    )


@cache
def _parameters(function: Any) -> tuple[list[str], dict[str, object]]:
    parameters = inspect.signature(function).parameters.values()
    return (
        [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD],
        {each.name: each.default for each in parameters if each.default is not each.empty},
    )
