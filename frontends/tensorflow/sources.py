"""Where a graph comes from and goes back to: a GraphDef file, a SavedModel folder, or a GraphDef object."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from google.protobuf.message import DecodeError, EncodeError, Message

from irlog.errors import InputError, UsageError
from irlog.files import replacing
from irlog.frontends.tensorflow.editor import edited
from irlog.frontends.tensorflow.encoding import Encoding, decode
from irlog.frontends.tensorflow.folders import GRAPH_FILES, write_folder
from irlog.frontends.tensorflow.proto import Proto, message
from irlog.frontends.tensorflow.reader import Unit, build, graph_defs
from irlog.graph.model import Graph


@dataclass(frozen=True)
class _Source:
    proto: Proto
    encoding: Encoding
    suffixes: Sequence[str]
    native: type[Message]
    graph_file: Path | None = None
    """A SavedModel's, in its folder."""


@dataclass(frozen=True, eq=False)
class TensorFlowOrigin:
    source: _Source
    first: Graph
    units: list[Unit]
    records = ("clusters",)

    @property
    def suffixes(self) -> Sequence[str]:
        return self.source.suffixes

    def rewrite(self, graph: Graph) -> Message:
        return self.source.native.FromString(b"".join(self._encoded(graph, Encoding())))

    def save(self, graph: Graph, path: Path) -> None:
        pieces = self._encoded(graph, self.source.encoding)
        if self.source.graph_file:
            write_folder(self.source.graph_file, b"".join(pieces), path)
        else:
            with replacing(path) as stream:
                stream.writelines(pieces)

    def _encoded(self, graph: Graph, encoding: Encoding) -> Iterator[bytes]:
        return encoding.pieces(edited(self.source.proto, self.units, self.first, graph))


def read(path: Path) -> Graph:
    name, graph_file = "GraphDef", None
    if path.is_dir():
        graph_file = next((file for each in GRAPH_FILES if (file := path.resolve() / each).is_file()), None)
        if graph_file is None:
            raise InputError(f"not a SavedModel: the folder has no {' or '.join(GRAPH_FILES)}")
        name = "SavedModel"
    try:
        proto, encoding = decode(graph_file or path, name)
        if not any(each.node or each.library.function for each in graph_defs(proto)):
            raise InputError(f"not a {name}, or a truncated one: it has no nodes")
        return _graph(_Source(proto, encoding, [(graph_file or path).suffix.lower()], type(proto), graph_file))
    except InputError:
        if not graph_file and path.name in GRAPH_FILES:
            raise InputError("not a GraphDef; to read a SavedModel, give its folder") from None
        raise


def adopt(graph_def: object) -> Graph:
    if not isinstance(graph_def, Message):
        raise UsageError("this GraphDef is not TensorFlow's: it is no protobuf message")
    try:
        proto = message("GraphDef").FromString(graph_def.SerializeToString())
    except (EncodeError, DecodeError):
        raise InputError("the GraphDef is over protobuf's limits of size or depth") from None
    return _graph(_Source(proto, Encoding(), [".pb"], type(graph_def)))


def _graph(source: _Source) -> Graph:
    graph, units = build(source.proto)
    return replace(graph, origin=TensorFlowOrigin(source, graph, units))
