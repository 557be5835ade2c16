"""What a module says outside the bodies of its functions: types, attribute groups and symbols."""

import re
from dataclasses import dataclass, field

from irlog.frontends.llvm.syntax import GLOBAL, applied, fields, masked, unmasked
from irlog.graph.attributes import Attributes

ACCESSES = ("none", "read", "write")

_LINKAGE = re.compile(
    r" (private|internal|available_externally|linkonce|weak|common|appending|extern_weak|linkonce_odr|weak_odr) "
)
_KIND = re.compile(r"^(define|declare) | (global|constant|alias|ifunc) ")
_GROUP = re.compile(r" (#\d+)")
_COMDAT = re.compile(r" comdat(?:\(\$([^)]*)\)|\b)")
PASSED_IN_MEMORY = re.compile(r"\b(?:byval|inalloca|preallocated)\(")


@dataclass
class Symbol:
    kind: str
    lines: range
    attrs: Attributes
    traits: Attributes
    """What a function's attributes say about each call of it."""
    parameters: dict[str, str]
    """A definition's parameters, masked, with their types."""


@dataclass
class Module:
    types: dict[str, str] = field(default_factory=dict)
    """The named types and their bodies, both masked."""
    groups: dict[str, Attributes] = field(default_factory=dict)
    symbols: dict[str, Symbol] = field(default_factory=dict)


def scan_module(lines: list[str]) -> Module:
    module, headers, number = Module(), [], 0
    while number < len(lines):
        line, end = lines[number], number + 1
        if line.startswith("%"):
            name, _, body = masked(line).partition(" = type ")
            module.types[name] = body.strip()
        elif line.startswith("attributes #"):
            name, _, body = masked(line).removeprefix("attributes ").partition(" = ")
            module.groups[name] = _group(body[1:-1])
        elif line.startswith(("@", "declare ", "define ")):
            end = lines.index("}", number) + 1 if line.startswith("define ") else end
            headers.append(range(number, end))
        number = end
    module.symbols = dict(_symbol(masked(lines[span.start]), span, module) for span in headers)
    return module


def _group(text: str) -> Attributes:
    """Each of LLVM's own attributes is a flag, but `memory` is the strongest access that it allows anywhere."""
    found: dict[str, object] = {}
    for word in (word for words in fields(text) for word in words if word[0] != '"'):
        name = re.split(r"[(=]", word)[0]
        found[name] = ACCESSES[2 if "write" in word else "read" in word] if name == "memory" else True
    return found


def _symbol(header: str, lines: range, module: Module) -> tuple[str, Symbol]:
    name, *others = GLOBAL.findall(header)
    kind = next(filter(None, _KIND.findall(header)[0]))
    linkage, group, comdat = _LINKAGE.search(header), _GROUP.search(header), _COMDAT.search(header)
    traits = dict(module.groups[group[1]]) if group else {}
    if PASSED_IN_MEMORY.search(header):
        traits["passes_memory"] = True
    attrs = {**traits, "name": unmasked(name), "linkage": linkage[1] if linkage else "external"}
    if others:
        attrs["globals"] = tuple(map(unmasked, dict.fromkeys(others)))
    if comdat:
        attrs["comdat"] = unmasked(comdat[1] or name)
    parameters = {}
    if kind == "define":
        _, listed = applied(fields(header[header.index("@") :].removesuffix("{"))[0][0])
        parameters = {words[-1]: unmasked(words[0]) for words in listed if words != ["..."]}
    return unmasked(name), Symbol(kind, lines, attrs, traits, parameters)
