"""The type of an instruction's result, which its text often leaves implicit."""

import re
from collections.abc import Callable, Mapping
from typing import cast

from irlog.frontends.llvm.instructions import Instruction
from irlog.frontends.llvm.syntax import fields

_VECTOR = re.compile(r"<((?:vscale x )?\d+) x (.*)>")


def result_type(found: Instruction, spelled: Callable[[str], str], bodies: Mapping[str, str]) -> str:
    """`spelled` puts the names back into tagged text, and `bodies` defines the named types."""
    if found.opcode == "extractvalue":
        return _member(spelled(found.operands[0][0]), cast(tuple[int, ...], found.attrs["indices"]), bodies)
    return spelled(_tagged_type(found))


def _tagged_type(found: Instruction) -> str:
    types = [words[0] for words in found.operands]
    match found.opcode:
        case "alloca":
            return f"ptr addrspace({found.attrs['addrspace']})" if "addrspace" in found.attrs else "ptr"
        case "getelementptr":
            return _shaped(_element(types[0]), *types)
        case "icmp" | "fcmp":
            return _shaped("i1", types[0])
        case "shufflevector":
            return _shaped(_element(types[0]), found.type)
        case "extractelement":
            return _element(types[0])
        case "select" | "atomicrmw":
            return types[1]
        case "cmpxchg":
            return f"{{ {types[1]}, i1 }}"
    return found.type or types[0]


def _element(type: str) -> str:
    return vector[2] if (vector := _VECTOR.fullmatch(type)) else type


def _shaped(element: str, *like: str) -> str:
    return next((f"<{vector[1]} x {element}>" for vector in map(_VECTOR.fullmatch, like) if vector), element)


def _member(type: str, indices: tuple[int, ...], bodies: Mapping[str, str]) -> str:
    for index in indices:
        body = bodies.get(type, type)
        is_array = body[0] == "["
        type = body[1:-1].partition(" x ")[2] if is_array else fields(body.strip("<>")[1:-1])[index][0]
    return type
