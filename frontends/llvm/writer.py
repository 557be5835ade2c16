"""Writing a module back: edit the lines of its text, and have LLVM parse and verify the result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from irlog.errors import PlanError
from irlog.files import replacing
from irlog.frontends.llvm.instructions import debug_operands
from irlog.frontends.llvm.messages import about_edits
from irlog.frontends.llvm.reader import Listing
from irlog.frontends.llvm.syntax import LOCAL, masked, slot_of, tagged, unmasked
from irlog.graph.columns import NONE, ids
from irlog.graph.model import Graph

if TYPE_CHECKING:
    from llvmlite.binding import ContextRef, ModuleRef


class LlvmOrigin:
    records = ()

    def __init__(self, first: Graph, listing: Listing, bitcode: bool, source: ModuleRef | None) -> None:
        self.suffixes = (".bc", ".ll") if bitcode else (".ll", ".bc")
        self._first, self._listing = first, listing
        # llvmlite links only modules of one context, and has no public way to ask for it.
        self._context, self._name = (source._context, source.name) if source else (None, "")

    @staticmethod
    def attached(graph: Graph, listing: Listing, bitcode: bool = False, source: ModuleRef | None = None) -> Graph:
        return replace(graph, origin=LlvmOrigin(graph, listing, bitcode, source))

    def rewrite(self, graph: Graph) -> ModuleRef:
        module = self._verified(graph, self._context)
        module.name = self._name
        return module

    def save(self, graph: Graph, path: Path) -> None:
        from irlog.frontends.llvm.library import printed

        suffix = path.suffix.lower() if path.suffix.lower() in self.suffixes else self.suffixes[0]
        with self._verified(graph, None) as module:
            content = module.as_bitcode() if suffix == ".bc" else printed(module).encode()
        with replacing(path) as stream:
            stream.write(content)

    def _verified(self, graph: Graph, context: ContextRef | None) -> ModuleRef:
        from irlog.frontends.llvm.library import verified

        try:
            return verified(_edited(self._first, graph, self._listing), context)
        except RuntimeError as error:
            raise PlanError(f"LLVM rejects the edited module: {about_edits(str(error))}") from None


def _edited(first: Graph, graph: Graph, listing: Listing) -> str:
    lines, outline = listing.text.split("\n"), graph.outline
    values, functions = outline.names["value"], outline.names["function"]
    # Where the name of an output has moved, the text keeps the name that the producer had.
    written_as = np.append(ids(len(values)), NONE)
    written_as[graph.results.items] = first.results.items

    operands = graph.operands.holding(written_as[graph.operands.items])
    for op in operands.differ(first.operands):
        if graph.alive[op]:
            number, skip = listing.instructions[op], len(functions[outline.block_function[outline.op_block[op]]]) + 1
            slots = listing.forms.scan(lines[number])[0].operands
            names = {slot: values[value][skip:] for slot, value in zip(slots, operands[op]) if slot is not None}
            lines[number] = _renamed(lines[number], names)

    if listing.debug_records:
        heirs = np.where(graph.definitions[graph.replaced_by] > 0, written_as[graph.replaced_by], NONE)
        changed = np.flatnonzero(heirs != ids(len(values))).tolist()
        fates = {values[value]: None if heirs[value] == NONE else values[heirs[value]] for value in changed}
        for number, function in listing.debug_records:
            lines[number] = _followed(lines[number], f"{function}/", fates)

    spans = [symbol.lines for symbol in listing.module.symbols.values()]
    count = len(listing.instructions)
    for op in np.flatnonzero(~graph.alive).tolist():
        for number in [listing.instructions[op]] if op < count else spans[op - count]:
            lines[number] = ""
    return "\n".join(lines)


def _followed(record: str, prefix: str, fates: Mapping[str, str | None]) -> str:
    """A debug record keeps no value alive. It follows one that is replaced, and has poison for one that is gone."""
    parts = LOCAL.split(masked(record))
    names = [prefix + unmasked(name) for name in parts[1::2]]
    if fates.keys().isdisjoint(names):
        return record
    slots = (slot_of(words[-1]) for words in debug_operands(tagged(parts)))
    heirs = {slot: fates[names[slot]] for slot in slots if slot is not None and names[slot] in fates}
    return _renamed(record, {slot: heir.removeprefix(prefix) if heir else "poison" for slot, heir in heirs.items()})


def _renamed(line: str, names: Mapping[int, str]) -> str:
    parts = LOCAL.split(masked(line))
    for slot, name in names.items():
        parts[2 * slot + 1] = name
    return unmasked("".join(parts))
