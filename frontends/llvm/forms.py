"""An instruction's form: all of it but its local names and debug location. Each distinct one is parsed once."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from irlog.errors import InputError
from irlog.frontends.llvm.instructions import Instruction, constant, parse
from irlog.frontends.llvm.result_types import result_type
from irlog.frontends.llvm.symbols import ACCESSES, PASSED_IN_MEMORY, Module
from irlog.frontends.llvm.syntax import GLOBAL, LOCAL, Words, masked, slot_of, tagged, unmasked
from irlog.graph.attributes import Attributes

_DEBUG_ATTACHMENT = re.compile(r", !(?:dbg|DIAssignID) !\d+")
_OVERLOAD = re.compile(r"(\.((nx)?v\d+)?([ifp]|bf|ppcf)\d+)+$")
_EXPRESSION_FLAGS = "inbounds", "nusw", "nuw", "nsw", "inrange("


class Form(NamedTuple):
    """Its numbers are slots: indexes into the local names of a line. If it has a result, that is slot 0."""

    kind: str
    attrs: Attributes
    operands: list[int | None]
    successors: list[int]
    incoming: list[int]
    callee: str | None
    type: str | None
    """That of its result, if it has one."""


class Forms:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._types = frozenset(module.types)
        self._known: dict[Hashable, Form] = {}

    def scan(self, line: str) -> tuple[Form, list[str]]:
        """An instruction's form, and the name in each of its slots."""
        line = masked(line)
        if ", !dbg" in line or ", !DI" in line:
            line = _DEBUG_ATTACHMENT.sub("", line)
        parts = LOCAL.split(line)
        names = parts[1::2] if line.isascii() else list(map(unmasked, parts[1::2]))
        key: Hashable = "%".join(parts[::2])
        if "blockaddress(" in line:
            key = line
        elif not self._types.isdisjoint(names):
            key = key, *[name if name in self._types else None for name in names]
        form = self._known.get(key)
        if form is None:
            form = self._known[key] = self._form(parts, names)
        return form, names

    def _form(self, parts: list[str], names: list[str]) -> Form:
        def spelled(text: str) -> str:
            return unmasked(LOCAL.sub(lambda slot: names[int(slot[0][1:])], text) if "%" in text else text)

        result, _, text = tagged(parts).rpartition(" = ")
        found = parse(text)
        operands = [slot_of(words[-1]) for words in found.operands]
        labels = [int(label[1:]) for label in found.labels]
        blanks = {*operands, *labels, 0 if result else None}
        parts[1::2] = ["%" if slot in blanks else name for slot, name in enumerate(parts[1::2])]
        attrs = found.attrs
        attrs["text"] = unmasked("".join(parts).rpartition(" = ")[2].strip())
        if "blockaddress(" not in text and any(s not in blanks and n not in self._types for s, n in enumerate(names)):
            raise InputError(f"irlog does not know this form of instruction: {spelled(text).strip()[:200]}")
        if None in operands:
            attrs["constants"] = tuple(
                constant(spelled(_value(words))) if slot is None and words != ["label"] else None
                for slot, words in zip(operands, found.operands)
            )
        if "@" in text:
            attrs["globals"] = tuple(map(unmasked, dict.fromkeys(GLOBAL.findall(text))))
        callee = self._describe_call(found, text) if found.opcode in ("call", "invoke", "callbr") else None
        type = result_type(found, spelled, self._module.types) if result else None
        if found.opcode == "bitcast" and type == spelled(found.operands[0][0]):
            attrs["same_type"] = True
        is_phi = found.opcode == "phi"
        return Form(found.opcode, attrs, operands, [] if is_phi else labels, labels if is_phi else [], callee, type)

    def _describe_call(self, found: Instruction, text: str) -> str | None:
        """Add the attributes of the call and of what it calls: both hold. Returns the callee if it is defined here."""
        attrs, target = found.attrs, found.operands[-1][-1]
        name = unmasked(target[1:]) if target[0] == "@" else ""
        symbol = self._module.symbols.get(name)
        traits = [self._module.groups.get(str(attrs.pop("group", "")), {}), symbol.traits if symbol else {}]
        attrs.update(traits[0] | traits[1])
        attrs["memory"] = min((str(each.get("memory", "write")) for each in traits), key=ACCESSES.index)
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
