"""The grammar of instructions: which words are operands, labels and types. It reads tagged text."""

import re
from dataclasses import dataclass, field

from irlog.frontends.llvm.syntax import Words, applied, fields

_FLAGS = frozenset(
    "nuw nsw exact disjoint nneg samesign inbounds nusw fast reassoc nnan ninf nsz arcp contract afn "  # noqa: SIM905
    "volatile atomic weak inalloca swifterror".split()
)
_ORDERINGS = frozenset(["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"])
_SELECTORS = {"icmp": "predicate", "fcmp": "predicate", "atomicrmw": "operation"}
_TYPE = re.compile(r"[%{<\[]|ptr\b|target\(|(void|i\d+|half|b?float|double|(x86_|ppc_)?fp\d+|x86_amx|token|metadata)$")
_LABEL = re.compile(r"\blabel (%\d+)")


@dataclass
class Instruction:
    opcode: str
    attrs: dict[str, object] = field(default_factory=dict)
    operands: list[Words] = field(default_factory=list)
    """In LLVM's order. The last word of each ends the value; a type and attributes may come before it."""
    labels: Words = field(default_factory=list)
    """A terminator's successors, or the blocks that a phi's operands come from."""
    type: str = ""
    """The type that it names, apart from those of its operands."""


def parse(text: str) -> Instruction:
    parts = fields(text)
    head = parts[0]
    marker = head.pop(0) if head[0] in ("tail", "musttail", "notail") else None
    found = Instruction(head.pop(0), {marker: True} if marker else {})
    while head and head[0] in _FLAGS:
        found.attrs[head.pop(0)] = True
    if found.opcode in _SELECTORS:
        found.attrs[_SELECTORS[found.opcode]] = head.pop(0)
    while len(parts) > 1 and parts[-1][0].startswith(("!", "align", "addrspace(")):
        name, _, content = " ".join(parts.pop()).replace("addrspace(", "addrspace (").partition(" ")
        found.attrs[name] = content if name[0] == "!" else int(content.strip("()"))
    while parts[-1] and (parts[-1][-1] in _ORDERINGS or parts[-1][-1].startswith("syncscope(")):
        if (word := parts[-1].pop()) in _ORDERINGS:
            found.attrs.update(atomic=True, ordering=word)
    if "label %" in text:
        found.labels = _LABEL.findall(text)
    _SPECIAL.get(found.opcode, _plain)(found, parts)
    return found


def _plain(found: Instruction, parts: list[Words]) -> None:
    if parts[0][-2:-1] == ["to"]:
        found.type = parts[0].pop()
        parts[0].pop()
    found.operands = [words for words in parts if words and words != ["void"]]


def _type_first(found: Instruction, parts: list[Words]) -> None:
    found.type, found.operands = parts[0][0], parts[1:] or [["i32", "1"]]


def _va_arg(found: Instruction, parts: list[Words]) -> None:
    found.type, found.operands = parts[1][0], parts[:1]


def _aggregate(found: Instruction, parts: list[Words]) -> None:
    found.operands = [words for words in parts if len(words) > 1]
    found.attrs["indices"] = tuple(int(words[0]) for words in parts if len(words) == 1)


def _shuffle(found: Instruction, parts: list[Words]) -> None:
    found.type, found.operands = parts[2][0], parts[:2]


def _phi(found: Instruction, parts: list[Words]) -> None:
    found.type = parts[0].pop(0)
    for pair in (words[0] for words in parts if words):
        value, _, label = pair[2:-2].rpartition(", ")
        found.operands.append(fields(value)[0] if " " in value else [value])
        found.labels.append(label)


def _branch(found: Instruction, parts: list[Words]) -> None:
    found.operands = parts[:1] if len(parts) > 1 else []
    if found.opcode == "switch":
        found.attrs["cases"] = tuple(map(constant, re.findall(r"(\S+), label", parts[1][-1])))


def _landingpad(found: Instruction, parts: list[Words]) -> None:
    found.type, *words = parts[0]
    for word in words:
        if word == "cleanup":
            found.attrs[word] = True
        elif word in ("catch", "filter"):
            found.operands.append([])
        else:
            found.operands[-1].append(word)


def _funclet(found: Instruction, parts: list[Words]) -> None:
    """`within PAD [arguments]`, `within PAD [handlers] unwind ...` or `from PAD ...`."""
    words, found.type = parts[0], "token"
    found.operands = [*(fields(words[2][1:-1]) if found.opcode.endswith("pad") else ()), [words[1]]]
    if found.opcode == "catchswitch" and words[-1] != "caller":
        found.labels.insert(0, found.labels.pop())


def _call(found: Instruction, parts: list[Words]) -> None:
    words = [word for part in parts for word in part]
    found.labels = []
    if found.opcode != "call":
        to = len(words) - 1 - words[::-1].index("to")
        words, found.labels = words[:to], _LABEL.findall(" ".join(words[to:]))
    bundles = [applied(each[0]) for each in fields(words.pop()[1:-1])] if words[-1][0] == "[" else []
    if words[-1][0] == "#":
        found.attrs["group"] = words.pop()
    words[-1], arguments = applied(words[-1])
    arguments = [each for each in arguments if each != ["..."]]
    typed = [bool(_TYPE.match(word)) for word in words].index(True)
    found.type = words[typed]
    found.attrs.update({word: True for word in words if word in ("noalias", "asm", "sideeffect", "unwind")})
    if any(len(each) > 2 for each in arguments):
        found.attrs["qualified_arguments"] = True
    if bundles:
        found.attrs["bundles"] = tuple(tag.strip('"') for tag, _ in bundles)
    bundled = [each for _, listed in bundles for each in listed]
    found.operands = [*arguments, *bundled, *[["label"]] * len(found.labels), words[typed:]]


def constant(word: str) -> object:
    """An integer or a truth value as such, and any other constant as LLVM spells it."""
    if word.removeprefix("-").isdigit() and len(word) < 100:
        return int(word)
    return {"true": True, "false": False}.get(word, word)


def debug_operands(text: str) -> list[Words]:
    """Those of a debug record, such as `#dbg_value(!DIArgList(i32 %0, i32 %1), ...)`."""
    listed = applied(text.strip())[1]
    if listed[0][0].startswith("!DIArgList("):
        listed += applied(listed[0][0])[1]
    return [words for words in listed if len(words) > 1]


_SPECIAL = {
    **dict.fromkeys(["load", "getelementptr", "alloca"], _type_first),
    **dict.fromkeys(["extractvalue", "insertvalue"], _aggregate),
    **dict.fromkeys(["br", "switch", "indirectbr"], _branch),
    **dict.fromkeys(["catchswitch", "catchpad", "cleanuppad", "catchret", "cleanupret"], _funclet),
    **dict.fromkeys(["call", "invoke", "callbr"], _call),
    "va_arg": _va_arg,
    "shufflevector": _shuffle,
    "phi": _phi,
    "landingpad": _landingpad,
}
