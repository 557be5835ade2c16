"""What torch's schemas and tags say about the operator behind a call."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch._ops import OpOverload, OpOverloadPacket

_BINDINGS = ("_VariableFunctions", "_nn", "_linalg", "_fft", "_special")
_TAGS = {"nondeterministic_seeded": "random", "maybe_aliasing_or_mutating": "composite"}


@dataclass(frozen=True)
class Schema:
    """One overload, or all that a name such as `torch.add` may turn out to mean."""

    operator: str | None
    """Such as "aten.add". Only aten's are named, since other libraries may have effects that no schema shows."""
    positional: tuple[str, ...]
    """The names of the arguments, if there is just one overload."""
    defaults: dict[str, object]
    written: frozenset[str | int]
    """Arguments, by name and by position."""
    aliased: frozenset[str | int]
    tags: frozenset[str]


def of_function(target: Any) -> Schema | None:
    if isinstance(target, OpOverload):
        return _of_overloads(target)
    if isinstance(target, OpOverloadPacket):
        return _of_packet(target)
    name = getattr(target, "__name__", "")
    bound = any(getattr(getattr(torch._C, module), name, None) is target for module in _BINDINGS)
    return _of_name(name) if bound else None


def of_method(name: str) -> Schema | None:
    return _of_name(name) if callable(getattr(torch.Tensor, name, None)) else None


@cache
def _of_name(name: str) -> Schema | None:
    packet = getattr(torch.ops.aten, name, None)
    return _of_packet(packet) if isinstance(packet, OpOverloadPacket) else None


@cache
def _of_packet(packet: Any) -> Schema | None:
    overloads = [getattr(packet, name) for name in packet.overloads()]
    plain = [each for each in overloads if _dispatched(each) and not any(a.is_out for a in each._schema.arguments)]
    return _of_overloads(*plain) if plain else None


def _dispatched(overload: Any) -> bool:
    """False for TorchScript's builtins, which work on lists, files and global state."""
    return torch._C._dispatch_has_kernel(overload.name())


@cache
def _of_overloads(*overloads: Any) -> Schema:
    written: set[str | int] = set()
    aliased: set[str | int] = set()
    tags: set[str] = set()
    for overload in overloads:
        returns = overload._schema.returns
        for position, argument in enumerate(overload._schema.arguments):
            if argument.alias_info:
                keys = {argument.name, position, *["input"] * (argument.name == "self")}
                aliased |= keys
                written |= keys if argument.alias_info.is_write else set()
        tags |= {_TAGS[tag.name] for tag in overload.tags if tag.name in _TAGS}
        if _dispatched(overload) and overload.has_kernel_for_dispatch_key(
            torch._C.DispatchKey.CompositeImplicitAutograd
        ):
            tags.add("composite")
        if len(returns) != 1 or isinstance(returns[0].type, torch.ListType):
            tags.add("several" if returns else "void")
    first = overloads[0]
    arguments = first._schema.arguments if len(overloads) == 1 else []
    return Schema(
        operator=str(first.overloadpacket) if first.namespace == "aten" and _dispatched(first) else None,
        positional=tuple(argument.name for argument in arguments if not argument.kwarg_only),
        defaults={argument.name: argument.default_value for argument in arguments if argument.has_default_value()},
        written=frozenset(written),
        aliased=frozenset(aliased),
        tags=frozenset(tags),
    )
