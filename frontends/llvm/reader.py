"""Building a graph from LLVM's print of a valid module."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from irlog.frontends.llvm.forms import Form, Forms
from irlog.frontends.llvm.symbols import Module, Symbol, scan_module
from irlog.frontends.llvm.syntax import masked, unmasked
from irlog.graph.attributes import ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph

SYMBOLS = "@"
"""The function that holds an op for each of the module's symbols. No function of LLVM's is spelled so."""

_CONTINUATION = re.compile(r"\n  (?: {8}|  (?!#)|(?=\]))")


@dataclass
class Listing:
    """A module's text, with one instruction on a line, and where the parts of the graph are in it."""

    text: str
    module: Module
    forms: Forms
    instructions: list[int] = field(default_factory=list)
    """The line of each op that is an instruction. The symbols' ops follow those."""
    debug_records: list[tuple[int, str]] = field(default_factory=list)
    """The line of each, and its function."""


def build(printed: str) -> tuple[Graph, Listing]:
    text = _CONTINUATION.sub(" ", printed)
    lines = text.split("\n")
    module = scan_module(lines)
    listing, builder = Listing(text, module, Forms(module)), Builder("llvm")
    types: dict[str, str] = {}
    for name, symbol in module.symbols.items():
        if symbol.kind == "define":
            parameters = {f"{name}/{local}": type for local, type in symbol.parameters.items()}
            types.update(parameters)
            with builder.function(name, list(parameters)):
                _add_body(builder, name, symbol, _blocks(name, symbol, lines, listing), types)
    with builder.function(SYMBOLS):
        for name, symbol in module.symbols.items():
            builder.op(f"@{name}", symbol.kind, attrs=symbol.attrs, counted=False)
    graph = builder.build(lambda: {name: ValueType(type) for name, type in types.items()}, types_are_hints=True)
    return graph, listing


_Block = tuple[str, list[tuple[Form, list[str]]]]


def _blocks(function: str, symbol: Symbol, lines: list[str], listing: Listing) -> Iterator[_Block]:
    """Each block's label and instructions. An entry with no label takes the number after those of the parameters."""
    label = str(sum(local[1:].isdigit() for local in symbol.parameters))
    scan, scanned = listing.forms.scan, []
    for number in symbol.lines[1:]:
        line = lines[number]
        if line.startswith("    #"):
            listing.debug_records.append((number, function))
        elif line.startswith("  "):
            listing.instructions.append(number)
            scanned.append(scan(line))
        elif line in ("", "}"):
            yield label, scanned
            scanned = []
        else:
            label = unmasked(masked(line).partition(":")[0])


def _add_body(builder: Builder, function: str, symbol: Symbol, blocks: Iterator[_Block], types: dict[str, str]) -> None:
    prefix, block_attrs = f"{function}/", symbol.traits or None
    for label, scanned in blocks:
        block, (terminator, names) = f"{prefix}%{label}", scanned[-1]
        builder.block(block, [prefix + names[slot] for slot in terminator.successors], attrs=block_attrs)
        block_attrs = None
        for index, ((kind, attrs, slots, _, sources, callee, type), names) in enumerate(scanned):
            operands = [None if slot is None else prefix + names[slot] for slot in slots]
            if type is None:
                builder.op(f"{block}#{index}", kind, operands, (), attrs, callee=callee)
            else:
                name = prefix + names[0]
                types[name] = type
                incoming = [prefix + names[slot] for slot in sources] if sources else ()
                builder.op(name, kind, operands, (name,), attrs, callee=callee, incoming=incoming)
