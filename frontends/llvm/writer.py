"""Writing a module back: LLVM parses and verifies the edited text before anything is replaced."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from irlog.errors import PlanError
from irlog.files import replacing
from irlog.frontends.llvm.editor import edited
from irlog.frontends.llvm.listing import Listing
from irlog.frontends.llvm.messages import about_edits
from irlog.graph.model import Graph

if TYPE_CHECKING:
    from llvmlite.binding import ContextRef, ModuleRef


class LlvmOrigin:
    records = ()

    def __init__(self, first: Graph, listing: Listing, bitcode: bool, source: ModuleRef | None) -> None:
        self.suffixes = (".bc", ".ll") if bitcode else (".ll", ".bc")
        self._first, self._listing = first, listing
        # llvmlite links only modules of one context, and has no public way to ask for it.
        self._context: ContextRef | None = source._context if source else None
        self._name: str = source.name if source else ""

    @staticmethod
    def attached(graph: Graph, listing: Listing, bitcode: bool = False, source: ModuleRef | None = None) -> Graph:
        return replace(graph, origin=LlvmOrigin(graph, listing, bitcode, source))

    def rewrite(self, graph: Graph) -> ModuleRef:
        module = _verified(edited(self._first, graph, self._listing), self._context)
        module.name = self._name
        return module

    def save(self, graph: Graph, path: Path) -> None:
        suffix = path.suffix.lower() if path.suffix.lower() in self.suffixes else self.suffixes[0]
        text = edited(self._first, graph, self._listing)
        with _verified(text, None) as module, replacing(path) as stream:
            stream.write(module.as_bitcode() if suffix == ".bc" else text.encode())


def _verified(text: str, context: ContextRef | None) -> ModuleRef:
    from irlog.frontends.llvm.library import parsed

    try:
        module = parsed(text, context)
        module.verify()
    except RuntimeError as error:
        raise PlanError(f"LLVM rejects the edited module: {about_edits(str(error))}") from None
    return module
