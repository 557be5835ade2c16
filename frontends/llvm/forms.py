"""A line's form: all of it but the names of its values and blocks. Each distinct one is parsed once."""

import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple

from irlog.errors import InputError
from irlog.frontends.llvm.instructions import Instruction, constant, parse
from irlog.frontends.llvm.result_types import result_type
from irlog.frontends.llvm.symbols import ACCESSES, PASSED_IN_MEMORY, Module
from irlog.frontends.llvm.syntax import GLOBAL, Words, slot_of, tagged, unmasked
from irlog.graph.attributes import Attributes
from irlog.graph.columns import NONE

_SLOT = re.compile(r"""(%(?:[-\w.$]+|"[^"]*")?)""")
_OVERLOAD = re.compile(r"(\.((nx)?v\d+)?([ifp]|bf|ppcf)\d+)+$")
_EXPRESSION_FLAGS = "inbounds", "nusw", "nuw", "nsw", "inrange("


class Form(NamedTuple):
    """Its numbers are slots: indexes into the local names of a line."""

    slots: int = 0
    kind: str = ""
    """Empty if the line is no op."""
    attrs: Attributes = MappingProxyType({})
    operands: Sequence[int] = ()
    """NONE stands for a constant."""
    defines: Sequence[int] = ()
    types: Sequence[str] = ()
    """Those of the values that it defines."""
    starts: Sequence[int] = ()
    """The block, if the line is a label."""
    successors: Sequence[int] = ()
    incoming: Sequence[int] = ()
    callee: str | None = None


def form_of(line: str, module: Module) -> Form:
    """In the line, which is masked, every local name but those of types has been cut down to `%`."""
    if not line.startswith("  "):
        return Form(1, starts=[0]) if line.startswith("%") else Form()
    parts = _SLOT.split(" ".join(line.split()))
    names = parts[1::2]

    def spelled(text: str) -> str:
        return _SLOT.sub(lambda slot: names[int(slot[0][1:])], text) if "%" in text else text

    result, _, text = tagged(parts).rpartition(" = ")
    found = parse(text)
    attrs, operands = found.attrs, [slot_of(words[-1]) for words in found.operands]
    defines, labels = [0] if result else [], [int(label[1:]) for label in found.labels]
    for slot in (*defines, *operands, *labels):
        if slot != NONE:
            parts[2 * slot + 1] = ""
    if "%" in parts[1::2]:
        raise InputError(f"irlog does not know this form of instruction: {unmasked(line).strip()[:200]}")
    parts[1::2] = [name or "%" for name in parts[1::2]]
    attrs["text"] = unmasked("".join(parts).rpartition(" = ")[2])
    if NONE in operands:
        attrs["constants"] = tuple(
            constant(unmasked(spelled(_value(words)))) if slot == NONE and words != ["label"] else None
            for slot, words in zip(operands, found.operands)
        )
    if "@" in text:
        attrs["globals"] = tuple(map(unmasked, dict.fromkeys(GLOBAL.findall(text))))
    callee = _describe_call(found, text, module) if found.opcode in ("call", "invoke", "callbr") else None
    types = [unmasked(result_type(found, spelled, module.types))] if result else []
    if found.opcode == "bitcast" and spelled(found.type) == spelled(found.operands[0][0]):
        attrs["same_type"] = True
    successors, incoming = ([], labels) if found.opcode == "phi" else (labels, [])
    return Form(len(names), found.opcode, attrs, operands, defines, types, (), successors, incoming, callee)


def _describe_call(found: Instruction, text: str, module: Module) -> str | None:
    """Add the attributes of the call and of what it calls: both hold. Returns the callee if it is defined here."""
    attrs, target = found.attrs, found.operands[-1][-1]
    name = unmasked(target[1:]) if target[0] == "@" else ""
    symbol = module.symbols.get(name)
    own, inherited = module.groups.get(str(attrs.pop("group", "")), {}), symbol.traits if symbol else {}
    attrs.update({**own, **inherited})
    attrs["memory"] = min(str(own.get("memory", "write")), str(inherited.get("memory", "write")), key=ACCESSES.index)
    if symbol:
        attrs["callee"] = name
    if name.startswith("llvm."):
        attrs["intrinsic"] = _OVERLOAD.sub("", name)
    if PASSED_IN_MEMORY.search(text):
        attrs["passes_memory"] = True
    if found.type == "token":
        attrs["token"] = True
    return name if symbol and symbol.kind == "define" else None


def _value(words: Words) -> str:
    """The constant that ends the words, such as `getelementptr inbounds (...)`."""
    start = len(words) - 1
    if words[start][0] == "(":
        start -= 1
        while words[start].startswith(_EXPRESSION_FLAGS):
            start -= 1
    return " ".join(words[start:])
