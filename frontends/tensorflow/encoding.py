"""A message in a file: binary, or protobuf's text format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from google.protobuf.message import DecodeError, EncodeError

from irlog.errors import InputError, OutputError
from irlog.frontends.tensorflow.proto import Proto, message, pool

_OPENING_COMMENTS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")
_TEXT_GRAPH = re.compile(rb"(?:\xef\xbb\xbf)?(?:#.*\n)*node \{\r?\n")
_LONGEST_COMPLAINT = 200
_BATCH, _PROTOBUF_LIMIT = 8, 2**31 - 1


@dataclass(frozen=True)
class Encoding:
    is_text: bool = False
    comments: str = ""
    """Those that open a text file, such as its licence."""

    def pieces(self, proto: Proto) -> Iterator[bytes]:
        """The file's content. This uses the message up."""
        if not self.is_text:
            return _binary_pieces(proto)
        from google.protobuf.text_format import MessageToString

        full = message(proto.DESCRIPTOR.name, for_text=True).FromString(b"".join(_binary_pieces(proto)))
        return iter([(self.comments + MessageToString(full, descriptor_pool=pool(True))).encode()])


def _binary_pieces(proto: Proto) -> Iterator[bytes]:
    """A frozen graph is mostly weights, so it goes a few nodes at a time. GraphDefs that follow each other join."""
    graph_def, size = message("GraphDef"), 0
    nodes = []
    if isinstance(proto, graph_def):
        nodes = proto.node[:]
        proto.ClearField("node")
    batches = (graph_def(node=nodes[start : start + _BATCH]) for start in range(0, len(nodes), _BATCH))
    try:
        for part in chain(batches, [proto]):
            piece = part.SerializeToString(deterministic=True)
            if (size := size + len(piece)) > _PROTOBUF_LIMIT:
                raise EncodeError
            yield piece
    except EncodeError:
        raise OutputError("the graph is over protobuf's limit of 2 GB") from None


def decode(path: Path, name: str) -> tuple[Proto, Encoding]:
    """`tf.io.write_graph` writes text unless told otherwise, so many a `.pb` file holds text."""
    content, encoding = path.read_bytes(), Encoding()
    if path.suffix.lower() == ".pbtxt" or _TEXT_GRAPH.match(content):
        content, encoding = _from_text(content, name)
    try:
        return message(name).FromString(content), encoding
    except DecodeError:
        raise InputError(f"not a {name}, or a truncated or corrupt one") from None


def _from_text(content: bytes, name: str) -> tuple[bytes, Encoding]:
    """A field that is not known is an error, since it could not be written back."""
    from google.protobuf.text_format import Parse, ParseError

    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
        full = Parse(text, message(name, for_text=True)(), descriptor_pool=pool(True))
    except UnicodeDecodeError:
        raise InputError(f"not a text {name}: it is not UTF-8, and a binary one's name ends in .pb") from None
    except (ParseError, ValueError) as error:
        complaint = re.sub(r"'.*': ", "", str(error).partition("\n")[0], count=1)  # It may quote a line of weights.
        raise InputError(f"not a text {name} that irlog can read: {complaint[:_LONGEST_COMPLAINT]}") from None
    opening = _OPENING_COMMENTS.match(text)
    return full.SerializeToString(deterministic=True), Encoding(True, opening[0] if opening else "")
