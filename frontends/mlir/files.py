"""Reading and writing `.mlir` files."""

from dataclasses import dataclass, replace
from pathlib import Path

from irlog.errors import InputError
from irlog.files import replacing
from irlog.frontends.mlir.changes import changes
from irlog.frontends.mlir.parser import FileParser
from irlog.frontends.mlir.reader import Reader, Reading
from irlog.frontends.mlir.splicing import spliced
from irlog.graph.model import Graph

_BYTECODE = b"ML\xefR"


@dataclass(frozen=True)
class FileOrigin:
    text: str
    reading: Reading
    suffixes = (".mlir",)
    records = ("clusters",)

    def rewrite(self, graph: Graph) -> str:
        return spliced(self.text, changes(self.reading, graph))

    def save(self, graph: Graph, path: Path) -> None:
        content = self.rewrite(graph).encode(errors="surrogateescape")
        with replacing(path) as stream:
            stream.write(content)


def read(path: Path) -> Graph:
    content = path.read_bytes()
    if content.startswith(_BYTECODE):
        raise InputError("it is MLIR bytecode; `mlir-opt --mlir-print-op-generic` turns that into text")
    text = content.decode("utf-8-sig", errors="surrogateescape").replace("\r\n", "\n")
    reading = Reader(FileParser(text).module()).read()
    return replace(reading.graph, origin=FileOrigin(text, reading))
