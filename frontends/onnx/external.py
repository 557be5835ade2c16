"""Tensors whose data lies in files beside the model."""

import mmap
from collections.abc import Iterator, Sequence
from pathlib import Path

from google.protobuf.message import Message
from xxhash import xxh3_128

from irlog.errors import InputError, OutputError
from irlog.files import note_companion, replacing
from irlog.frontends.onnx.proto import pb
from irlog.frontends.onnx.value_types import byte_size

_PAGE = 4096
_PLACE = ("location", "offset", "length")


class ExternalData:
    def __init__(self, model: Path | None) -> None:
        """With no path, as for a model in memory, the data cannot be read."""
        self._model = model
        self._files: dict[str, memoryview] = {}
        self.used = False

    def find(self, tensor: pb.TensorProto) -> memoryview | None:
        """The bytes of an external tensor, mapped and not yet read."""
        self.used = True
        if self._model is None:
            return None
        entries = {entry.key: entry.value for entry in tensor.external_data}
        location = entries.get("location", "")
        if location not in self._files:
            self._files[location] = _data_file(self._model, location, tensor.name)
        file = self._files[location]
        try:
            start = int(entries.get("offset", 0))
            length = int(entries.get("length", 0)) or byte_size(tensor)
        except ValueError as error:
            raise InputError(f"the tensor {tensor.name!r} has a bad place in its external data: {error}") from None
        if not 0 <= start <= start + length <= len(file):
            raise InputError(f"the external data {location!r} is too short to hold the tensor {tensor.name!r}")
        return file[start : start + length]


def _data_file(model: Path, location: str, tensor: str) -> memoryview:
    path = model.parent / location.replace("\0", "")
    # A model that is itself a link, as in a download cache, may have its data beside the real file.
    if not any(path.resolve().is_relative_to(folder) for folder in (model.parent.resolve(), model.resolve().parent)):
        raise InputError(f"the external data of the tensor {tensor!r} lies outside the model's folder: {location!r}")
    if not path.is_file():
        raise InputError(f"the external data of the tensor {tensor!r} is missing: {location!r}")
    note_companion(path)
    return mapped(path)


def mapped(path: Path) -> memoryview:
    with path.open("rb") as stream:
        return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b"")


def tensors_in(message: Message) -> Iterator[pb.TensorProto]:
    """Every tensor in a message, at any depth."""
    if isinstance(message, pb.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for inner in [value] if isinstance(value, Message) else value:
                yield from tensors_in(inner)


def move_out(tensors: Sequence[pb.TensorProto], source: ExternalData, model: Path) -> Path | None:
    """Write the tensors' data to a file beside `model`, and point them at it. Returns the file if it is new.

    A file that is there already is never changed, since the old output or the input may need it.
    """
    offsets, end, digest = [], 0, xxh3_128()
    for tensor in tensors:
        content = _content(tensor, source)
        offsets.append(end + -end % (_PAGE if len(content) >= _PAGE else 16))
        digest.update(bytes(offsets[-1] - end))
        digest.update(content)
        end = offsets[-1] + len(content)
    path = model.with_name(f"{model.name}.data")
    reusable = _has_digest(path, end, digest.digest())
    if path.exists() and not reusable:
        path = model.with_name(f"{model.name}.{digest.hexdigest()[:16]}.data")
        reusable = _has_digest(path, end, digest.digest())
    note_companion(path)
    if not reusable:
        with replacing(path) as stream:
            for tensor, offset in zip(tensors, offsets):
                stream.write(bytes(offset - stream.tell()))
                stream.write(_content(tensor, source))
    for tensor, offset in zip(tensors, offsets):
        place = path.name, offset, len(_content(tensor, source))
        others = [(entry.key, entry.value) for entry in tensor.external_data if entry.key not in (*_PLACE, "checksum")]
        tensor.ClearField("raw_data")
        tensor.ClearField("external_data")
        tensor.data_location = pb.TensorProto.EXTERNAL
        for key, value in (*zip(_PLACE, map(str, place)), *others):
            tensor.external_data.add(key=key, value=value)
    return None if reusable else path


def _content(tensor: pb.TensorProto, source: ExternalData) -> bytes | memoryview:
    if tensor.data_location != pb.TensorProto.EXTERNAL:
        return tensor.raw_data
    content = source.find(tensor)
    if content is None:
        raise OutputError(f"the data of the tensor {tensor.name!r} was not loaded; give irlog the model's path")
    return content


def _has_digest(path: Path, size: int, digest: bytes) -> bool:
    if not path.is_file() or path.stat().st_size != size:
        return False
    return xxh3_128(mapped(path)).digest() == digest
